"""Which of the 13 features help? Each variant is cross-validated once, and its pooled predictions are stored."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.datasets import hash_tables
from helpers.runs import DETOXIS, FEATURE_NAMES, LEVEL, TASKS, TOXICITY, Task
from helpers.study import TRAINING_VERSION, Study, changed_settings
from helpers.tools.results import OutOfFold
from helpers.tools.store import Step

if TYPE_CHECKING:  # replaying stored steps should not wait for torch to load
    from helpers.folds import CrossValidation

# The control: a head whose labels are as common as a real feature's, and have nothing to do with the text.
SHUFFLED = Task("shuffled", "detoxis")

VARIANTS: dict[str, tuple[Task, ...]] = {
    "none": (TOXICITY, LEVEL),
    "all": DETOXIS,
    "shuffled": (TOXICITY, LEVEL, SHUFFLED),
    **{name: (TOXICITY, LEVEL, TASKS[name]) for name in FEATURE_NAMES},
}


def with_control(comments: pd.DataFrame) -> pd.DataFrame:
    # RandomState, unlike default_rng, promises the same draws in every NumPy version.
    return comments.assign(shuffled=np.random.RandomState(0).permutation(comments["insult"].to_numpy()))


class Ablation:
    """It reads the training set alone, and all of it, whatever the study's split."""

    def __init__(self, study: Study) -> None:
        self.study, self.layers = study, study.settings.ablation_layers
        self.seeds = list(range(1, study.settings.ablation_seeds + 1))
        # With fewer layers to move, and new heads above them, the paper's rate would leave the model half trained.
        cheap = {"learning_rate": study.settings.ablation_learning_rate, "head_learning_rate": 1e-3}
        unused = {"split": "auto", "validation_articles": (), "auxiliary_cap": None}
        self.settings = study.settings.model_copy(update=unused | (cheap if self.layers else {}))

    @property
    def caption(self) -> str:
        trained = f", top {self.layers} layers trained" if self.layers else ""
        return (
            f"{self.study.data_caption} Scored on training comments, out of fold. "
            f"Encoder: {self.study.encoder_label}{trained}. Seeds: {', '.join(map(str, self.seeds))}."
        )

    def load(self) -> dict[str, list[OutOfFold]]:
        """Every seed of every variant, trained unless stored."""
        variants: dict[str, list[OutOfFold]] = {name: [] for name in VARIANTS}
        for seed in self.seeds:
            for name in VARIANTS:
                variants[name].append(self.result(name, seed))
        results = sum(variants.values(), [])
        computed, minutes = sum(r.computed_now for r in results), sum(r.record["seconds"] for r in results) / 60
        print(
            f"Cross-validations: {computed} computed, {len(results) - computed} reused "
            f"(trained in {minutes:.0f} min on {results[0].record['hardware']})"
        )
        return variants

    def result(self, variant: str, seed: int) -> OutOfFold:
        study = self.study
        recipe = {
            "profile": study.profile.name,
            "encoder": study.encoder,
            "variant": variant,
            "seed": seed,
            "tasks": [task.name for task in VARIANTS[variant]],
            "layers": self.layers,
            "settings": changed_settings(self.settings),
            "training_version": TRAINING_VERSION,
        }
        if not (stored := study.store.find(Step(f"folds/{variant}/seed{seed}", recipe, self._inputs()))):
            study.require(["detoxis"])
            compute = partial(_train, self._cross_validation, variant, seed)  # this fetches the encoder's revision
            stored = study.store.make(Step(f"folds/{variant}/seed{seed}", recipe, self._inputs()), compute)
        return OutOfFold(stored.folder, stored.computed_now)

    def _inputs(self) -> dict[str, str]:
        if self.study.replays or not self.study.datasets.has("detoxis"):
            return {}
        revision = self.study.revision
        return {"detoxis": self._data_hash} | ({"encoder_revision": revision} if revision else {})

    @cached_property
    def _data_hash(self) -> str:
        return hash_tables([self.study.datasets.comments("train")])

    @cached_property
    def _cross_validation(self) -> "CrossValidation":
        from helpers.folds import CrossValidation

        comments = with_control(self.study.datasets.comments("train"))
        return CrossValidation(comments, self.study.pretrained, self.settings, self.layers)


def _train(validation: "CrossValidation", variant: str, seed: int, folder: Path, checkpoints: Path) -> dict[str, Any]:
    from helpers.tools.recording import validate_and_record

    place = f"{list(VARIANTS).index(variant) + 1} of {len(VARIANTS)}"
    title = f"Ablation, seed {seed}, {variant} ({place})"
    return validate_and_record(validation, VARIANTS[variant], seed, title, folder, checkpoints)
