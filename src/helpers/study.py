"""A study: one profile's data, encoder and settings. It trains a run, or finds it already stored."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helpers.corpora import remedy
from helpers.datasets import Datasets
from helpers.errors import UserError
from helpers.runs import ALL_RUNS, AUXILIARY, DEFAULT_RUNS, TASKS, Run, corpora_of
from helpers.settings import Settings, as_list, parse_settings, profile_named, unknown_name
from helpers.tools import places
from helpers.tools.results import Result, write_summary
from helpers.tools.revisions import revision_of
from helpers.tools.store import Step, Store

if TYPE_CHECKING:  # replaying stored steps should not wait for torch to load
    from helpers.experiment import Experiment
    from helpers.pretrained import Pretrained

# Raise this when a change to the code makes the same recipe learn something else. A test notices such changes.
TRAINING_VERSION = 1
# These do not change what a run learns, or they show in the recipe's list of tasks.
OUTSIDE_THE_RECIPE = {"device", "checkpoint_minutes", "leave_out", "own_corpora", "calibrate"}
OUTSIDE_THE_RECIPE |= {"ablation_layers", "ablation_learning_rate", "ablation_seeds"}


class Study:
    def __init__(
        self,
        profile: str = "demo",
        data: str | Path | None = None,
        out: str | Path | None = None,
        encoder: str | Path | None = None,
        runs: str | int | list[str] | None = None,
        seeds: int | None = None,
        settings: dict[str, Any] | None = None,
    ) -> None:
        """Whatever is None takes the profile's value."""
        self.profile = profile_named(profile)
        self.encoder = _encoder_name(encoder or self.profile.encoder)
        self._encoders_by_run = {} if encoder else self.profile.encoders_by_run
        self._pretrained: dict[str, Pretrained] = {}
        self._revisions: dict[str, str | None] = {}
        self.runs = _chosen_runs(runs)
        self.seeds = _seed_numbers(self.profile.seeds if seeds is None else seeds)
        self._seeds_by_run = self.profile.seeds_by_run if seeds is None else {}
        if not isinstance(settings or {}, dict):
            raise UserError(f"settings must map names to values, as in {{'epochs': 1}}, but it is {settings!r}.")

        # The published results replay from results/, and look at no corpus unless they are given some.
        self.replays = profile == "published" and not data
        folder = _absolute(data or (places.SAMPLE if profile == "demo" else places.default_data()))
        if data and not folder.is_dir():
            raise UserError(f"The data folder {folder} does not exist. `detoxis data` says what belongs in it.")
        self.is_sample = folder == places.SAMPLE.resolve()

        chosen = parse_settings(self.profile.settings | (settings or {}))
        self.set_by_user = set(settings or {})
        own_corpora = _absolute(chosen.own_corpora) if chosen.own_corpora else None
        self.datasets = Datasets(folder, own_corpora)
        tasks = [*TASKS, *(task.name for corpus in self.datasets.own.values() for task in corpus.tasks)]
        if unknown := [name for name in chosen.task_weights if name not in tasks]:
            raise unknown_name("task", unknown[0], tasks)
        split = "test" if self.replays and chosen.split == "auto" else self.datasets.choose_split(chosen)
        self.settings = chosen.model_copy(update={"split": split})
        self.out = _absolute(out or places.default_out(profile))
        self.store = Store(places.PUBLISHED if self.replays else self.out, write_summary)

        self.arguments = {
            "profile": profile,
            "data": str(folder) if data else None,
            "out": str(self.out),
            "encoder": self.encoder if encoder else None,
            "runs": self.runs,
            "seeds": None if seeds is None else len(self.seeds),
            "settings": (settings or {}) | ({"own_corpora": str(own_corpora)} if own_corpora else {}),
        }

    @property
    def data_caption(self) -> str:
        return "The model-written sample: not findings." if self.is_sample else "Data: the real corpora."

    def encoder_label(self, run: str = "") -> str:
        return self.encoder_of(run).rpartition("/")[2]

    def caption_of(self, runs: Iterable[str], scored: bool = True) -> str:
        """Where these runs' scores come from, for the foot of a figure. Some may have their own encoder and seeds.

        Without `scored`, it leaves the figure to say which texts it is about.
        """
        encoders = {run: self.encoder_label(run) for run in runs}
        seeds = {run: ", ".join(map(str, self.seeds_of(run))) for run in encoders}
        origin = f"Encoder: {_by_run(encoders)}. Seeds: {_by_run(seeds)}."
        reads_others = self.datasets.own or any(len(ALL_RUNS[run].corpora) > 1 for run in encoders)
        split = [f"Scored on {self.settings.split}."] if scored else []
        return " ".join([self.data_caption, *split, origin, *(self._limits(encoders) if reads_others else [])])

    def encoder_of(self, run: str) -> str:
        return self._encoders_by_run.get(run, self.encoder)

    def seeds_of(self, run: str) -> list[int]:
        return _seed_numbers(self._seeds_by_run.get(run, len(self.seeds)))

    def jobs(self, runs: Iterable[str] | None = None) -> list[tuple[str, int]]:
        """Every run with each of its seeds. One seed of them all comes first, so an unfinished study is of use."""
        return sorted(((run, seed) for run in runs or self.runs for seed in self.seeds_of(run)), key=lambda job: job[1])

    def describe(self) -> str:
        seeds = _by_run({run: str(len(self.seeds_of(run))) for run in self.runs})
        lines = [f"Profile {self.profile.name}, encoder {self.encoder}, seeds: {seeds}.", self.data_caption]
        if self.settings.split == "validation":
            reason = "" if self.datasets.has_test_labels() else "There are no test labels. "
            lines.append(f"{reason}Scores are on held-out training articles, so they do not compare with the paper's.")
        return "\n".join(lines + self._limits(self.runs))

    def _limits(self, runs: Iterable[str]) -> list[str]:
        cap, left_out = self.settings.auxiliary_cap, self.settings.leave_out
        but = "".join(f", except in run {run}" for run in runs if not self.settings_of(run).auxiliary_cap)
        limits = [f"At most {cap:,} texts per auxiliary corpus and epoch{but}."] if cap else []
        limits += [f"Added: {', '.join(self.datasets.own)}."] if self.datasets.own else []
        return limits + ([f"Left out: {', '.join(left_out)}."] if left_out else [])

    def run_named(self, name: str) -> Run:
        """A run as trained here: less absent probes and corpora left out, and, but for run 1, with the user's own."""
        run, own = ALL_RUNS[name].without(self.settings.leave_out), self.datasets.own_tasks("auxiliary")
        run = replace(run, probes=tuple(probe for probe in run.probes if self.replays or self.datasets.has(probe)))
        return run if len(run.models) > 1 else replace(run, models=((*run.tasks, *own),))

    def settings_of(self, run: str) -> Settings:
        if run not in ALL_RUNS:
            return self.settings
        return self.with_defaults(ALL_RUNS[run].defaults).model_copy(update=ALL_RUNS[run].settings)

    def with_defaults(self, defaults: dict[str, Any]) -> Settings:
        """The study's settings, with these values wherever the user has set none."""
        return self.settings.model_copy(update={k: v for k, v in defaults.items() if k not in self.set_by_user})

    @property
    def auxiliary_corpora(self) -> list[str]:
        needed = {task.corpus for name in self.runs for task in self.run_named(name).tasks}
        return [corpus for corpus in AUXILIARY if corpus in needed - set(self.datasets.own)]

    def stored(self, run: str, seed: int) -> Result | None:
        found = self.store.find(self._run_step(run, seed))
        return Result(found.folder) if found else None

    def result(self, run: str, seed: int) -> Result:
        """The stored result, after training it if there is none."""
        if found := self.stored(run, seed):
            return found
        self.require(self.needs(run))
        from helpers.tools.recording import train_and_record

        experiment, plan = self.experiment(run, seed), self.run_named(run)
        stored = self.store.make(self._run_step(run, seed), partial(train_and_record, experiment, plan, run))
        return Result(stored.folder, stored.computed_now)

    def finished(self) -> dict[str, list[Result]]:
        """Whatever is stored already. It trains nothing."""
        runs = {run: [found for seed in self.seeds_of(run) if (found := self.stored(run, seed))] for run in self.runs}
        return {run: results for run, results in runs.items() if results}

    def pending(self, runs: Iterable[str] | None = None) -> list[tuple[str, int]]:
        """The runs and seeds that are still to train. It stops here, before any of them, if one lacks a corpus."""
        jobs = [job for job in self.jobs(runs) if not self.stored(*job)]
        self.require([corpus for run, _ in jobs for corpus in self.needs(run)])
        return jobs

    def needs(self, run: str) -> list[str]:
        """The corpora that a run learns from or is probed with."""
        return [*self.run_named(run).corpora, *self.run_named(run).probes]

    def pretrained(self, encoder: str) -> Pretrained:
        from helpers.pretrained import Pretrained

        if encoder not in self._pretrained:
            self._pretrained[encoder] = Pretrained(encoder)
            self._revisions.pop(encoder, None)  # it may have been fetched or updated just now
        return self._pretrained[encoder]

    def revision(self, encoder: str) -> str | None:
        if encoder not in self._revisions:
            self._revisions[encoder] = revision_of(encoder)
        return self._revisions[encoder]

    def experiment(self, run: str, seed: int) -> Experiment:
        from helpers.experiment import Experiment

        pretrained = self.pretrained(self.encoder_of(run))
        return Experiment(self.datasets, pretrained, self.settings_of(run), seed, f"Run {run}, seed {seed}")

    def require(self, corpora: list[str]) -> None:
        if corpora and self.replays:
            raise UserError(
                "This step is not among the published results, which replay only with their own runs, seeds and "
                "settings. To compute it, set `data` (--data) to the real corpora's folder, or use the profile demo."
            )
        missing = [corpus for corpus in dict.fromkeys(corpora) if not self.datasets.has(corpus)]
        lines = [f"The corpus {corpus} is missing. {remedy(self.datasets.folder, corpus)}" for corpus in missing]
        if missing and set(missing) <= set(AUXILIARY):
            left_out = ",".join([*self.settings.leave_out, *missing])
            lines.append(f"Or do without, which the results will record: --set leave_out={left_out}")
        if lines:
            raise UserError("\n".join(lines))

    def recipe(self, run: str, seed: int) -> dict[str, Any]:
        models = self.run_named(run).models
        corpora = corpora_of(self.run_named(run).tasks)
        settings = changed_settings(self.settings_of(run))
        if len(corpora) == 1:
            settings.pop("auxiliary_cap", None)
        return {
            "profile": self.profile.name,
            "encoder": self.encoder_of(run),
            "run": "+".join([run, *(corpus for corpus in corpora if corpus in self.datasets.own)]),
            "seed": seed,
            "models": [[task.name for task in tasks] for tasks in models],
            "settings": settings,
            "training_version": TRAINING_VERSION,
        }

    def _run_step(self, run: str, seed: int) -> Step:
        if self.datasets.own_tasks("target"):
            raise UserError("A study's target is DETOXIS. For a target of your own, use `detoxis train`.")
        corpora = self.needs(run)
        inputs = with_revision(self.hashes(corpora), corpora, self.revision(self.encoder_of(run)))
        return Step(f"runs/{run}/seed{seed}", self.recipe(run, seed), inputs)

    def hashes(self, corpora: list[str]) -> dict[str, str]:
        """The hash of each of these corpora that is at hand."""
        at_hand = [] if self.replays else filter(self.datasets.has, corpora)
        return {corpus: self.datasets.fingerprint(corpus, self.settings) for corpus in at_hand}


