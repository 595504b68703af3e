"""Is a protein-interaction predictor, or its benchmark, as good as it looks?"""

__version__ = "0.1.0.dev0"
