"""One run with one seed, from cleaned corpora to scores."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, f1_score

from helpers.batches import Examples
from helpers.datasets import Datasets
from helpers.encoder import Encoder
from helpers.frozen import top_of
from helpers.hardware import pick_hardware
from helpers.model import MultiTaskModel
from helpers.predictions import predict
from helpers.pretrained import Pretrained
from helpers.runs import NO_LABEL, TOXICITY, Run, Task, corpora_of
from helpers.settings import Settings
from helpers.training import Checkpoint, History, diverged, fit

LOSS_POINTS = 30  # along each task's stored loss curve
# A DETOXIS head's probabilities are stored. If it flags a single comment, these would give away that comment's label.
SCORES_OF_DECISIONS = ("accuracy", "macro_f1")


@dataclass
class Outcome:
    """What is left of a run once its weights are gone."""

    probabilities: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # by part, then by task
    head_scores: dict[str, dict[str, float]] = field(default_factory=dict)
    histories: list[History] = field(default_factory=list)


@dataclass
class Primed:
    encoder: Encoder
    history: History


@dataclass
class Experiment:
    datasets: Datasets
    pretrained: Pretrained
    settings: Settings
    seed: int
    title: str = "Training"
    primed: Primed | None = None  # an encoder to start from, in place of the pretrained one
    _tokens: dict[str, list[list[int]]] = field(default_factory=dict)  # of each corpus's training rows

    def examples(self, tasks: Sequence[Task]) -> list[Examples]:
        """The tasks' training rows, tokenised and grouped by corpus."""
        corpora = []
        for corpus in corpora_of(tasks):
            rows = self.datasets.training(corpus, self.settings)
            labels = {task.name: rows[task.name].to_numpy(np.int64) for task in tasks if task.corpus == corpus}
            if corpus not in self._tokens:
                self._tokens[corpus] = self.tokenize(rows)
            corpora.append(Examples(corpus, self._tokens[corpus], labels))
        return corpora

    def tokenize(self, rows: pd.DataFrame) -> list[list[int]]:
        return self.pretrained.tokenize(rows["text"].tolist(), self.settings.max_length)

    def new_encoder(self) -> Encoder:
        return copy.deepcopy(self.primed.encoder) if self.primed else self.pretrained.load_encoder()

    def train(self, tasks: Sequence[Task], checkpoint: Checkpoint | None = None) -> tuple[MultiTaskModel, History]:
        return self.train_on(self.examples(tasks), self.new_encoder(), tasks, checkpoint)

    def train_on(
        self, corpora: Sequence[Examples], encoder: Encoder, tasks: Sequence[Task], checkpoint: Checkpoint | None
    ) -> tuple[MultiTaskModel, History]:
        hardware, layers = pick_hardware(self.settings), self.settings.trained_layers
        learner, corpora = top_of(encoder, layers, corpora, hardware) if layers else (encoder, corpora)
        model = MultiTaskModel(learner, tasks, self.settings.dropout, self.seed)
        title = f"{self.title}, {tasks[0].name}" if len(tasks) == 1 else self.title
        history = fit(model, corpora, self.settings, self.seed, hardware, checkpoint, title)
        if layers:  # the trained layers go back on top of the frozen ones
            encoder.layers = encoder.layers[:-layers] + learner.layers
            model.encoder = encoder.eval()
        return model, history

    def predict(self, model: MultiTaskModel, rows: pd.DataFrame, tasks: Sequence[Task]) -> dict[str, np.ndarray]:
        return self.predict_tokens(model, self.tokenize(rows), tasks)

    def predict_tokens(
        self, model: MultiTaskModel, texts: Sequence[list[int]], tasks: Sequence[Task]
    ) -> dict[str, np.ndarray]:
        probabilities = predict(model, texts, tasks, pick_hardware(self.settings))
        if not all(np.isfinite(values).all() for values in probabilities.values()):
            raise diverged(self.title)
        return probabilities

    def run(self, run: Run, checkpoint_of: Callable[[int], Checkpoint]) -> Outcome:
        """Train each of a run's models, and gather their answers."""
        outcome = Outcome()
        for index, tasks in enumerate(run.models):
            self._add_model(outcome, tasks, run.probes, checkpoint_of(index))
        return outcome

    def _add_model(
        self, outcome: Outcome, tasks: Sequence[Task], probes: Sequence[str], checkpoint: Checkpoint
    ) -> None:
        model, history = self.train(tasks, checkpoint)
        outcome.histories.append(history)
        own = [task for task in tasks if task.corpus == "detoxis"]
        for part, comments in self.datasets.to_predict(self.settings).items():
            outcome.probabilities.setdefault(part, {}).update(self.predict(model, comments, own))
        for probe in probes:
            outcome.probabilities[probe] = self.predict(model, self.datasets.probe(probe), [TOXICITY])
        for task in tasks:
            if task in own:
                rows, probabilities = self.datasets.scored(self.settings), outcome.probabilities[self.settings.split]
            elif len(rows := self.datasets.auxiliary(task.corpus).query("held_out")):
                probabilities = self.predict(model, rows, [task])
            if len(rows):
                scores = score_head(rows[task.name].to_numpy(), probabilities[task.name])
                hidden = SCORES_OF_DECISIONS if task in own else ()
                outcome.head_scores[task.name] = {name: value for name, value in scores.items() if name not in hidden}


def score_head(labels: np.ndarray, probabilities: np.ndarray, answers: np.ndarray | None = None) -> dict[str, float]:
    """How well one head does at its own task, beside what a head that ignores the text would get."""
    answers = probabilities.argmax(1) if answers is None else answers
    labels, probabilities, answers = (values[labels != NO_LABEL] for values in (labels, probabilities, answers))
    if not len(labels):
        return {"rows": 0}
    commonest = np.full_like(labels, np.bincount(labels).argmax())
    scores = {
        "accuracy": (answers == labels).mean(),
        "macro_f1": f1_score(labels, answers, average="macro"),
        "majority_macro_f1": f1_score(labels, commonest, average="macro"),
    }
    if probabilities.shape[1] == 2 and labels.any():
        scores |= {"average_precision": average_precision_score(labels, probabilities[:, 1]), "rate": labels.mean()}
    return {"rows": len(labels)} | {name: round(float(value), 6) for name, value in scores.items()}


def loss_curves(histories: Sequence[History], epochs: int) -> pd.DataFrame:
    """Each task's mean loss over equal stretches of training. One batch's loss is noisy, and hints at its labels."""
    curves = []
    for history in histories:
        steps = pd.DataFrame(history.losses)
        points = min(LOSS_POINTS, len(steps))
        stretch = steps.index * points // len(steps)
        curves.append(steps.groupby((stretch + 1) * epochs / points).mean())
    return pd.concat(curves, axis=1).rename_axis("epoch")
