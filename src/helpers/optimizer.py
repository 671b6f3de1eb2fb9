"""AdamW with gradient clipping, for a model that computes in half precision.

A step of 2e-5 is too small for a 16-bit weight to register. So the optimiser keeps each matrix in fp32, and gives the
model a rounded copy after every step. With fp32 throughout, this is `clip_grad_norm_` and `torch.optim.AdamW`.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from helpers.hardware import Hardware
from helpers.model import MultiTaskModel
from helpers.settings import Settings


class Weight:
    """A parameter of the model, with what AdamW remembers of it."""

    def __init__(self, parameter: Any, dtype: torch.dtype = torch.float32) -> None:
        self.parameter, self.exact = parameter, parameter.data
        self.mean, self.square = torch.zeros_like(self.exact), torch.zeros_like(self.exact)
        self.steps = self.exact.new_zeros(())
        parameter.data = self.exact.to(dtype)

    def state(self) -> list[Tensor]:
        return [self.exact, self.mean, self.square, self.steps]


@dataclass
class Group:
    weights: list[Weight]
    learning_rate: float
    weight_decay: float = 0.0


class Optimizer:
    def __init__(self, model: MultiTaskModel, settings: Settings, hardware: Hardware) -> None:
        matrices = [Weight(linear.weight, hardware.dtype) for linear in model.encoder.linears().values()]
        taken = {matrix.parameter for matrix in matrices}
        others = [Weight(parameter) for parameter in model.encoder.parameters() if parameter not in taken]
        heads = [Weight(parameter) for parameter in model.heads.parameters()]
        # A CPU is fastest with one matrix at a time, which then stays in its cache; a GPU, with all in one call.
        bundles = [[matrix] for matrix in matrices] if hardware.device.type == "cpu" else [matrices]
        self.groups = [Group(bundle, settings.learning_rate, settings.weight_decay) for bundle in bundles]
        self.groups += [Group(others, settings.learning_rate)]
        self.groups += [Group(heads, settings.head_learning_rate or settings.learning_rate)]
        self.weights = matrices + others + heads
        self.max_grad_norm = settings.max_grad_norm
        # Small gradients vanish in fp16 unless the loss is scaled up first.
        self.scales_loss = hardware.dtype == torch.float16
        self.loss_scale = torch.tensor(2.0**12 if self.scales_loss else 1.0, device=hardware.device)
        # The word table's gradient is large, so it is cleared after each step, not allocated again.
        self.words = model.encoder.words.weight
        self.words_gradient = self.words.grad = torch.zeros_like(self.words)

    def step(self, loss: Tensor, rate_factor: float) -> None:
        (loss * self.loss_scale).backward()
        with torch.no_grad():
            gradients = [weight.parameter.grad for weight in self.weights if weight.parameter.grad is not None]
            norm = torch.stack(torch._foreach_norm(gradients, 2, dtype=torch.float32)).norm() / self.loss_scale
            factor = (self.max_grad_norm / (norm + 1e-6)).clamp(max=1) / self.loss_scale
            overflow = (~norm.isfinite()).float() if self.scales_loss else None
            for group in self.groups:
                self._update(group, rate_factor, factor, overflow)
            if overflow is not None:  # that step was skipped: halve the scale. Otherwise double it in 2,000 steps.
                self.loss_scale *= torch.where(overflow > 0, 0.5, 2 ** (1 / 2000))
        for weight in self.weights:
            weight.parameter.grad = None
        self.words.grad = self.words_gradient.zero_()

    def _update(self, group: Group, rate_factor: float, factor: Tensor, overflow: Tensor | None) -> None:
        weights = [weight for weight in group.weights if weight.parameter.grad is not None]  # other tasks' heads rest
        gradients = [weight.parameter.grad.float() for weight in weights]
        torch._foreach_mul_(gradients, factor)
        exact, means, squares, steps = map(list, zip(*(weight.state() for weight in weights), strict=True))
        rate = group.learning_rate * rate_factor
        adamw(
            exact, gradients, means, squares, [], steps, fused=True, found_inf=overflow, lr=rate,
            weight_decay=group.weight_decay, beta1=0.9, beta2=0.999, eps=1e-8, amsgrad=False, maximize=False,
        )  # fmt: skip
        if weights[0].parameter.dtype != torch.float32:
            torch._foreach_copy_([weight.parameter for weight in weights], exact)

    def state(self) -> list[Tensor]:
        """All that training has changed, the model's weights included."""
        return [self.loss_scale, *(tensor for weight in self.weights for tensor in weight.state())]

    def restore(self, state: list[Tensor]) -> None:
        for tensor, stored in zip(self.state(), state, strict=True):
            tensor.copy_(stored)
        for weight in self.weights:
            weight.parameter.data.copy_(weight.exact)

    def __enter__(self) -> Optimizer:
        return self

    def __exit__(self, *error: Any) -> None:
        """Give the model its fp32 weights back."""
        for weight in self.weights:
            weight.parameter.grad = None
            weight.parameter.data = weight.exact
