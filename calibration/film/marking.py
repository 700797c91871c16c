"""The events of `referee watch` held against the truth of a film."""

import math
from dataclasses import dataclass
from typing import Any

from calibration.marking import CLEAR_MM, CLEAR_PX, CLEAR_UNSEEN_MM

Record = dict[str, Any]

SAME_DOT_MM = 4.0  # the truth's pixels are of one moment, and a hand-held camera drifts
FOUL_LEAD_S = 1.5  # a foul's time is when the pen lifts, and the ink shows before that
FOUL_LATE_S = 2.0  # a foul must be named by this long after the next opening is clear


@dataclass(frozen=True)
class MarkedFilm:
    """A film is wholly right when it has no faults."""

    shots_right: list[bool]
    delays_s: list[float]
    extra_rulings: int  # early, repeated or invented
    outcome_right: bool
    certain: bool
    fouls_found: list[tuple[str, bool]]
    false_fouls: int
    faults: list[str]

    @property
    def sure_and_wrong(self) -> bool:
        return self.certain and not self.outcome_right


def _is_clear(shot: Record) -> bool:
    least_mm = max(CLEAR_MM, CLEAR_PX / shot["px_per_mm"]) if shot["mark_seen"] else CLEAR_UNSEEN_MM
    return bool(shot["ruling"] == "void" or abs(shot["margin_mm"]) >= least_mm)


def _ruling_on(shot: Record, truth: Record, rulings: list[Record]) -> Record | None:
    """The first ruling on this dot between the sheet's opening and the next, taken out of the list."""
    until_s = min((s["t_opening"] for s in truth["shots"] if s["t_opening"] > shot["t_clear"]), default=math.inf)
    for event in rulings:
        apart_mm = math.dist(event["shot"]["dot_px"], shot["dot_px"]) / shot["px_per_mm"]
        if shot["t_opening"] <= event["t"] < until_s and apart_mm < SAME_DOT_MM:
            rulings.remove(event)
            return event
    return None


def _warning_of(foul: Record, truth: Record, warnings: list[Record], players: dict[str, str]) -> Record | None:
    """The warning of this foul, taken out of the list."""
    until_s = min((s["t_clear"] for s in truth["shots"] if s["t_clear"] > foul["t"]), default=math.inf) + FOUL_LATE_S
    for event in warnings:
        named = event["code"] == foul["code"] and players.get(event.get("by", "")) == foul["by"]
        if named and foul["t"] - FOUL_LEAD_S <= event["t"] <= until_s:
            warnings.remove(event)
            return event
    return None


def mark_film(truth: Record, events: list[Record]) -> MarkedFilm:
    """Mark all that `referee watch --json` printed for one film."""
    rulings, warnings, ends = ([e for e in events if e["event"] == kind] for kind in ("shot", "foul", "end"))
    answers = [(shot, _ruling_on(shot, truth, rulings)) for shot in truth["shots"]]
    # With a fold near 45°, either half may fairly be called A.
    players = {}
    for game in range(len(truth["earlier_games"]) + 1):
        votes = [event["shot"]["by"] != shot["by"] for shot, event in answers if event and shot["game"] == game]
        players[game] = dict(zip("AB", "BA" if 2 * sum(votes) > len(votes) else "AB", strict=True))
    faults, rights, excused = [], [], False
    for shot, event in answers:
        answer = event["shot"] if event else {}
        same = answer.get("ruling") == shot["ruling"]
        doubted = bool(answer.get("contested")) and not _is_clear(shot)
        rights.append(players[shot["game"]].get(answer.get("by", "")) == shot["by"] and (same or doubted))
        excused |= doubted and not same
        if not rights[-1]:
            given = f"{answer['by']}'s {answer['ruling']}" if event else "no ruling"
            faults.append(f"{given} for {shot['by']}'s {shot['ruling']} at {shot['t_opening']} s")
    fouls = [(foul, _warning_of(foul, truth, warnings, players[foul["game"]])) for foul in truth["fouls"]]
    faults += [f"no warning of {foul['code']} at {foul['t']} s" for foul, event in fouls if not event]
    faults += [f"an early or extra ruling at {event['t']} s" for event in rulings]
    faults += [f"a false {event['code']} at {event['t']} s" for event in warnings]
    outcome = ((ends[-1].get("verdict") if ends else None) or {}).get("outcome")
    excused |= not all(map(_is_clear, truth["earlier_shots"]))
    outcome_right = outcome is not None and (
        truth["outcome"] == {"state": outcome["state"], "winner": players[len(players) - 1].get(outcome["winner"])}
        or (excused and not outcome["certain"])
    )
    return MarkedFilm(
        shots_right=rights,
        delays_s=[max(0.0, event["t"] - shot["t_clear"]) for shot, event in answers if event],
        extra_rulings=len(rulings),
        outcome_right=outcome_right,
        certain=bool(outcome and outcome["certain"]),
        fouls_found=[(foul["code"], event is not None) for foul, event in fouls],
        false_fouls=len(warnings),
        faults=faults + ["wrong outcome"] * (not outcome_right),
    )
