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
from referee.game.options import GameOptions
from referee.game.spot import rule_spot
from referee.photo import Photo, load_photo
from referee.photo.reading import Hints
from referee.profile import Profile
from referee.profile.reading import undistorted
from referee.report.analysis import Analysis
from referee.report.data import spot_dict, verdict_of
from referee.report.encoding import ENCODINGS, encode, stem_for
from referee.report.text import spot_text, verdict_text
from referee.report.verdict import Json
from referee.service.arguments import with_closer
from referee.service.judging import judge_photo
from referee.service.sheets import sheet_name


def picture_path(given: Path | None, source: str) -> Path:
    """Where a photo's picture is saved. Raises `UsageError`."""
    return destination(str(given or ""), list(ENCODINGS), f"{stem_for(source)}-verdict.png")


@dataclass(frozen=True)
class Judging:
    """How each photo is judged and reported."""

    options: GameOptions
    hints: Hints
    profile: Profile | None
    closer: Sequence[str]
    asked: Sequence[str]  # the ids of shots to explain
    pictures: Mapping[str, Path]  # by photo
    as_json: bool
    coach: bool
    details: bool

    def games(self, source: str, sheet: int | None) -> list[Output]:
        """Give the verdict on each played sheet of a photo, or on the one of this number."""
        photo = load_photo(source)
        analyses = judge_photo(photo, self.options, with_closer(self.hints, self.closer), self.profile, sheet)
        return [self._report(source, photo, analysis, is_alone=len(analyses) == 1) for analysis in analyses]

    def _report(self, source: str, photo: Photo, analysis: Analysis, *, is_alone: bool) -> Output:
        width, title = text_width(), None if is_alone else sheet_name(source, analysis.hints.sheet)
        require_ids(self.asked, [ruling.shot.id for ruling in analysis.judgement.rulings], "shot", "show")
        output: str | Json = (
            verdict_of(analysis).to_dict()
            if self.as_json
            else verdict_text(analysis, self.asked, width, FLAGS, details=self.details)
        )
        reviews = []
        if self.coach:
            from referee.play.coach import review_game
            from referee.report.coach.output import coach_dict, coach_text

            reviews = list(review_game(analysis.judgement))
            if isinstance(output, str):
                output += f"\n\n{coach_text(analysis, reviews, width)}"
            else:
                output["coach"] = coach_dict(analysis, reviews)
        if isinstance(output, str) and not self.details:
            output += "\n\nFor every shape and shot, add --details."
        if (path := self.pictures.get(source)) is None:
            return Output(output, title=title)
        from referee.service.picture import verdict_picture

        path = path if is_alone else path.with_stem(f"{path.stem}-sheet-{analysis.hints.sheet + 1}")
        return Output(
            output,
            ((path, encode(verdict_picture(photo, analysis, self.asked, reviews, details=self.details), path.suffix)),),
            title,
        )

    def spot(self, source: str, spot_px: Point) -> list[Output]:
        """The answer for one mark."""
        photo, agreement = load_photo(source), self.options.agreement
        spot = undistorted(photo, self.profile).read_spot(spot_px, self.hints).under(agreement)
        rulings = rule_spot(spot.mark, spot.shape, agreement.rules)
        output = spot_dict(spot, rulings, source) if self.as_json else spot_text(spot, rulings, text_width(), FLAGS)
        if (path := self.pictures.get(source)) is None:
            return [Output(output)]
        from referee.report.picture import draw_spot

        return [Output(output, ((path, encode(draw_spot(photo, spot, rulings), path.suffix)),))]
