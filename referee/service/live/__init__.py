"""A game that is refereed live: from what `referee.live` sees to shots, fouls, decisions and events."""
