"""The graphs of the jobs on pairs."""
