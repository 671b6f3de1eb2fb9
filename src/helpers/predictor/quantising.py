"""Round a trained encoder's weights to 8 bits with little harm, by looking at what each layer is really given."""

from collections.abc import Sequence
from contextlib import ExitStack

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from tqdm import tqdm

from helpers.batches import pack
from helpers.model import MultiTaskModel
from helpers.predictions import in_batches
from helpers.predictor.int8 import Parts, graph_of

LARGEST = 125  # of 127, which leaves room for the errors that are passed on
DAMPING = 0.05  # of the inputs' mean variance: the texts seen are few, so trust their correlations only so far
BLOCK = 128


class Moments:
    """The mean and covariance of a layer's inputs, gathered batch by batch."""

    def __init__(self, linear: nn.Linear) -> None:
        width = linear.in_features
        self.rows, self.sums, self.products = 0, linear.weight.new_zeros(width), linear.weight.new_zeros(width, width)

    def add(self, _linear: nn.Module, given: tuple[Tensor]) -> None:
        (inputs,) = given
        self.rows += len(inputs)
        self.sums += inputs.sum(0)
        self.products.addmm_(inputs.T, inputs)

    def result(self) -> tuple[Tensor, Tensor]:
        mean = self.sums.cpu() / self.rows
        return mean, self.products.cpu() / self.rows - torch.outer(mean, mean)


@torch.no_grad()
def quantise(model: MultiTaskModel, texts: Sequence[list[int]]) -> dict[str, Tensor]:
    """The weights that `with_int8` needs, fitted to these tokenised texts."""
    linears = model.encoder.linears()
    moments = {name: Moments(linear) for name, linear in linears.items()}
    with ExitStack() as hooks:
        for name, linear in linears.items():
            hooks.enter_context(linear.register_forward_pre_hook(moments[name].add))
        for batch in tqdm(list(in_batches(texts)), "Measuring for int8", delay=5):
            model.encoder(pack(batch, model.encoder.words.weight.device))
    weights: dict[str, Tensor] = {}
    for name, linear in tqdm(linears.items(), "Rounding to int8", delay=5):
        parts = quantise_linear(linear, *moments.pop(name).result())
        weights |= {f"{name}.{part}": values for part, values in parts._asdict().items()}
    return weights


def quantise_linear(linear: nn.Linear, mean: Tensor, covariance: Tensor) -> Parts:
    weights, bias = linear.weight.detach().cpu(), linear.bias.detach().cpu()
    # A few inputs are many times larger than the rest, and would take all 255 steps for themselves. So centre each, and
    # move half of its size into its weights, as SmoothQuant does (Xiao et al., 2023).
    sizes = (covariance.diag().clamp(min=1e-6).sqrt() / weights.norm(dim=0).clamp(min=1e-6)).sqrt()
    bias, weights = bias + weights @ mean, weights * sizes

    # A CPU without VNNI adds each two neighbouring products in 16 bits, so their weights must fit in 8 bits together.
    pairs = F.pad(weights, (0, weights.shape[1] % 2)).unflatten(1, (-1, 2)).sum(2)
    steps = torch.cat([weights, pairs], dim=1).abs().amax(1).clamp(min=1e-12) / LARGEST
    whole = round_together(weights / steps[:, None], covariance / torch.outer(sizes, sizes)).clamp(-127, 127)
    first = whole[:, :-1:2]
    whole[:, 1::2].clamp_(-128 - first, 128 - first)
    return Parts(graph_of(whole.to(torch.int8), steps), 1 / sizes, -mean / sizes, whole.sum(1) * steps, bias)


def round_together(weights: Tensor, covariance: Tensor) -> Tensor:
    """Round one input's weights at a time, and let later inputs that vary with it make up for the error.

    This is GPTQ (Frantar et al., 2023).
    """
    damped = covariance + (DAMPING * covariance.diag().mean().abs() + 1e-3) * torch.eye(len(covariance))
    shares = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(damped)), upper=True)
    shares, by_input = shares / shares.diag()[:, None], weights.T.clone(memory_format=torch.contiguous_format)
    for start in range(0, len(by_input), BLOCK):  # one product then passes on a whole block's errors
        end = start + BLOCK
        errors = torch.empty_like(by_input[start:end])
        for at, row in enumerate(by_input[start:end], start):
            errors[at - start] = row - row.round()
            row.round_()
            by_input[at + 1 : end].addr_(shares[at, at + 1 : end], errors[at - start], alpha=-1)
        by_input[end:].addmm_(shares[start:end, end:].T, errors, alpha=-1)
    return by_input.T
