"""HTML and figures, drawn from the stored tables alone."""
