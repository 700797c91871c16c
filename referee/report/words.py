"""The sentences of a verdict, which the text, the JSON and the picture share."""

from collections.abc import Sequence

from referee.game.board import PLAYERS, Doubt, Shape, opponent
from referee.game.judgement import UNEXPLAINED_INK
from referee.game.questions import Code
from referee.game.rules import Agreement, RuleSet, rules_at
from referee.game.ruling import Ruling
from referee.game.spot import SpotRuling
from referee.game.wording import counted, listed
from referee.game.zones import void_place
from referee.report.analysis import AS_A_NOUN, Analysis

TOUCH_RULE = "a shot hits if its mark touches a shape's ink or lies inside it"
NEW_PHOTO = "Take a new photo from straight above, nearer and in better light."
DOUBTFUL_INK = "it hangs on some doubtful ink"
HANGS_ON: dict[Code, str] = {
    "is-in": "it hangs on a close call",
    "was-folded": "it hangs on whether that dot was fired",
    "which-rules": "it hangs on which way you play",
    "how-many": "a shape may have been misread",
    **dict.fromkeys(("is-shape", "one-shape", "is-shot", "who-fired"), DOUBTFUL_INK),
}


def headline(analysis: Analysis) -> str:
    """The result: "Red wins"."""
    outcome = analysis.judgement.outcome
    if outcome.winner:
        return f"{analysis.players.titles[outcome.winner]} wins"
    if outcome.state == "in-progress":
        return "No winner yet"
    if outcome.state == "draw":
        return "It's a draw"
    return "Both sides are out" if outcome.reason == "both-out" else "The referee cannot tell who won"


def explanation(analysis: Analysis) -> str:
    """Why the result is what it is, with the score."""
    judgement = analysis.judgement
    hedge = "The score is not certain." if judgement.certain and not judgement.score_certain else None
    return " ".join(filter(None, (_reason(analysis), hedge, _waiting(analysis))))


def _reason(analysis: Analysis) -> str:
    judgement, titles = analysis.judgement, analysis.players.titles
    left = {player: len(judgement.state.standing(player)) for player in PLAYERS}
    out = opponent(judgement.outcome.winner) if judgement.outcome.winner else min(PLAYERS, key=left.__getitem__)
    match judgement.outcome.reason:
        case "all-taken":
            drawn = len(judgement.shapes(out))
            shapes = {1: "{}'s only shape", 2: "both of {}'s shapes"}.get(drawn, f"all {drawn} of {{}}'s shapes")
            return f"{titles[opponent(out)]} has hit {shapes.format(titles[out])}, and has {left[opponent(out)]} left."
        case "finished-first":
            return f"Both sides have lost all their shapes, and {titles[opponent(out)]} finished first."
        case "reply-owed":
            return f"{titles[out]} has no shapes left, but is owed one last turn and could still draw."
        case "both-out" if judgement.outcome.state == "draw":
            return "Both sides have lost all their shapes."
        case "both-out":
            return "Whoever hit the other's last shape first is the winner."
        case "no-shapes":
            return f"{listed([titles[p] for p in PLAYERS if not judgement.shapes(p)])} had no shapes to hit."
        case "both-standing":
            return score(analysis) if judgement.rulings else f"Nobody has fired. {score(analysis)}"


def score(analysis: Analysis) -> str:
    """The shapes that each side has left."""
    titles, (a, b) = analysis.players.titles, (len(analysis.judgement.state.standing(player)) for player in PLAYERS)
    return f"{titles['A']} has {counted(a, 'shape')} left and {titles['B']} has {b}."


def summary(analysis: Analysis) -> str:
    """The result, why, and any doubt of it."""
    return f"{headline(analysis)}. {explanation(analysis)} {caveat(analysis) or ''}".strip()


def caveat(analysis: Analysis) -> str | None:
    """Why the result is not certain, with the one chance that is shown, and what to do if there is nothing to ask."""
    judgement, sure = analysis.judgement, f"The referee is {percent(analysis.judgement.p_right)} sure."
    if judgement.certain or (judgement.question and judgement.question.code == "who-finished"):
        return None
    if judgement.final:
        return f"You left a close call to the referee, so its ruling is final. {sure}"
    if judgement.outcome.reason == "no-shapes":
        return f"This is not certain: a shape may have been missed. {NEW_PHOTO}"
    if judgement.question:
        sure = "" if judgement.outcome.state == "undetermined" else sure
        return f"This is not certain: {HANGS_ON[judgement.question.code]}. {sure}".strip()
    if any(doubt.unsettles for doubt in judgement.board.doubts):
        return f"This is not certain: there is doubt about what is on the sheet. {sure}"
    return f"This is not certain: some ink may have been missed. {sure} {NEW_PHOTO}"


def _waiting(analysis: Analysis) -> str | None:
    """Who has a dot that waits for its fold."""
    players = list(dict.fromkeys(f"{analysis.players.titles[dot.by]}'s" for dot in analysis.judgement.pending))
    dots = "A dot of {} has" if len(analysis.judgement.pending) == 1 else "Dots of {} have"
    return f"{dots.format(listed(players))} no mark yet." if players else None


def ruled_so(analysis: Analysis) -> str | None:
    """The referee's own ruling on the close call that it asks about."""
    question, rulings = analysis.judgement.question, analysis.judgement.rulings
    if question is None or question.code != "is-in":
        return None
    call = next((ruling.call for ruling in rulings if ruling.shot.id in question.ids), "miss")
    return f"The referee rules it {AS_A_NOUN[call]}. Look at the paper, or take a closer photo."


