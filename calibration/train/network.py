"""A small U-Net (Ronneberger, Fischer and Brox, 2015) that OpenCV can run."""

from pathlib import Path

import torch
from torch import Tensor, nn


def _layer(inputs: int, outputs: int, *, halve: bool = False, gap: int = 1) -> nn.Module:
    # An even kernel halves a picture without shifting it, so that mirroring the input mirrors the output.
    conv = nn.Conv2d(inputs, outputs, 4 if halve else 3, 2 if halve else 1, gap, gap, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class UNet(nn.Module):
    """Gives `maps` planes at half the input's size, and `votes` planes at the smallest size."""

    def __init__(
        self, inputs: int, widths: tuple[int, ...], gaps: tuple[int, ...], last: int, maps: int, votes: int
    ) -> None:
        super().__init__()
        steps = list(zip((inputs, *widths), widths, strict=False))
        self.down = nn.ModuleList(nn.Sequential(_layer(a, b, halve=True), _layer(b, b)) for a, b in steps)
        self.wide = nn.ModuleList(_layer(widths[-1], widths[-1], gap=gap) for gap in gaps)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in reversed(steps[1:]))
        self.up = nn.ModuleList(_layer(a, last if a == widths[0] else a) for a in reversed(widths[:-1]))
        self.maps = nn.Conv2d(last, maps, 1)
        self.votes = nn.Conv2d(widths[-1], votes, 1) if votes else None

    def forward(self, picture: Tensor) -> tuple[Tensor, ...]:
        skips = []
        for down in self.down:
            picture = down(picture)
            skips.append(picture)
        for wide in self.wide:
            picture = picture + wide(picture)
        votes = () if self.votes is None else (self.votes(picture),)
        for narrow, up, skip in zip(self.narrow, self.up, reversed(skips[:-1]), strict=True):
            picture = up(nn.functional.interpolate(narrow(picture), scale_factor=2.0) + skip)
        return (self.maps(picture), *votes)


def export(network: nn.Module, example: Tensor, path: Path) -> None:
    """Save as ONNX. OpenCV runs it on pictures of any size, but version 4 loads it only if its input states one."""
    names = ["maps"] if network.votes is None else ["maps", "votes"]
    free = {name: {0: "count", 2: f"{name}_rows", 3: f"{name}_columns"} for name in names}
    draft = path.with_suffix(".part")
    torch.onnx.export(
        network.eval(), (example,), draft, input_names=["picture"], output_names=names, dynamic_axes=free, dynamo=False
    )
    draft.replace(path)
    network.train()
