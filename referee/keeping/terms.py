"""What people agreed and corrected, as JSON and back."""

from referee.game.corrections import Corrections
from referee.game.rules import RULE_SETS, Agreement
from referee.keeping.readings import Json
from referee.report.case import Assumed


def agreement_json(agreement: Agreement) -> Json:
    """The rules, and whether anybody chose them."""
    return {
        "rules": agreement.rules.name,
        "assumed": {"from_board": agreement.from_board} if isinstance(agreement, Assumed) else None,
        "unseen": agreement.unseen,
        "extra_shot": agreement.extra_shot,
        "touch": agreement.touch,
    }


def agreement_from(data: Json) -> Agreement:
    """The reverse of `agreement_json`."""
    agreed = RULE_SETS[data["rules"]], data["unseen"], data["extra_shot"], data.get("touch", False)
    return Assumed(*agreed, data["assumed"]["from_board"]) if data.get("assumed") else Agreement(*agreed)


def corrections_json(corrections: Corrections) -> Json:
    """People's calls, and what they dropped, kept and joined."""
    return {
        "calls": dict(corrections.calls),
        "dropped": list(corrections.dropped),
        "kept": list(corrections.kept),
        "joined_shapes": [list(parts) for parts in corrections.joined],
        "unequal": corrections.unequal,
    }


def corrections_from(data: Json) -> Corrections:
    """The reverse of `corrections_json`."""
    kept, joined = tuple(data.get("kept", ())), tuple(map(tuple, data.get("joined_shapes", ())))
    return Corrections(data["calls"], tuple(data["dropped"]), kept, joined, data.get("unequal", False))
