"""Variants of the system, each cross-validated once on the training set, with its pooled predictions stored."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from helpers.datasets import hash_tables
from helpers.runs import DETOXIS, Run, Task, corpora_of
from helpers.settings import PRIMING, Settings
from helpers.study import TRAINING_VERSION, Study, changed_settings, with_revision
from helpers.tools.results import OutOfFold
from helpers.tools.store import Step, digest

if TYPE_CHECKING:  # replaying stored steps should not wait for torch to load
    from helpers.experiment import Experiment
    from helpers.folds import CrossValidation

# Folds replace the split, and only probabilities are stored, so these settings change nothing.
UNUSED = {"split": "auto", "validation_articles": (), "threshold": 0.5, "level_rule": "likeliest"}


@dataclass(frozen=True)
class Variant:
    tasks: tuple[Task, ...] = DETOXIS
    settings: dict[str, Any] = field(default_factory=dict)  # these yield to the user's
    primed_on: tuple[Task, ...] = ()  # the encoder learns these first, and then leaves them
    encoder: str | None = None  # in place of the study's
    prepare: Callable[[pd.DataFrame], pd.DataFrame] | None = None  # changes the table of comments
    cheap: bool = True  # only the top layers learn, as many as the setting `ablation_layers` says


class Validation:
    """It reads the training set alone, and all of it, whatever the study's split."""

    def __init__(self, study: Study) -> None:
        self.study, self.layers = study, study.settings.ablation_layers
        self.seeds = list(range(1, study.settings.ablation_seeds + 1))
        self._latest: tuple[Any, Experiment, CrossValidation] | None = None

    @property
    def caption(self) -> str:
        trained = f"top {self.layers} layers trained" if self.layers else "all layers trained"
        return self.caption_for(f"{self.study.encoder_label()}, {trained}")

    def caption_for(self, encoder: str) -> str:
        return (
            f"{self.study.data_caption} Scored on training comments, out of fold. "
            f"Encoder: {encoder}. Seeds: {', '.join(map(str, self.seeds))}."
        )

    def load(self, variants: Mapping[str, Variant]) -> dict[str, list[OutOfFold]]:
        """Every seed of every variant, trained unless stored."""
        loaded: dict[str, list[OutOfFold]] = {name: [] for name in variants}
        for seed in self.seeds:
            for name, variant in variants.items():
                loaded[name].append(self.result(name, variant, seed))
        results = sum(loaded.values(), [])
        computed, minutes = sum(r.computed_now for r in results), sum(r.record["seconds"] for r in results) / 60
        hardware = "; ".join(dict.fromkeys(result.record["hardware"] for result in results))
        print(
            f"Cross-validations: {computed} computed, {len(results) - computed} reused "
            f"(trained in {minutes:.0f} min on {hardware})"
        )
        return loaded

    def settings_of(self, variant: Variant) -> Settings:
        changes = dict(UNUSED)
        if len(corpora_of(variant.tasks)) == 1:
            changes["auxiliary_cap"] = None
        if variant.cheap and self.layers:
            # With fewer layers to move, and new heads above them, the paper's rate would leave the model half trained.
            changes |= {"learning_rate": self.study.settings.ablation_learning_rate, "head_learning_rate": 1e-3}
            changes["trained_layers"] = None  # the folds share their frozen states instead
        return self.study.with_defaults(variant.settings).model_copy(update=changes)

    def result(self, name: str, variant: Variant, seed: int) -> OutOfFold:
        run = Run(name, (variant.tasks, variant.primed_on)).without(self.study.settings.leave_out)
        variant = replace(variant, tasks=run.models[0], primed_on=run.models[1])
        if not (stored := self.study.store.find(self._step(name, variant, run.corpora, seed))):
            self.study.require(run.corpora)
            from helpers.tools.recording import validate_and_record

            start, validation = self._cross_validation(variant)  # this fetches the encoder's revision
            experiment = replace(start, settings=self.settings_of(variant), seed=seed, title=f"{name}, seed {seed}")
            compute = partial(validate_and_record, validation, experiment, variant.tasks)
            stored = self.study.store.make(self._step(name, variant, run.corpora, seed), compute)
        return OutOfFold(stored.folder, stored.computed_now)

    def comments(self) -> pd.DataFrame:
        return self.study.datasets.comments("train")

    def _step(self, name: str, variant: Variant, corpora: list[str], seed: int) -> Step:
        study, encoder = self.study, variant.encoder or self.study.encoder
        recipe = {
            "profile": study.profile.name,
            "encoder": encoder,
            "variant": name,
            "seed": seed,
            "tasks": [task.name for task in variant.tasks],
            "layers": self.layers if variant.cheap else None,
            "settings": changed_settings(self.settings_of(variant)),
            "training_version": TRAINING_VERSION,
        }
        if variant.primed_on:
            recipe |= {"primed_on": [task.name for task in variant.primed_on], "priming": PRIMING}
        if variant.prepare:
            recipe["prepare"] = digest(inspect.getsource(variant.prepare).strip())
        hashes = study.hashes([corpus for corpus in corpora if corpus != "detoxis"])
        if not study.replays and study.datasets.has("detoxis"):
            hashes["detoxis"] = self._data_hash
        return Step(f"folds/{name}/seed{seed}", recipe, with_revision(hashes, corpora, study.revision(encoder)))

    @cached_property
    def _data_hash(self) -> str:
        return hash_tables([self.study.datasets.comments("train")])

    def _cross_validation(self, variant: Variant) -> tuple[Experiment, CrossValidation]:
        """Variants in a row that start from the same encoder and texts share their frozen states."""
        from helpers.experiment import Experiment
        from helpers.folds import CrossValidation
        from helpers.priming import PRIMED, prime

        study, settings = self.study, self.settings_of(variant)
        start = (variant.encoder, variant.primed_on, variant.prepare, variant.cheap, settings.max_length)
        if self._latest is None or self._latest[0] != start:
            self._latest = None  # frees the old states before the new ones are made
            pretrained = study.pretrained(variant.encoder or study.encoder)
            experiment = Experiment(study.datasets, pretrained, settings, seed=0)
            experiment = prime(experiment, variant.primed_on, study.out / PRIMED)
            comments = variant.prepare(self.comments().copy()) if variant.prepare else self.comments()
            layers = self.layers if variant.cheap else None
            self._latest = (start, experiment, CrossValidation(comments, experiment, layers))
        return self._latest[1:]
