"""What is computed per protein: features, kernels and domains."""
