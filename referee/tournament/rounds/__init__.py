"""A pile that is a tournament: its players, its rounds, and the results that its sheets give them."""
