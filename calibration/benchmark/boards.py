"""Printed boards: whether they read back, how games on them are judged, and how long a booklet takes."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter

import numpy as np

from calibration.benchmark.accuracy import game_figures
from calibration.benchmark.tables import share, table
from calibration.marking import MarkedGame, mark_game
from calibration.render import mix, shoot
from calibration.render.noise import pick
from calibration.render.printed_board import play_on_board, scan, scan_faults
from calibration.trials import on_all_cores, verdict_or_none
from referee.game.printed import COUNTS, LEVELS, PAPERS_MM
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, FOLDSHOT_DIGITAL
from referee.play.dealing import deal
from referee.report.printing.formats import pdf
from referee.report.printing.order import Order, booklet

SCAN_DPI = (150, 200, 300)
REPEATS = 3
SEEDS_A_BOOKLET = 8
RULES = (FOLD_TO_FIRE, FOLDSHOT, FOLD_TO_FIRE, FOLD_TO_FIRE, FOLDSHOT_DIGITAL)  # most boards have a slanted fold


def _scan_booklet(seed: int) -> list[list[str]]:
    """The faults of each board of one booklet, scanned any way round."""
    rng = np.random.default_rng([seed, 5])
    printout = booklet(Order(str(seed), RULES[seed % len(RULES)], pick(rng, COUNTS), pick(rng, list(PAPERS_MM))))
    document = pdf(printout.pages)
    return [
        scan_faults(dealt, verdict_or_none(np.rot90(scan(document, page, pick(rng, SCAN_DPI) / 25.4), page)))
        for page, dealt in enumerate(printout.deals, 1)
    ]


def _play(job: tuple[int, float]) -> MarkedGame:
    """A game on a board, judged with no rules and no paper given."""
    seed, trouble = job
    rng = np.random.default_rng([seed, 5])
    count, paper_mm = pick(rng, (0, 0, *COUNTS)), pick(rng, list(PAPERS_MM.values()))
    dealt = deal(str(seed), RULES[seed % len(RULES)], count, paper_mm, pick(rng, LEVELS))
    rendered = shoot(seed, play_on_board(seed, dealt, mix(seed, trouble=trouble)))
    return mark_game(rendered.truth, verdict_or_none(rendered.jpeg))


def _code_read(game: MarkedGame) -> bool:
    code = game.verdict.board_code if game.verdict else None
    return code is not None and (code.rules, code.paper) == (game.truth["rules"], game.truth["paper"])


def _booklet_seconds(count: int) -> float:
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(REPEATS):
            options = ["--shapes", str(count), "--seed", str(seed), "--out", folder]
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "referee", "booklet", *options], check=True, capture_output=True)
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure_boards(seeds: range) -> None:
    """Scan a booklet for every 8 seeds, judge a game for each seed in fair and in mixed conditions, and time."""
    scans = [
        faults for some in on_all_cores(_scan_booklet, seeds[: -(-len(seeds) // SEEDS_A_BOOKLET)]) for faults in some
    ]
    found = ", ".join(f"{count} {fault}" for fault, count in Counter(f for faults in scans for f in faults).items())
    table(["Boards of booklets, rendered as scans", "Faults"], [(share(not faults for faults in scans), found)])
    plain, mixed = (on_all_cores(_play, [(seed, trouble) for seed in seeds]) for trouble in (0.0, 1.0))
    ordinary, troubled = (game_figures(g) | {"Code read": share(map(_code_read, g))} for g in (plain, mixed))
    table(
        ["Rendered games on printed boards", "Ordinary", "Mixed bad conditions"],
        [(name, ordinary[name], troubled[name]) for name in ordinary],
    )
    table(
        ["Seed", "Conditions", "Faults"],
        [
            (seed, " ".join(game.truth["tags"]), ", ".join(faults))
            for games in (plain, mixed)
            for seed, game in zip(seeds, games, strict=True)
            if (faults := sorted(set(game.faults)) + ["code unread"] * (not _code_read(game)))
        ],
    )
    table(["Shapes a side", "Seconds for a booklet"], [(n, f"{_booklet_seconds(n):.2f}") for n in (6, COUNTS[-1])])
