"""What every layer may use: the errors, the names of arrays, safe text and safe saving."""
