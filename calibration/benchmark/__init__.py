"""The benchmark: accuracy, fairness, closer photos, speed and memory, all on rendered photos."""
