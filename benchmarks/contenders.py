"""What the training benchmark times. Each function runs in a process of its own."""

import resource
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from helpers.batches import Examples, draw_epoch
from helpers.datasets import Datasets
from helpers.hardware import pick_hardware
from helpers.model import MultiTaskModel
from helpers.pretrained import Pretrained
from helpers.runs import TOXICITY
from helpers.settings import MINI_LM, XLM_R, Settings
from helpers.training import fit

SETTINGS = Settings(epochs=1)
HARDWARE = pick_hardware(SETTINGS)
WARM_UP_STEPS = 4  # these allocate the optimiser's state, which a real run does once in hundreds of steps
BETO_VOCABULARY = 31_002


@dataclass
class Work:
    encoder: str
    tokens: list[list[int]]
    labels: list[int]


class Clock:
    """Counts the real tokens of the steps after the warm-up, and the time that they take."""

    def __init__(self, steps: int) -> None:
        self.steps, self.done, self.tokens, self.times = steps, 0, 0, list[float]()

    def step_ended(self, tokens: int) -> None:
        self.done += 1
        self.tokens += tokens if self.done > WARM_UP_STEPS else 0
        if self.done in (WARM_UP_STEPS, self.steps):
            self.times.append(now())

    def report(self) -> dict[str, float]:
        if HARDWARE.device.type == "cuda":
            peak = torch.cuda.max_memory_allocated()
        else:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return {"tokens/s": self.tokens / (self.times[1] - self.times[0]), "peak GB": peak / 1e9}


def now() -> float:
    if HARDWARE.device.type != "cpu":
        torch.accelerator.synchronize()
    return time.perf_counter()


def prepare(encoder: str, data: Path, comments: int, scratch: Path) -> dict[str, Any]:
    """Random training comments, tokenised once for all contenders."""
    rows = Datasets(data).training("detoxis", SETTINGS)
    rows = rows.sample(comments, random_state=0, replace=comments > len(rows))
    name = {"xlm-r": XLM_R, "minilm": MINI_LM, "beto-shape": XLM_R}.get(encoder, encoder)
    tokens = Pretrained(name).tokenize(rows["text"].tolist(), SETTINGS.max_length)
    if encoder == "beto-shape":  # random weights cost as much time as real ones
        name = str(scratch / encoder)
        transformers.BertModel(transformers.BertConfig(vocab_size=BETO_VOCABULARY)).save_pretrained(name)
        tokens = [[1 + token % (BETO_VOCABULARY - 1) for token in text] for text in tokens]
    return vars(Work(name, tokens, rows["toxicity"].tolist()))


def describe() -> str:
    return f"{HARDWARE}; torch {torch.__version__}, transformers {transformers.__version__}"


def limit(work: dict[str, Any]) -> dict[str, float]:
    """The rate if a step were only its weights' matrix products, 6 operations a weight and token, at full speed."""
    size = 8192 if HARDWARE.device.type == "cuda" else 2048
    matrix = torch.randn(size, size, device=HARDWARE.device).to(HARDWARE.dtype)
    seconds = []
    for _ in range(100):
        start = now()
        matrix @ matrix
        seconds.append(now() - start)
    weights = sum(weight.numel() for weight in Pretrained(work["encoder"]).load_encoder().layers.parameters())
    return {"tokens/s": 2 * size**3 / statistics.median(seconds) / (6 * weights)}


def ours(fields: dict[str, Any]) -> dict[str, float]:
    work = Work(**fields)
    corpora = [Examples("detoxis", work.tokens, {TOXICITY.name: np.array(work.labels)})]
    draws = draw_epoch(corpora, SETTINGS, seed=0, epoch=0)
    clock = Clock(len(draws))

    class Stopwatch:
        """After each step the loop asks its checkpoint whether to save, and after the last it saves."""

        def load(self) -> None:
            return None

        def is_due(self) -> bool:
            clock.step_ended(sum(map(len, draws[clock.done].tokens)))
            return False

        def save(self, state: object) -> None:
            self.is_due()

    model = MultiTaskModel(Pretrained(work.encoder).load_encoder(), [TOXICITY], SETTINGS.dropout)
    fit(model, corpora, SETTINGS, 0, HARDWARE, Stopwatch())
    return clock.report()


def trainer(fields: dict[str, Any], tuned: bool, attention: str = "sdpa") -> dict[str, float]:
    work, size = Work(**fields), SETTINGS.batch_size
    rows = [{"input_ids": text, "labels": label} for text, label in zip(work.tokens, work.labels, strict=True)]
    options: dict[str, Any] = {}
    if tuned:
        # Sorting outright leaves less padding than group_by_length does, which sorts only within windows.
        rows.sort(key=lambda row: len(row["input_ids"]))
        order = np.random.default_rng(0).permutation(len(rows) // size)
        rows = [row for batch in order for row in rows[batch * size : (batch + 1) * size]]
        options = {
            "train_sampling_strategy": "sequential",
            "optim": "adamw_torch_fused",
            "bf16": HARDWARE.dtype == torch.bfloat16,
            "fp16": HARDWARE.dtype == torch.float16,
            "logging_nan_inf_filter": False,  # it reads the loss in every step
        }
    transformers.logging.set_verbosity_error()
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        work.encoder,
        hidden_dropout_prob=SETTINGS.dropout,
        attention_probs_dropout_prob=0.0,
        attn_implementation=attention,
    )
    clock, token_counts = Clock(len(rows) // size), []

    def collate(batch: list[dict[str, Any]]) -> dict[str, torch.Tensor]:
        texts = [torch.tensor(row["input_ids"]) for row in batch]
        token_counts.append(sum(map(len, texts)))
        return {
            "input_ids": torch.nn.utils.rnn.pad_sequence(texts, True, model.config.pad_token_id),
            "attention_mask": torch.nn.utils.rnn.pad_sequence([torch.ones_like(text) for text in texts], True),
            "labels": torch.tensor([row["labels"] for row in batch]),
        }

    class Stopwatch(transformers.TrainerCallback):
        def on_step_end(self, *_: Any, **__: Any) -> None:
            clock.step_ended(token_counts[clock.done])

    with tempfile.TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder,
            per_device_train_batch_size=size,
            num_train_epochs=1,
            learning_rate=SETTINGS.learning_rate,
            weight_decay=SETTINGS.weight_decay,
            save_strategy="no",
            report_to="none",
            use_cpu=HARDWARE.device.type == "cpu",
            **options,
        )
        transformers.Trainer(model, arguments, collate, rows, callbacks=[Stopwatch()]).train()
    return clock.report()
