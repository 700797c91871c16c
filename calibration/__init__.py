"""Rendered sheets with known truth, and what is trained, fitted and measured on them."""