def changed_settings(settings: Settings) -> dict[str, Any]:
    """A recipe omits settings at their defaults, so that a new setting leaves the stored steps' keys as they are."""
    return settings.model_dump(mode="json", exclude_defaults=True, exclude=OUTSIDE_THE_RECIPE)


def with_revision(hashes: dict[str, str], corpora: list[str], revision: str | None) -> dict[str, str]:
    """A step's inputs. Without all its corpora it could not be redone, so the encoder's revision is then left out."""
    return hashes | ({"encoder_revision": revision} if revision and len(hashes) == len(corpora) else {})


def _by_run(values: dict[str, str]) -> str:
    """The value that all runs share, or else each value with the runs that have it."""
    groups = {value: [run for run in values if values[run] == value] for value in values.values()}
    if len(groups) == 1:
        return next(iter(groups))
    return "; ".join(f"{value} (run{'s' * (len(runs) > 1)} {', '.join(runs)})" for value, runs in groups.items())


def _absolute(path: str | Path) -> Path:
    return Path(path).expanduser().resolve()


def _encoder_name(encoder: str | Path) -> str:
    return str(_absolute(encoder) if _absolute(encoder).is_dir() else encoder)


def _chosen_runs(runs: object) -> list[str]:
    chosen = as_list(runs) or list(DEFAULT_RUNS)
    if unknown := [name for name in chosen if name not in ALL_RUNS]:
        raise unknown_name("run", unknown[0], ALL_RUNS)
    return [name for name in ALL_RUNS if name in chosen]


def _seed_numbers(count: object) -> list[int]:
    if not str(count).isdecimal() or int(str(count)) < 1:
        raise UserError(f"seeds is the number of seeds to train, 1 or more, but it is {count!r}.")
    return list(range(1, int(str(count)) + 1))
