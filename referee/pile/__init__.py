"""Many finished games at once: who played, standings, and the reports."""
