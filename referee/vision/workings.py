"""What was weighed on the way to a reading, kept for the pictures of the stages and for fitting the weights."""

from dataclasses import dataclass, field

from referee.game.evidence import Features
from referee.vision.ink.segmentation import Segmentation
from referee.vision.shapes.figures import Figure
from referee.vision.sheet.framing import Framing
from referee.vision.shots.candidates import ShotCandidate


@dataclass(eq=False)
class Workings:
    """Each stage fills in its own part."""

    framing: Framing | None = None
    segmentation: Segmentation | None = None
    figures: list[Figure] = field(default_factory=list)  # these and the rest are in the reading's millimetres
    figure_features: Features = field(default_factory=dict)
    candidates: list[ShotCandidate] = field(default_factory=list)
    spreads: dict[str, Features | None] = field(default_factory=dict)  # by shot id, where the mark was traced
