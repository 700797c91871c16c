import pytest

from referee.game.corrections import Corrections
from referee.game.options import GameOptions
from referee.game.rules import FOLDSHOT, Agreement
from referee.photo.reading import Hints
from referee.report import words
from referee.report.text import reading_text, verdict_text
from referee.service.ruling import rule
from tests.game.builders import board, shot
from tests.report.readings import reading

BRIEF = [
    "Red wins",
    "Red has hit both of Blue's shapes, and has 1 left.",
    "Fold to Fire rules: a shot hits if any part of its mark is inside a shape.",
    "This is not certain: it hangs on a close call. The referee is 81% sure.",
    "",
    "A question for the players",
    "  Is any of this mark inside the shape? It is at 236,200 in the photo.",
    "  The referee rules it a hit. Look at the paper, or take a closer photo.",
    "  Yes: add --call b2=hit",
    "  No: add --call b2=miss",
    "  Let the referee decide: add --decide b2",
]


def test_a_verdict_is_the_result_and_one_question(nothing_missed):
    assert verdict_text(rule(reading())).splitlines() == BRIEF


def test_a_verdict_in_detail(nothing_missed):
    assert verdict_text(rule(reading()), details=True).splitlines() == [
        *BRIEF,
        "",
        "Shapes left",
        "  Blue: 0 of 2",
        "  Red: 1 of 2 (square B2)",
        "",
        "Shots",
        "  Blue: 2 shots, 1 hit (a1 on B1)",
        "  Red: 2 shots, 2 hits (b1 on A1, b2 on A2)",
        "",
        "Contested shots",
        "  b2 by Red: Hit on square A2. The mark is inside by 0.2 mm. The chance of a hit is 81%. It could",
        "    change the result.",
    ]


@pytest.mark.parametrize(
    ("shots", "agreement", "headline", "explanation"),
    [
        ([], Agreement(), "No winner yet", "Nobody has fired. Blue has 1 shape left and Red has 1."),
        ([shot("a1", "B1")], Agreement(), "Blue wins", "Blue has hit Red's only shape, and has 1 left."),
        ([shot("a1", "B1")], Agreement(FOLDSHOT), "No winner yet", "Red has no shapes left, but is owed"),
        ([shot("a1", "B1"), shot("b1", "A1")], Agreement(FOLDSHOT), "It's a draw", "Both sides"),
        ([shot("a1", "B1"), shot("b1", "A1")], Agreement(), "Both sides are out", "Whoever hit"),
    ],
)
def test_each_outcome_has_its_words(shots, agreement, headline, explanation):
    analysis = rule(reading(board("A1 B1", *shots)), GameOptions(agreement))
    assert words.headline(analysis) == headline
    assert words.explanation(analysis).startswith(explanation)


@pytest.mark.parametrize(
    ("margin", "said"),
    [(0.21, "inside by 0.2 mm"), (-0.03, "outside by less than 0.1 mm"), (-24.4, "outside by 24 mm")],
)
def test_margins_in_words(margin, said):
    assert words.margin_words(margin) == said


def test_the_verdict_shows_what_people_changed():
    options = GameOptions(corrections=Corrections({"b2": "miss"}, ("B2",)))
    text = verdict_text(rule(reading(added_ids=("a2",)), options, Hints(fold_px=((0, 1), (2, 3)))))
    assert text.split("Changed by the players\n")[1].split("\n\n")[0].splitlines() == [
        "  Shot b2 was called a miss; the referee had ruled it a hit.",
        "  Shape B2 was dropped.",
        "  Shot a2 was added.",
        "  The fold was given by hand.",
    ]


def test_a_chance_needs_no_article():
    analysis = rule(reading(board("A1 B1", shot("a1", "B1", p_by=0.89, p_real=0.92))))
    story = words.shot_story(analysis, analysis.judgement.rulings[0])
    assert "The chance that Red fired it instead is 11%. The chance that it is not a shot at all is 8%." in story


def test_a_photo_with_no_colour_is_told_by_places():
    text = verdict_text(rule(reading(pens={}), GameOptions(names={"blue": "Ana"})), width=200)
    assert text.startswith("Bottom wins\nBottom has hit both of Top's shapes,")
    assert "Name a player by A for the top half or B for the bottom half." in text
    assert "Pens" not in reading_text(reading(pens={}))
