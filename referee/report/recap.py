"""A game as a short video, shot by shot. It is drawn from the flat sheet alone, so it cannot show the room."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np
import shapely

from referee.common.arrays import Image
from referee.game.board import Shot
from referee.game.figures import silhouette
from referee.game.ruling import Ruling
from referee.photo import Photo
from referee.report import words
from referee.report.analysis import Analysis
from referee.report.picture.canvas import Canvas, dashed
from referee.report.picture.enlarged import draw_enlarged
from referee.report.picture.lettering import shortened
from referee.report.picture.paper import Window, flat_paper
from referee.report.picture.sheet import TRIM_MM
from referee.report.picture.style import BODY, MUTED, NAME, PAGE, TEAL, Type
from referee.report.picture.symbols import draw_fold, draw_sign, sign_of

SIDE, MARGIN, TOP, FOOT = 900, 30, 130, 70  # a square suits a phone held either way
RATE = 20
START_S, DOT_S, FLIGHT_S, CALL_S, CLOSE_S, END_S = 1.5, 0.5, 0.4, 1.3, 2.5, 3.5
ROUND_BLOT_MM, CLOSE_MM = 1.5, 3.0
Scene = tuple[Canvas, float]  # and its length in seconds


def recap_video(photo: Photo, analyses: Sequence[Analysis]) -> bytes:
    """An MP4 file, from the game as it stood before the first shot and after each."""
    with av.open(content := io.BytesIO(), "w", "mp4") as video:
        stream = video.add_stream("libx264", RATE, {"crf": "23", "preset": "veryfast", "tune": "stillimage"})
        stream.width, stream.height, stream.pix_fmt, count = SIDE, SIDE, "yuv420p", 0
        for canvas, seconds in _Recap(photo, analyses).scenes():
            frame = av.VideoFrame.from_ndarray(canvas.picture().astype(np.uint8), "bgr24").reformat(format="yuv420p")
            for _ in range(round(seconds * RATE)):
                frame.pts, frame.time_base, count = count, Fraction(1, RATE), count + 1
                video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return content.getvalue()


class _Recap:
    def __init__(self, photo: Photo, analyses: Sequence[Analysis]) -> None:
        self._photo, self._analyses, reading = photo, analyses, analyses[-1].reading
        size_mm = np.subtract(reading.size_mm, 2 * TRIM_MM)
        scale = float(np.min((SIDE - 2 * MARGIN, SIDE - TOP - FOOT) / size_mm))
        self._window = Window((TRIM_MM, TRIM_MM), (round(size_mm[0] * scale), round(size_mm[1] * scale)), scale)
        self._paper = flat_paper(photo, reading.sheet_map, self._window).picture()

    def scenes(self) -> Iterator[Scene]:
        first, last = self._analyses[0], self._analyses[-1]
        title = " v ".join(last.players.titles.values())
        yield _framed(self._sheet(first), title, words.rule_applied(last.options.agreement), first), START_S
        for number, (before, after) in enumerate(zip(self._analyses, self._analyses[1:], strict=False), 1):
            yield from self._shot(number, before, after, after.judgement.rulings[-1])
        yield (
            _framed(self._sheet(last), words.headline(last), words.caveat(last) or words.explanation(last), last),
            END_S,
        )

    def _shot(self, number: int, before: Analysis, after: Analysis, ruling: Ruling) -> Iterator[Scene]:
        heading = f"Shot {number}: {after.players.titles[ruling.shot.by]}"
        dot, mark = (np.array(self._window.point(blot.centre_mm)) for blot in (ruling.shot.dot, ruling.shot.mark))
        draw_sign(sheet := self._sheet(before), "dot", tuple(dot))
        yield _framed(sheet, heading, "", before), DOT_S
        for share in np.linspace(0, 1, round(FLIGHT_S * RATE) + 1)[1:]:
            flying = Canvas.showing(sheet.picture())
            flying.stroke(dashed(shapely.LineString([dot, dot + share * (mark - dot)]), 8, 8), MUTED, 2)
            yield _framed(flying, heading, "", before), 1 / RATE
        called, story = f"{heading}. {words.shot_title(after, ruling)}", words.shot_story(after, ruling)
        yield _framed(self._sheet(after), called, story, after), CALL_S
        if ruling.contested or (ruling.margin_mm is not None and abs(ruling.margin_mm) < CLOSE_MM):
            view = draw_enlarged(*after.close_up(self._photo, ruling), after.options.agreement.rules, SIDE - 2 * MARGIN)
            yield _framed(view, "A close call", story, after), CLOSE_S

    def _sheet(self, analysis: Analysis) -> Canvas:
        window, board, fired = self._window, analysis.judgement.board, {r.shot.id for r in analysis.judgement.rulings}
        canvas = Canvas.showing(self._without([s for s in self._analyses[-1].reading.shots if s.id not in fired]))
        draw_fold(canvas, window.point(board.fold.start_mm), window.point(board.fold.end_mm))
        for shape in board.shapes:
            region = shapely.transform(silhouette(shape), window.at)
            if shape.id in analysis.judgement.state.taken:
                canvas.fill(region, MUTED, 0.5, hatch=9)
            else:
                canvas.fill(region, TEAL, 0.14)
        for ruling in analysis.judgement.rulings:
            draw_sign(canvas, sign_of(ruling), window.point(ruling.shot.mark.centre_mm), seen=ruling.shot.mark.seen)
        return canvas

    def _without(self, shots: Sequence[Shot]) -> Image:
        """The paper before these shots were inked."""
        paper, scale = self._paper.copy(), self._window.px_per_mm
        for blot in (blot for shot in shots for blot in (shot.dot, shot.mark) if blot.seen):
            reach_mm = np.linalg.norm(np.reshape(blot.edge_mm, (-1, 2)) - blot.centre_mm, axis=1).max(initial=0)
            x, y = map(round, self._window.point(blot.centre_mm))
            cv2.circle(paper, (x, y), round((reach_mm + ROUND_BLOT_MM) * scale), (255, 255, 255), cv2.FILLED)
        return paper


def _framed(view: Canvas, heading: str, line: str, analysis: Analysis) -> Canvas:
    canvas, width = Canvas(SIDE, SIDE, PAGE), SIDE - 2 * MARGIN
    canvas.write(shortened(heading, NAME, width), (MARGIN, 42), NAME)
    canvas.write(shortened(line, BODY, width), (MARGIN, 92), replace(BODY, colour=MUTED))
    canvas.place(view, ((SIDE - view.width) // 2, (SIDE + TOP - FOOT - view.height) // 2), framed=True)
    style = Type(26, bold=True)
    canvas.write(shortened(words.score(analysis), style, width), (SIDE / 2, SIDE - FOOT / 2), style, "centre")
    return canvas
