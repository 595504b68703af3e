"""The graphs of the jobs on residues."""
