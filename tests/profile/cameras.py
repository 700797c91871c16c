"""Rendered cameras, each with a finished game and five pictures of the card, made once for all the tests."""

from dataclasses import dataclass
from functools import cache, cached_property

from calibration.film import Film, film
from calibration.film.card import card_film
from referee.photo import Photo
from referee.profile.detection import find_card
from referee.profile.measuring import measure

SIZE_PX = (1280, 720)


def photo_of(pixels):
    return Photo(pixels, pixels.shape[1::-1])


@dataclass
class Rig:
    film: Film

    @cached_property
    def game(self):
        return self.film.photo()

    @cached_property
    def cards(self):
        card, times_s = card_film(self.film)
        return list(card.frames(times_s))

    @cached_property
    def detections(self):
        return [find_card(photo_of(pixels)) for pixels in self.cards]

    @cached_property
    def measurement(self):
        return measure(self.detections)


@cache
def rig(seed, *tags):
    return Rig(film(seed, ["720p", "short", *tags]))


def wide():
    return rig(3, "wide-angle")


def ordinary():
    return rig(4, "barely", "no-transfer")
