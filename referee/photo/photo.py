"""A decoded photo."""

from dataclasses import dataclass, field

import cv2

from referee.common.arrays import Image


@dataclass(frozen=True, eq=False)
class Photo:
    """Upright 8-bit sRGB pixels in blue, green, red. A huge photo is held reduced."""

    pixels: Image
    size_px: tuple[int, int]  # width and height at full size, which every `_px` refers to
    source: str | None = None
    pages: int = 1  # of its file
    _halvings: dict[int, Image] = field(default_factory=dict, init=False, repr=False)

    @property
    def scale(self) -> float:
        """Pixels held for each pixel at full size."""
        return float(self.pixels.shape[1] / self.size_px[0])

    def halved(self, times: int) -> Image:
        """The pixels halved in size so many times. Each size is made once, for all the stages that want it."""
        if times <= 0:
            return self.pixels
        if times not in self._halvings:
            larger = self.halved(times - 1)
            rows, columns = max(1, larger.shape[0] // 2), max(1, larger.shape[1] // 2)
            even = larger[: 2 * rows, : 2 * columns]
            self._halvings[times] = cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)
        return self._halvings[times]
