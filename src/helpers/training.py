"""The one training loop, for every run."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from helpers.batches import Draw, Examples, draw_epoch, pack, random_stream, send
from helpers.errors import UserError
from helpers.hardware import Hardware
from helpers.model import MultiTaskModel, task_loss
from helpers.optimizer import Optimizer
from helpers.settings import Settings

# Reading a loss makes the host wait for the GPU, so losses are read this many steps at a time.
STEPS_PER_READING = 20


class Checkpoint(Protocol):
    def load(self) -> dict[str, Any] | None: ...
    def save(self, state: dict[str, Any]) -> None: ...
    def is_due(self) -> bool: ...


@dataclass
class History:
    losses: list[dict[str, float]] = field(default_factory=list)  # for each step, the loss of each task in it
    tokens: int = 0
    seconds: float = 0.0


def task_losses(model: MultiTaskModel, draw: Draw, hardware: Hardware) -> dict[str, Tensor]:
    """The forward pass of one step."""
    with hardware.autocast():
        logits = model(pack(draw.tokens, hardware.device, hardware.row_multiple), draw.tasks)
    labels = send(np.stack([draw.examples.labels[task][draw.rows] for task in draw.tasks]), hardware.device)
    return {task: task_loss(logits[task], row) for task, row in zip(draw.tasks, labels, strict=True)}


def schedule(step: int, steps: int, warmup: float) -> float:
    """The share of the peak learning rate at a step: a straight line up, then a straight line down."""
    rising = int(warmup * steps)
    return (step + 1) / (rising + 1) if step < rising else (steps - step) / (steps - rising)


def fit(
    model: MultiTaskModel,
    corpora: Sequence[Examples],
    settings: Settings,
    seed: int,
    hardware: Hardware,
    checkpoint: Checkpoint | None = None,
    title: str = "Training",
) -> History:
    """Train the model in place. A step depends only on the seed and its number, so a resumed run ends the same."""
    draws = [draw for epoch in range(settings.epochs) for draw in draw_epoch(corpora, settings, seed, epoch)]
    steps_per_epoch = len(draws) // settings.epochs
    dropout_seeds = random_stream(seed, "dropout").integers(2**32, size=len(draws))
    used_words = np.unique(np.concatenate([text for draw in draws for text in draw.tokens]))

    model.to(hardware.device).train()
    with model.encoder.only_words(send(used_words, hardware.device)), Optimizer(model, settings, hardware) as optimizer:
        history = _resume(optimizer, checkpoint)
        steps = range(len(history.losses), len(draws))
        unread, started = [], time.perf_counter() - history.seconds
        with tqdm(steps, title, len(draws), initial=steps.start, unit="step", mininterval=2, smoothing=0.05) as bar:
            for step in bar:
                torch.manual_seed(dropout_seeds[step])
                losses = task_losses(model, draws[step], hardware)
                weighted = [settings.task_weights.get(task, 1.0) * loss for task, loss in losses.items()]
                optimizer.step(torch.stack(weighted).sum(), schedule(step, len(draws), settings.warmup))

                unread.append({task: loss.detach() for task, loss in losses.items()})
                history.tokens += sum(map(len, draws[step].tokens))
                save = (step + 1) % steps_per_epoch == 0 or (checkpoint is not None and checkpoint.is_due())
                if save or len(unread) == STEPS_PER_READING:
                    history.losses += _read_losses(unread, title)
                    unread, history.seconds = [], time.perf_counter() - started
                if save and checkpoint is not None:
                    checkpoint.save({"optimizer": optimizer.state(), "history": vars(history)})
    model.eval()
    return history


def _resume(optimizer: Optimizer, checkpoint: Checkpoint | None) -> History:
    state = checkpoint.load() if checkpoint else None
    if state is None:
        return History()
    optimizer.restore(state["optimizer"])
    return History(**state["history"])


def _read_losses(steps: list[dict[str, Tensor]], title: str) -> list[dict[str, float]]:
    values = torch.stack([loss for losses in steps for loss in losses.values()]).cpu()
    if not values.isfinite().all():
        raise diverged(title)
    numbers = iter(values.tolist())
    return [{task: next(numbers) for task in losses} for losses in steps]


def diverged(title: str) -> UserError:
    return UserError(
        f"{title}: the loss or the outputs are no longer finite, so nothing was stored. "
        "Lower learning_rate, or try precision=fp32."
    )
