"""How often the referee is right, how exact its margins are, and whether `p_hit` means what it says."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from calibration.benchmark.reliability import reliability
from calibration.benchmark.tables import share, table
from calibration.marking import MarkedGame, MarkedShot, mark_game
from calibration.render import mix, render
from calibration.render.conditions import SPOILERS
from calibration.trials import on_all_cores, verdict_or_none

NEAR_MM = 1.5  # a mark further from an outline should never be in doubt
RESOLUTIONS = (0, 4, 5.5, 7, 9, 99)
CHANCES = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1.001)


def _trial(job: tuple[int, frozenset[str]]) -> MarkedGame:
    rendered = render(*job)
    return mark_game(rendered.truth, verdict_or_none(rendered.jpeg, rules=rendered.truth["rules"]))


def _errors(shots: list[MarkedShot]) -> list[float]:
    near = (s for s in shots if s.truth["mark_seen"] and abs(s.truth["margin_mm"]) < 2 * NEAR_MM)
    return [abs(shot.error_mm) for shot in near if shot.error_mm is not None]


def _percentiles(errors: list[float]) -> str:
    return "{:.3f} ({:.2f})".format(*np.percentile(errors, [50, 95])) if errors else "none tried"


def game_figures(games: list[MarkedGame]) -> dict[str, str]:
    """How well these games were judged, by each figure's name."""
    shots = [shot for game in games for shot in game.shots]
    found = [(shot, shot.answer) for shot in shots if shot.answer and shot.truth["ruling"] != "void"]
    seen = [(shot.truth["margin_mm"], answer) for shot, answer in found if shot.truth["mark_seen"]]
    ruled = [(game, game.verdict.outcome.certain) for game in games if game.verdict]
    return {
        "Whole games right": share(not game.faults for game in games),
        "Outcomes right": share(game.outcome_right for game in games),
        "Outcomes called certain": share(certain for _, certain in ruled),
        "Wrong outcomes called certain": str(sum(certain and not game.outcome_right for game, certain in ruled)),
        "Shapes found": share(i < game.shapes_found for game in games for i in range(len(game.truth["shapes"]))),
        "Clear shots right": share(shot.right for shot in shots if shot.clear),
        "Close calls right": share(shot.right for shot in shots if not shot.clear),
        "Phantom shots": f"{sum(game.phantom_shots for game in games)} beside {len(shots)} true ones",
        "Wrong and not contested": share(not shot.right and not answer.contested for shot, answer in found),
        "Needlessly contested": share(answer.contested for margin, answer in seen if abs(margin) >= NEAR_MM),
        "Visible marks not seen": share(not answer.mark_seen for _, answer in seen),
        "Unseen marks claimed seen": share(answer.mark_seen for shot, answer in found if not shot.truth["mark_seen"]),
        "Margin error in mm: median (95th percentile)": _percentiles(_errors(shots)),
        "Brier score within 1.5 mm": f"{np.mean([(a.p_hit - (m > 0)) ** 2 for m, a in seen if abs(m) < NEAR_MM]):.3f}",
        "Pens named right": share(
            sorted(game.truth["pens"].values()) == sorted(str(player.pen) for player in game.verdict.players)
            for game in games
            if game.verdict and game.shots
        ),
    }


def margin_figures(games: list[MarkedGame], plots: Path | None) -> None:
    """Print the error of margins by resolution, and the reliability of `p_hit`."""
    shots = [shot for game in games for shot in game.shots]
    rows = []
    for low, high in pairwise(RESOLUTIONS):
        errors = _errors([shot for shot in shots if low <= shot.truth["px_per_mm"] < high])
        rows.append(
            (f"{low} to {high}" if high < RESOLUTIONS[-1] else f"over {low}", _percentiles(errors), len(errors))
        )
    table(["Pixels to a mm", "Margin error in mm: median (95th percentile)", "Marks"], rows)
    near = [
        (shot.answer.p_hit, shot.truth["ruling"] == "hit")
        for shot in shots
        if shot.answer and shot.truth["ruling"] != "void" and abs(shot.answer.margin_mm or 0) < NEAR_MM
    ]
    reliability("p_hit", "shots within 1.5 mm", np.array(near), CHANCES, plots and plots / "p-hit.png")


def measure_spoilt(seeds: range) -> None:
    """Judge photos that hide or blur the play."""
    jobs = [(seed, mix(seed, trouble=0) - {"12mp"} | {tag}) for tag in SPOILERS for seed in seeds[:12]]
    spoilt = on_all_cores(_trial, jobs)
    table(
        ["Spoilt photo", "Refused, or not called certain"],
        [
            (tag, share(not (g.verdict and g.verdict.outcome.certain) for g in spoilt if tag in g.truth["tags"]))
            for tag in SPOILERS
        ],
    )
