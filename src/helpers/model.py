"""Hard parameter sharing: one encoder for all tasks, and a linear head for each."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from helpers.batches import Batch, random_stream
from helpers.encoder import Encoder
from helpers.runs import NO_LABEL, Task


class MultiTaskModel(nn.Module):
    def __init__(self, encoder: Encoder, tasks: Sequence[Task], dropout: float = 0.0, seed: int = 0) -> None:
        super().__init__()
        self.encoder = encoder
        self.heads = nn.ModuleDict({task.name: new_head(task, encoder.shape.width, seed) for task in tasks})
        self.dropout = dropout

    def forward(self, batch: Batch, tasks: Sequence[str]) -> dict[str, Tensor]:
        """Each named task's logits, with a row for each text. The encoder runs once, however many heads read it."""
        dropout = self.dropout if self.training else 0.0
        texts = F.dropout(self.encoder(batch, dropout), dropout)
        with torch.autocast(texts.device.type, enabled=False):  # heads are tiny, and rounded logits would tie
            return {task: self.heads[task](texts.float()) for task in tasks}


def new_head(task: Task, width: int, seed: int) -> nn.Linear:
    """Initialised as BERT's own layers were. For one seed, a task's head starts the same in every run."""
    head = nn.Linear(width, len(task.labels))
    weights = random_stream(seed, "head", task.name).normal(0, 0.02, head.weight.shape)
    head.load_state_dict({"weight": torch.from_numpy(weights), "bias": torch.zeros(len(task.labels))})
    return head


def task_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, averaged over the texts that have a label for this task."""
    total = F.cross_entropy(logits, labels, ignore_index=NO_LABEL, reduction="sum")
    return total / (labels != NO_LABEL).sum().clamp(min=1)
