"""The networks: U-Nets (Ronneberger, Fischer and Brox, 2015) and a shallow one, all of which OpenCV can run."""

from pathlib import Path

import torch
from torch import Tensor, nn

from referee.vision.ink.segmentation import BLOTS, CELL_PX, COARSE, FINE
from referee.vision.shapes import masks
from referee.vision.shots.patches import Vote

FEATURES, TWIN_FEATURES = 48, 32
RARE = -4.0  # the log odds that every map starts from, since most of a sheet is bare


def _layer(inputs: int, outputs: int, *, stride: int = 1, gap: int = 1) -> nn.Module:
    # An even kernel shrinks a picture without shifting it, so that mirroring the input mirrors the output.
    size, padding = (2 * stride, stride // 2) if stride > 1 else (3, gap)
    conv = nn.Conv2d(inputs, outputs, size, stride, padding, gap, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class UNet(nn.Module):
    """Gives features at one `stride`-th of the input's size, and those of its smallest level."""

    def __init__(self, inputs: int, stride: int, widths: tuple[int, ...], gaps: tuple[int, ...], *, deep: bool) -> None:
        super().__init__()
        steps = list(zip((inputs, *widths), widths, (stride, *[2] * len(widths)), strict=False))
        self.down = nn.ModuleList(nn.Sequential(_layer(a, b, stride=by), _layer(b, b)) for a, b, by in steps)
        self.wide = nn.ModuleList(_layer(widths[-1], widths[-1], gap=gap) for gap in gaps)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b, _ in reversed(steps[1:]))
        self.up = nn.ModuleList(nn.ModuleList(_layer(a, a) for _ in range(1 + deep)) for a in reversed(widths[:-1]))

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        skips = []
        for down in self.down:
            picture = down(picture)
            skips.append(picture)
        for wide in self.wide:
            picture = picture + wide(picture)
        smallest = picture
        for narrow, (first, *more), skip in zip(self.narrow, self.up, reversed(skips[:-1]), strict=True):
            picture = first(nn.functional.interpolate(narrow(picture), scale_factor=2.0) + skip)
            for layer in more:
                picture = picture + layer(picture)
        return picture, smallest


class SheetNetwork(nn.Module):
    """From a sheet to its maps, and to the features that the twin network goes on from."""

    inputs, outputs = (("picture", 3, 1),), ("maps", "features")  # an input's name, its planes and its stride

    def __init__(self) -> None:
        super().__init__()
        self.body = UNet(3, CELL_PX, (FEATURES, 64, 96, 128), (1, 2), deep=True)
        self.maps = nn.Conv2d(FEATURES, CELL_PX**2 * len(FINE) + len(COARSE), 1)
        nn.init.constant_(self.maps.bias, RARE)

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        features, _ = self.body(picture)
        return self.maps(features), features


class TwinNetwork(nn.Module):
    """From those features and the sheet's reflection to what the reflection adds to the odds of dots and marks."""

    inputs, outputs = (("features", FEATURES, CELL_PX), ("reflection", 3 + len(BLOTS), 1)), ("maps",)

    def __init__(self) -> None:
        super().__init__()
        self.own = nn.Conv2d(FEATURES, TWIN_FEATURES, 1)
        self.other = nn.Conv2d(3 + len(BLOTS), TWIN_FEATURES, CELL_PX + 2, CELL_PX, 1)
        self.layers = nn.ModuleList(_layer(TWIN_FEATURES, TWIN_FEATURES, gap=gap) for gap in (1, 2, 1))
        self.maps = nn.Conv2d(TWIN_FEATURES, CELL_PX**2 * len(BLOTS), 1)

    def forward(self, features: Tensor, reflection: Tensor) -> tuple[Tensor]:
        both = torch.relu(self.own(features) + self.other(reflection))
        for layer in self.layers:
            both = both + layer(both)
        return (self.maps(both),)


class PatchNetwork(nn.Module):
    """From two patches and a rough inside to the blot, the exact inside and a vote on what the two hold."""

    inputs, outputs = (("picture", 7, 1),), ("maps", "votes")

    def __init__(self) -> None:
        super().__init__()
        self.body = UNet(7, 2, (24, 48, 64), (2,), deep=False)
        self.maps, self.votes = nn.Conv2d(24, 8, 1), nn.Conv2d(64, len(Vote), 1)

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        features, smallest = self.body(picture)
        return self.maps(features), self.votes(smallest)


class FigureNetwork(nn.Module):
    """From a window round one figure to that figure's own maps, and to votes on what it is."""

    inputs, outputs = (("picture", masks.PLANES, 1),), ("maps", "votes")

    def __init__(self) -> None:
        super().__init__()
        self.body = UNet(masks.PLANES, 2, (32, 64, 96, 128), (1, 2), deep=True)
        self.maps, self.votes = nn.Conv2d(32, 4 * len(masks.MAPS), 1), nn.Conv2d(128, len(masks.VOTES), 1)
        nn.init.constant_(self.maps.bias, RARE)

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        features, smallest = self.body(picture)
        return self.maps(features), self.votes(smallest)


def export(network: nn.Module, path: Path) -> None:
    """Save as ONNX. OpenCV runs it on pictures of any size, but version 4 loads it only if its input states one."""
    examples = {name: torch.zeros(1, planes, 64 // stride, 64 // stride) for name, planes, stride in network.inputs}
    free = {name: {0: "count", 2: f"{name}_rows", 3: f"{name}_columns"} for name in network.outputs}
    names = {"input_names": list(examples), "output_names": list(network.outputs)}
    draft = path.with_suffix(".part")
    torch.onnx.export(network.eval(), tuple(examples.values()), draft, **names, dynamic_axes=free, dynamo=False)
    draft.replace(path)
