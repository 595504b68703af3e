"""What is computed per pair: subsets, negatives, pair kernels and the SVM."""
