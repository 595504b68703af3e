"""The report of `residues assess`."""
