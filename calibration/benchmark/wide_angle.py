"""Whether a profile helps: finished games under a rendered wide-angle camera, judged without one and with one."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from calibration.benchmark.tables import share, table
from calibration.film import Film, film
from calibration.film.card import card_film
from calibration.marking import MarkedGame, MarkedShot, mark_game
from calibration.trials import on_all_cores, verdict_or_none
from referee import Verdict
from referee.common.arrays import Image
from referee.photo import Photo
from referee.profile import Profile, save_profile
from referee.profile.detection import find_card
from referee.profile.distortion import Distortion
from referee.profile.fitness import why_unfit
from referee.profile.measuring import measure

BOARDS = ((), ("official",), ("one-pen",), ("tilted-fold",), ("faint",))
STRAY_LENS = Distortion(0.15)  # the mildest wide lens that is rendered, and so the hardest to tell from none
NEAR_MM = 3.0  # errors are counted for marks this near to an outline, as in the accuracy benchmark


@dataclass(frozen=True)
class Trial:
    """One camera and one game."""

    profile: Profile
    without: MarkedGame
    with_profile: MarkedGame
    set_aside: bool  # a wide camera's own profile, or `STRAY_LENS` for an ordinary one


def calibrate(game: Film) -> Profile:
    """The profile from five pictures of the card under a film's camera, inked with its pens."""
    card, times_s = card_film(game)
    detections = (find_card(Photo(frame, card.camera.lens.size_px)) for frame in card.frames(times_s))
    return measure(filter(None, detections)).profile


def judge_frame(frame: Image, rules: str, profile: Profile | None) -> Verdict | None:
    """The verdict on a frame, with the profile saved and loaded as a user's is."""
    with tempfile.TemporaryDirectory() as folder:
        path = profile and save_profile(profile, Path(folder, "profile.json"))
        return verdict_or_none(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), rules=rules, profile=path)


def _trial(job: tuple[int, bool]) -> Trial:
    seed, wide = job
    tags = [*BOARDS[seed % len(BOARDS)], *["no-transfer"] * (seed % 2), *["wide-angle"] * wide]
    game = film(seed, tags)
    (frame, truth), profile = game.photo(), calibrate(game)
    without = with_profile = mark_game(truth, judge_frame(frame, truth["rules"], None))
    if profile.distortion.percent:
        with_profile = mark_game(truth, judge_frame(frame, truth["rules"], profile))
    tried = profile if wide else replace(profile, distortion=STRAY_LENS)
    return Trial(profile, without, with_profile, bool(why_unfit(tried, Photo(frame, profile.size_px))))


def _error(shots: list[MarkedShot], *, seen: bool) -> str:
    near = [s for s in shots if s.truth["mark_seen"] == seen and (not seen or abs(s.truth["margin_mm"]) < NEAR_MM)]
    errors = [abs(shot.error_mm) for shot in near if shot.error_mm is not None]
    return "{:.2f} ({:.2f}), of {}".format(*np.percentile(errors, [50, 95]), len(errors)) if errors else "none tried"


def _figures(games: list[MarkedGame]) -> dict[str, str]:
    shots = [shot for game in games for shot in game.shots]
    return {
        "Whole games right": share(not game.faults for game in games),
        "Outcomes right": share(game.outcome_right for game in games),
        "Wrong outcomes called certain": str(
            sum(game.verdict.outcome.certain and not game.outcome_right for game in games if game.verdict)
        ),
        "Clear shots right": share(shot.right for shot in shots if shot.clear),
        "Close calls right": share(shot.right for shot in shots if not shot.clear),
        "Phantom shots": str(sum(game.phantom_shots for game in games)),
        "Wrong and not contested": share(not s.right and not s.answer.contested for s in shots if s.answer),
        "Margin error in mm, marks that show: median (95th percentile)": _error(shots, seen=True),
        "The same, marks that did not transfer": _error(shots, seen=False),
    }


def _promise(trials: list[Trial]) -> None:
    """Whether games bear out how close a call the calibration said that each set-up could settle."""
    shots = [(s, trial.profile.closest_call_mm) for trial in trials for s in trial.with_profile.shots]
    rows = []
    for title, low, high in (("Under the figure", 0, 1), ("One to two times it", 1, 2), ("Wider", 2, np.inf)):
        kept = [s for s, mm in shots if s.truth["mark_seen"] and low <= abs(s.truth["margin_mm"]) / mm < high]
        settled = (s.right and s.answer and not s.answer.contested for s in kept)
        rows.append((title, share(s.right for s in kept), share(settled)))
    table(["True margin of a mark that shows", "Ruled right", "Right and not contested"], rows)


def measure_wide_angle(seeds: range) -> None:
    """Each seed is a new camera, pair of pens and game. The same seeds through an ordinary lens are the yardstick."""
    wide, ordinary = (on_all_cores(_trial, [(seed, lens) for seed in seeds]) for lens in (True, False))
    columns = [
        _figures([trial.without for trial in wide]),
        _figures([trial.with_profile for trial in wide]),
        _figures([trial.without for trial in ordinary]),
    ]
    header = ["Rendered, 1080p", "Wide angle, no profile", "Wide angle, with its profile", "Ordinary lens"]
    table(header, [(name, *(column[name] for column in columns)) for name in columns[0]])
    percents = [trial.profile.distortion.percent for trial in wide]
    print(f"The wide lenses were measured at {min(percents):.0f}% to {max(percents):.0f}%.")
    print(f"Ordinary lenses left as they are: {share(not trial.profile.distortion.percent for trial in ordinary)}")
    print(f"A wide profile set aside for its own camera's photo: {share(trial.set_aside for trial in wide)}")
    print(f"A wide profile set aside for an ordinary camera's: {share(trial.set_aside for trial in ordinary)}\n")
    _promise(wide + ordinary)