def plain_story(analysis: Analysis, ruling: Ruling) -> str:
    """A ruling with no id and no chance: "Blue's shot is a hit: inside by 0.2 mm"."""
    margin = "" if ruling.margin_mm is None or ruling.call == "void" else f": {margin_words(ruling.margin_mm)}"
    return f"{analysis.players.titles[ruling.shot.by]}'s shot is {AS_A_NOUN[ruling.call]}{margin}"


def first_warnings(analysis: Analysis) -> list[Doubt]:
    """The warnings that people need before any details. Doubtful ink that matters is asked about instead."""
    return [warning for warning in analysis.warnings if warning.code != UNEXPLAINED_INK]


def rule_applied(agreement: Agreement) -> str:
    """The rule set, what it counts as a hit, and any choice made on top of it."""
    source = ", as the board's code says" if agreement.rules_from == "board" else ""
    sentences = [
        f"{agreement.rules.title} rules{source}: {TOUCH_RULE if agreement.touch else agreement.rules.hit_rule}."
    ]
    if agreement.extra_shot:
        sentences.append("A hit that takes a shape earns another shot.")
    if agreement.unseen == "miss":
        sentences.append("A mark that does not show is a miss.")
    return " ".join(sentences)


def margin_words(margin_mm: float) -> str:
    """A margin in words: "inside by 0.2 mm"."""
    size = abs(margin_mm)
    amount = "less than 0.1" if size < 0.05 else f"{size:.1f}" if size < 9.95 else f"{size:.0f}"
    return f"{'inside' if margin_mm > 0 else 'outside'} by {amount} mm"


def percent(chance: float) -> str:
    """A chance, never rounded to a certainty."""
    return f"{min(99, max(1, round(100 * chance)))}%"


def shot_title(analysis: Analysis, ruling: Ruling) -> str:
    """The ruling and its shape: "Hit on circle A1"."""
    if ruling.call == "void" or ruling.nearest is None:
        return ruling.call.capitalize()
    shape = f"{analysis.judgement.kinds[ruling.nearest].name} {ruling.nearest}"
    return f"Hit on {shape}" if ruling.call == "hit" else f"Miss at {shape}"


def shot_story(analysis: Analysis, ruling: Ruling) -> str:
    """What was measured, what is in doubt, and whether it matters."""
    shot, agreement = ruling.shot, analysis.options.agreement
    sentences = []
    if (ruling.overruled or ruling.call) == "void":
        sentences.append(f"The dot is {void_place(analysis.judgement.board.fold, shot)}.")
    elif ruling.margin_mm is not None and shot.mark.seen:
        nearest = next(shape for shape in analysis.judgement.board.shapes if shape.id == ruling.nearest)
        sentences.append(mark_sentence(ruling.margin_mm, rules_at(nearest, agreement.rules)))
    elif ruling.margin_mm is not None:
        sentences.append(f"No mark shows; the fold would put it {margin_words(ruling.margin_mm)}.")
    if ruling.overruled:
        sentences.append(f"The players called it {AS_A_NOUN[ruling.call]}.")
    if "who" in ruling.questions:
        other = analysis.players.titles[opponent(shot.by)]
        sentences.append(f"The chance that {other} fired it instead is {percent(1 - shot.p_by)}.")
    if "whether" in ruling.questions:
        sentences.append(f"The chance that it is not a shot at all is {percent(1 - shot.p_real)}.")
    if others := [e.target for e in ruling.rivals if e.by == shot.by and e.target not in (None, ruling.nearest)]:
        sentences.append(f"It may have hit {listed([name for name in others if name], 'or')}.")
    if ruling.contested:
        if any(rival.target != ruling.target for rival in ruling.rivals):
            sentences.append(f"The chance of a hit is {percent(ruling.p_hit)}.")
        sentences.append(f"It {stake(analysis, ruling)}.")
    return " ".join(sentences)


def stake(analysis: Analysis, ruling: Ruling) -> str:
    """What hangs on a contested shot. While a game goes on, any shape that it may have taken can yet decide it."""
    if ruling.could_change_outcome:
        return "could change the result"
    return (
        "may yet matter to the result"
        if analysis.judgement.outcome.state == "in-progress"
        else "cannot change the result"
    )


def mark_sentence(margin_mm: float, rules: RuleSet) -> str:
    """Where the deciding point of a mark lies."""
    subject = {"deepest": "The mark", "outermost": "The mark's outer edge", "centre": "The mark's centre"}
    return f"{subject[rules.deciding_point]} is {margin_words(margin_mm)}."


def closest_calls_first(rulings: Sequence[Ruling]) -> list[Ruling]:
    """The contested shots, those that could change the outcome first."""
    return sorted((ruling for ruling in rulings if ruling.contested), key=lambda r: not r.could_change_outcome)


def spot_headline(ruling: SpotRuling) -> str:
    """The answer to "is this one in?"."""
    return "In: it's a hit" if ruling.call == "hit" else "Out: it's a miss"


def spot_rule(shape: Shape, ruling: SpotRuling) -> str:
    """The rule that a lone mark was held to."""
    return rule_applied(Agreement(ruling.rules, touch=shape.stick))


def spot_story(shape: Shape, ruling: SpotRuling) -> str:
    """What was measured at a lone mark, and any doubt."""
    doubt = f" It is close: the chance of a hit is {percent(ruling.p_hit)}." if ruling.contested else ""
    return mark_sentence(ruling.margin_mm, rules_at(shape, ruling.rules)) + doubt


def spot_dissent(rulings: Sequence[SpotRuling]) -> list[str]:
    """A sentence for each other rule set that would answer otherwise."""
    return [
        f"Under {other.rules.title} rules it would be {AS_A_NOUN[other.call]}, since {other.rules.hit_rule}."
        for other in rulings[1:]
        if other.call != rulings[0].call
    ]
