"""Paper Referee: rulings on fold-and-press paper duels, from a photo."""
