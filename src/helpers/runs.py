"""The tasks, and the runs that combine them. A run is data: no other module asks which run it is training."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

NO_LABEL = -1  # in place of a class number, where a text has no label for a task


@dataclass(frozen=True)
class Task:
    """One linear head: the corpus it learns from, and its labels in the order of its outputs."""

    name: str
    corpus: str
    labels: tuple[str, ...] = ("0", "1")

    @property
    def is_yes_or_no(self) -> bool:
        return self.labels == ("0", "1")


@dataclass(frozen=True)
class Run:
    """One row of the results table. Each of its models is a tuple of tasks that share an encoder."""

    title: str
    models: tuple[tuple[Task, ...], ...]
    settings: dict[str, Any] = field(default_factory=dict)  # these overrule the study's
    defaults: dict[str, Any] = field(default_factory=dict)  # these overrule the profile's, and yield to the user's
    probes: tuple[str, ...] = ()  # sets of sentences that the finished model also scores

    @property
    def tasks(self) -> list[Task]:
        return [task for model in self.models for task in model]

    @property
    def corpora(self) -> list[str]:
        return corpora_of(self.tasks)

    def without(self, corpora: Iterable[str]) -> Run:
        left_out = set(corpora)
        models = tuple(tuple(task for task in model if task.corpus not in left_out) for model in self.models)
        return replace(self, models=models)


def corpora_of(tasks: Iterable[Task]) -> list[str]:
    return list(dict.fromkeys(task.corpus for task in tasks))


FEATURE_NAMES = (
    "argumentation",
    "constructiveness",
    "positive_stance",
    "negative_stance",
    "target_person",
    "target_group",
    "stereotype",
    "sarcasm",
    "mockery",
    "insult",
    "improper_language",
    "aggressiveness",
    "intolerance",
)

TOXICITY = Task("toxicity", "detoxis")
LEVEL = Task("toxicity_level", "detoxis", ("0", "1", "2", "3"))
DETOXIS = (TOXICITY, LEVEL, *(Task(name, "detoxis") for name in FEATURE_NAMES))

# An auxiliary corpus has one head, named after it.
OFFENCE = (Task("hateval", "hateval"), Task("haternet", "haternet"), Task("mex_a3t", "mex_a3t"))
POLARITY = (Task("intertass", "intertass", ("N", "NEU", "NONE", "P")),)
EMOTION = (
    Task("emoevent", "emoevent", ("anger", "disgust", "fear", "joy", "sadness", "surprise", "others")),
    Task("universal_joy", "universal_joy", ("anger", "anticipation", "fear", "joy", "sadness")),
)
OFFENDES = Task("offendes", "offendes", ("NO", "NOE", "OFP", "OFG"))  # not in the paper
CLOSEST = (OFFENDES, *OFFENCE[:2])  # to DETOXIS: offence and hate, mostly in the Spanish of Spain

AUXILIARY = {task.name: task for task in (*OFFENCE, *POLARITY, *EMOTION, OFFENDES)}
TASKS = {task.name: task for task in DETOXIS} | AUXILIARY
PROBES = ("hatecheck", "mentions")

RUNS = {
    "1": Run("single task", ((TOXICITY,), (LEVEL,))),
    "features": Run("the 13 features", (DETOXIS,)),
    "2": Run("features + offence", (DETOXIS + OFFENCE,)),
    "3": Run("run 2 + polarity", (DETOXIS + OFFENCE + POLARITY,)),
    "4": Run("run 2 + emotion", (DETOXIS + OFFENCE + EMOTION,)),
    "5": Run("all tasks", (DETOXIS + OFFENCE + POLARITY + EMOTION,)),
}
# Our own system: see notebook 11. It is frozen, so a changed recipe needs a new name.
BEST = Run(
    "top layers, fitted decisions",
    (DETOXIS,),
    defaults={
        "trained_layers": 6,
        "epochs": 2,
        "learning_rate": 5e-5,
        "head_learning_rate": 1e-3,
        "threshold": 0.3,
        "level_rule": "closest",
    },
    probes=PROBES,
)
DEFAULT_RUNS = RUNS | {"best": BEST}
# A study trains these only when it is asked for them by name.
OPTIONAL_RUNS = {"5-whole": Run("run 5 with no cap", RUNS["5"].models, {"auxiliary_cap": None})}
ALL_RUNS = RUNS | OPTIONAL_RUNS | DEFAULT_RUNS
