"""An optional profile of a camera and of the players' pens, and the card that it is measured from."""

from referee.profile.profile import PenTrial, Profile
from referee.profile.store import load_profile, save_profile

__all__ = ["PenTrial", "Profile", "load_profile", "save_profile"]
