"""The report of `pairs evaluate`."""
