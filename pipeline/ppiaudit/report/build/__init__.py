"""The report of `residues build`."""
