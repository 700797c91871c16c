"""Whole games on film: every call, how each game ends, and how that compares with a photo of its last frame."""

import statistics
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from calibration.benchmark.settling import Argument, argue
from calibration.benchmark.tables import share, table
from calibration.film import whole_mix
from calibration.film.marking import MarkedFilm, Record, mark_film
from calibration.film.shelf import Take, shelve
from calibration.film.truth import describe_end
from calibration.trials import on_all_cores
from referee import vision
from referee.live.capture.sources import open_source
from referee.service.arguments import make_options
from referee.service.live.feeding import feed
from referee.service.live.table import Table, TableConfig

FPS = 5  # a whole game at more takes too long to render
STAGES = ((3, 7), (18, 22), (33, 37), (48, 60))  # shots, by their number in the game


@dataclass(frozen=True)
class Trial:
    """One film as it was refereed."""

    film: MarkedFilm
    live: Argument
    photo: Argument
    costs: list[tuple[float, float]]  # of each call: seconds of the processor, and megabytes in use
    pace: float  # seconds of film to each of the processor


def _trial(job: tuple[Take, Path]) -> Trial:
    take, folder = job
    game, events, costs = take.film(), list[Record](), list[tuple[float, float]]()
    options = make_options(game.truth["rules"], None, "mirror")
    watching, began = Table(TableConfig(options, announce=events.append)), time.process_time()
    first = began
    with closing(open_source(str(take.path(folder)))) as source:
        for _ in feed(watching, source, source.frames()):
            called = sum(event["event"] == "shot" for event in events) - len(costs)
            costs += [(time.process_time() - began, psutil.Process().memory_info().rss / 1e6)] * called
            began = time.process_time()
    pace = game.truth["seconds"] / (time.process_time() - first)
    assert watching.standing.state and watching.frame
    truth, followed = describe_end(game.camera, game.timeline), watching.standing.state.game.analysis.reading
    read = partial(vision.read, watching.frame.photo)
    live, photo = (argue(*each, truth, options.agreement) for each in ((followed, lambda _: followed), (read(), read)))
    return Trial(mark_film(game.truth, events), live, photo, costs, pace)


def _endings(arguments: list[Argument]) -> dict[str, object]:
    return {
        "Outcomes right": share(each.right[0] for each in arguments),
        "Right and certain with no question": share(each.right[0] and each.certain[0] for each in arguments),
        "Settled within two answers": share(each.is_settled for each in arguments),
        "Wrong and certain": sum(each.is_sure_and_wrong for each in arguments),
    }


def measure_whole_films(seeds: range, folder: Path) -> None:
    """The films are kept in `folder`."""
    shelve(takes := [Take(seed, whole_mix(seed), FPS) for seed in seeds], folder)
    trials = on_all_cores(_trial, [(take, folder) for take in takes])
    films = [trial.film for trial in trials]
    delays_s = [delay for film in films for delay in film.delays_s]
    calls = {
        "Shots right": share(right for film in films for right in film.shots_right),
        "Games with no wrong call": share(all(film.shots_right) and not film.extra_rulings for film in films),
        "Early or extra rulings": sum(film.extra_rulings for film in films),
        "False fouls": sum(film.false_fouls for film in films),
        "Delay in s: median (worst)": f"{statistics.median(delays_s):.2f} ({max(delays_s):.2f})",
    }
    if paces := [trial.pace for take, trial in zip(takes, trials, strict=True) if "1080p" in take.tags]:
        calls["Times the speed of play at 1080p, on one core: median (worst)"] = (
            f"{statistics.median(paces):.1f} ({min(paces):.1f})"
        )
    table(["Rendered whole games", "Live"], list(calls.items()))
    live, photo = _endings([trial.live for trial in trials]), _endings([trial.photo for trial in trials])
    table(["At the end", "Live", "A photo of the last frame"], [(name, live[name], photo[name]) for name in live])
    longest = [trial.costs for trial in trials if len(trial.costs) >= STAGES[-1][0]]
    rows = []
    for first, last in STAGES if longest else ():
        seconds, megabytes = zip(*(cost for costs in longest for cost in costs[first - 1 : last]), strict=True)
        rows.append(
            (f"{first} to {last}", f"{statistics.median(seconds):.2f} s", f"{statistics.median(megabytes):.0f} MB")
        )
    table([f"Shots of the {len(longest)} longest games", "A call takes", "Memory"], rows)
    for take, trial in zip(takes, trials, strict=True):
        if trial.film.faults or not trial.live.certain[0]:
            ending = f"asked {', '.join(trial.live.asked) or 'nothing'}, to end at {trial.live.chances[-1]:.2f}"
            print(f"{take.seed} {' '.join(sorted(take.tags))}: {'; '.join([*trial.film.faults, ending])}")
