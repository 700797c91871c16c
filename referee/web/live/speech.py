"""What is said aloud. Players are waiting, so it is far shorter than what is written."""

from referee.game.board import opponent
from referee.game.wording import counted
from referee.report import words
from referee.report.analysis import Analysis
from referee.report.verdict import Json
from referee.web.question import shown_question

PHRASES = {
    "camera-lost": "The picture is lost.",
    "camera-back": "The picture is back.",
    "undo": "Taken back.",
    "restore": "It counts again.",
    "corrected": "The game was corrected.",
    "withdrawn": "The dot does not count.",
    "resumed": "The game goes on.",
}
READ_OUT = {"foul", "toss", "paused", "unpaused", "no-view", "view-back", "fold-unsure", "pens", "rules"}
READ_OUT |= {"differs", "revised"}
VERBS = {"hit": "hits", "miss": "misses"}


def spoken(event: Json, analysis: Analysis, faults: list[str], question: str = "") -> str | None:
    """The words for an event of the game that has come to this analysis, or None if it passes in silence."""
    kind, state = event["event"], analysis.judgement.outcome.state
    if kind in READ_OUT:
        return str(event["message"])
    if kind == "shot":
        return _shot(event, analysis)
    if kind == "call":
        return f"The players call it: {event['ruling']}."
    if kind == "ready":
        return f"Check the sheet. {faults[0]}" if faults else "Ready."
    if kind in ("outcome", "end"):
        if state == "in-progress":
            return words.explanation(analysis) if kind == "outcome" else None
        if analysis.judgement.final:
            return f"{words.headline(analysis)}!"
        return f"{words.headline(analysis)}, but it is not sure. {question}".strip()
    return None if kind == "resumed" and state != "in-progress" else PHRASES.get(kind)


def _shot(event: Json, analysis: Analysis) -> str:
    shot, titles = event["shot"], analysis.players.titles
    if shot["ruling"] == "void":
        return f"{titles[shot['by']]}'s shot is void."
    other = opponent(shot["by"])
    left, question = event["shapes_left"][other], shown_question(analysis)
    sentences = (
        not shot["mark_seen"] and "No mark shows.",
        shot["contested"] and "Close call.",
        f"{titles[shot['by']]} {VERBS[shot['ruling']]}.",
        shot["ruling"] == "hit" and left and f"{titles[other]} has {counted(left, 'shape')} left.",
        question and question.code == "is-in" and shot["id"] in question.ids and question.text,
    )
    return " ".join(sentence for sentence in sentences if sentence)
