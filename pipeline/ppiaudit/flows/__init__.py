"""Dask graphs and the cluster: the only code that imports dask or distributed."""
