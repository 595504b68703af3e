"""Measures of a ranking or of yes/no calls."""
