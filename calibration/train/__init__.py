"""Training of the two small networks, on rendered sheets alone. Needs the `train` dependency group."""
