"""Typed descriptions of work. Importing them is cheap."""
