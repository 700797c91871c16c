"""Training the two networks and fitting the weights of evidence, on rendered sheets."""
