"""Many games together: piles, rosters and standings, for the command and the page."""
