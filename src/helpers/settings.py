"""Every choice that a user can change, and the profiles that bundle them."""

from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from helpers.errors import UserError
from helpers.runs import AUXILIARY

BETO = "dccuchile/bert-base-spanish-wwm-cased"
XLM_R = "FacebookAI/xlm-roberta-base"
MPNET = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"  # XLM-R base, further trained on paraphrases
MINI_LM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Settings(BaseModel):
    """Stored runs are found by the settings that differ from these defaults, so a default must never change."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    # The paper gives these.
    learning_rate: float = Field(2e-5, gt=0)
    batch_size: int = Field(16, ge=1)
    dropout: float = Field(0.01, ge=0, lt=1)
    epochs: int = Field(3, ge=1)

    # The paper leaves these open.
    max_length: int = Field(256, ge=3)
    head_learning_rate: float | None = Field(None, gt=0)
    warmup: float = Field(0.1, ge=0, lt=1)
    weight_decay: float = Field(0.01, ge=0)
    max_grad_norm: float = Field(1.0, gt=0)
    detoxis_heads: Literal["together", "separate"] = "together"
    task_weights: dict[str, Annotated[float, Field(ge=0)]] = {}
    auxiliary_cap: int | None = Field(None, ge=1)
    leave_out: tuple[str, ...] = ()

    # These go beyond the paper.
    trained_layers: int | None = Field(None, ge=1)
    threshold: float = Field(0.5, gt=0, lt=1)
    level_rule: Literal["likeliest", "closest"] = "likeliest"

    split: Literal["auto", "test", "validation"] = "auto"
    validation_articles: tuple[str, ...] = ()

    # Notebooks 10 and 11 cross-validate many variants, so they have a cheaper set-up of their own.
    ablation_layers: int | None = Field(2, ge=1)
    ablation_learning_rate: float = Field(1e-4, gt=0)
    ablation_seeds: int = Field(1, ge=1)

    own_corpora: Path | None = None
    calibrate: bool = True

    precision: Literal["auto", "fp32"] = "auto"
    device: str = "auto"
    checkpoint_minutes: float = Field(3, ge=0)

    @field_validator("leave_out", "validation_articles", mode="before")
    @classmethod
    def _as_sorted_list(cls, value: Any) -> list[str]:
        return sorted(set(as_list(value)))

    @field_validator("leave_out")
    @classmethod
    def _name_known_corpora(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := [name for name in names if name not in AUXILIARY]:
            raise ValueError(f"{unknown[0]!r} is not one of {', '.join(AUXILIARY)}")
        return names


# How an encoder is primed, whatever the settings of the training that follows. So all folds and seeds share one.
PRIMING: dict[str, Any] = {
    "epochs": 1,
    "batch_size": 32,
    "learning_rate": 4e-5,
    "head_learning_rate": 1e-3,
    "max_length": 128,
}


@dataclass(frozen=True)
class Profile:
    name: str
    encoder: str
    seeds: int
    settings: dict[str, Any] = field(default_factory=dict)
    seeds_by_run: dict[str, int] = field(default_factory=dict)  # where a run has another number
    encoders_by_run: dict[str, str] = field(default_factory=dict)


CPU = Profile("cpu", XLM_R, 3, {"auxiliary_cap": 1000, "leave_out": ["universal_joy"]}, encoders_by_run={"best": MPNET})
PROFILES = {
    # The sample gives few steps, too few for new heads to learn at the paper's rate.
    "demo": Profile("demo", MINI_LM, 1, {"learning_rate": 5e-5, "head_learning_rate": 1e-3}),
    "cpu": CPU,
    "paper": Profile("paper", BETO, 5),
    # The `cpu` profile as it was run for the results in results/.
    "published": replace(CPU, seeds_by_run={"5-whole": 1}),
}


def as_list(value: Any) -> list[str]:
    """Accept `1,5` as typed on a command line, a list, or a single value."""
    items = value if isinstance(value, list | tuple) else str("" if value is None else value).split(",")
    return [str(item).strip() for item in items if str(item).strip()]


def unknown_name(kind: str, name: str, known: Any) -> UserError:
    guess = "".join(f" Did you mean {match!r}?" for match in get_close_matches(name, list(known), n=1))
    return UserError(f"There is no {kind} {name!r}.{guess} Choose from: {', '.join(known)}.")


def profile_named(name: str) -> Profile:
    if name not in PROFILES:
        raise unknown_name("profile", str(name), PROFILES)
    return PROFILES[name]


def parse_settings(values: dict[str, Any]) -> Settings:
    try:
        return Settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            raise unknown_name("setting", name, Settings.model_fields) from None
        reason = problem["msg"].removeprefix("Value error, ")
        raise UserError(f"The setting {name} cannot be {values[name]!r}: {reason}.") from None
