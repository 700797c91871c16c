"""Momentum with orthogonalised steps, which teaches a small network in fewer steps than Adam alone."""

import torch
from torch import Tensor, nn


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Push every singular value towards 1, by a quintic Newton-Schulz iteration."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


class Optimiser:
    """Muon (Jordan and others, 2024) for the wide kernels, since PyTorch's takes only matrices; Adam for the rest."""

    def __init__(self, network: nn.Module) -> None:
        self.kernels = {p: torch.zeros_like(p) for p in network.parameters() if p.ndim == 4 and p.shape[-1] > 1}
        self.adam = torch.optim.Adam([p for p in network.parameters() if p not in self.kernels], betas=(0.9, 0.99))

    def step(self, pace: float) -> None:
        """Move by the gradients, at a share of the full rate."""
        self.adam.param_groups[0]["lr"] = 4e-3 * pace
        self.adam.step()
        with torch.no_grad():
            for kernel, momentum in self.kernels.items():
                assert kernel.grad is not None
                momentum.lerp_(kernel.grad, 0.07)
                direction = _orthogonalise(kernel.grad.lerp(momentum, 0.93).flatten(1)).view(kernel.shape)
                kernel.mul_(1 - 3e-4 * pace).sub_(direction, alpha=0.015 * pace)

    def state(self) -> tuple[list[Tensor], object]:
        """All that `restore` needs to go on exactly."""
        return list(self.kernels.values()), self.adam.state_dict()

    def restore(self, momenta: list[Tensor], adam: object) -> None:
        self.kernels = dict(zip(self.kernels, momenta, strict=True))
        self.adam.load_state_dict(adam)
