"""Training of the two small networks, on rendered sheets alone. Needs PyTorch and onnx."""
