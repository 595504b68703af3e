"""What is computed per residue: labels, contacts and measures of cross-prediction."""
