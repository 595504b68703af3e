"""Parquet schemas, Zarr arrays, content keys and result folders."""
