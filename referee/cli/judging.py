"""The work of `referee judge`, apart from its flags so that it is imported only when it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from referee.cli.batch import Output
from referee.cli.console import text_width
from referee.cli.wording import FLAGS
from referee.common.files import destination
from referee.game.board import Point
from referee.game.corrections import require_ids
from referee.game.spot import rule_spot
from referee.game.terms import Terms
from referee.photo import Photo, load_photo
from referee.photo.reading import Hints
from referee.profile import Profile
from referee.profile.reading import undistorted
from referee.report.case import Case
from referee.report.data import spot_dict, verdict_of
from referee.report.encoding import ENCODINGS, encode, stem_for
from referee.report.text import spot_text, verdict_text
from referee.report.verdict import Json
from referee.service.judging import judge_photo
from referee.service.options import with_closer
from referee.service.sheets import sheet_name


def picture_path(given: Path | None, source: str) -> Path:
    """Where a photo's picture is saved. Raises `UsageError`."""
    return destination(str(given or ""), list(ENCODINGS), f"{stem_for(source)}-verdict.png")


@dataclass(frozen=True)
class Judging:
    """How each photo is judged and reported."""

    terms: Terms
    hints: Hints
    profile: Profile | None
    closer: Sequence[str]
    asked: Sequence[str]  # the ids of shots to explain
    pictures: Mapping[str, Path]  # by photo
    as_json: bool
    coach: bool

    def games(self, source: str, sheet: int | None) -> list[Output]:
        """Give the verdict on each played sheet of a photo, or on the one of this number."""
        photo = load_photo(source)
        cases = judge_photo(photo, self.terms, with_closer(self.hints, self.closer), self.profile, sheet)
        return [self._report(source, photo, case, is_alone=len(cases) == 1) for case in cases]

    def _report(self, source: str, photo: Photo, case: Case, *, is_alone: bool) -> Output:
        width, title = text_width(), None if is_alone else sheet_name(source, case.hints.sheet)
        require_ids(self.asked, [ruling.shot.id for ruling in case.judgement.rulings], "shot", "show")
        output: str | Json = (
            verdict_of(case).to_dict() if self.as_json else verdict_text(case, self.asked, width, FLAGS)
        )
        reviews = []
        if self.coach:
            from referee.play.coach import review_game
            from referee.report.coach.output import coach_dict, coach_text

            reviews = list(review_game(case.judgement))
            if isinstance(output, str):
                output += f"\n\n{coach_text(case, reviews, width)}"
            else:
                output["coach"] = coach_dict(case, reviews)
        if (path := self.pictures.get(source)) is None:
            return Output(output, title=title)
        from referee.service.picture import verdict_picture

        path = path if is_alone else path.with_stem(f"{path.stem}-sheet-{case.hints.sheet + 1}")
        return Output(output, ((path, encode(verdict_picture(photo, case, self.asked, reviews), path.suffix)),), title)

    def spot(self, source: str, spot_px: Point) -> list[Output]:
        """The answer for one mark."""
        photo, agreement = load_photo(source), self.terms.agreement
        spot = undistorted(photo, self.profile).read_spot(spot_px, self.hints).under(agreement)
        rulings = rule_spot(spot.mark, spot.shape, agreement.rules)
        output = spot_dict(spot, rulings, source) if self.as_json else spot_text(spot, rulings, text_width(), FLAGS)
        if (path := self.pictures.get(source)) is None:
            return [Output(output)]
        from referee.report.picture import draw_spot

        return [Output(output, ((path, encode(draw_spot(photo, spot, rulings), path.suffix)),))]
