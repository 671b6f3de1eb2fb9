"""A saved model: a folder that needs no network, and holds no pickle."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

from helpers.errors import UserError
from helpers.hardware import pick_hardware
from helpers.layouts import encoder_from, stock_weights
from helpers.model import MultiTaskModel
from helpers.predictor.calibration import Calibration
from helpers.predictor.scoring import Predictor
from helpers.runs import Task
from helpers.settings import Settings, parse_settings
from helpers.tools.files import atomically

if TYPE_CHECKING:
    from helpers.pretrained import Pretrained

FORMAT = 1
DESCRIPTION = "detoxis.json"
INT8 = "int8.safetensors"


def prefers_int8(settings: Settings) -> bool:
    return settings.precision == "auto" and pick_hardware(settings).device.type == "cpu"


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists, and nothing is overwritten. Choose another name, or remove it.")


def save_model(
    folder: Path,
    predictor: Predictor,
    int8: dict[str, Tensor],
    pretrained: Pretrained,
    record: dict[str, Any],
    card: str,
) -> None:
    """The encoder and tokenizer are stored as transformers stores them, so `AutoModel` loads the folder too."""
    check_free(folder)
    description = {
        "format": FORMAT,
        "cleaning": predictor.cleaning,
        "max_length": predictor.max_length,
        "tasks": [asdict(task) for task in predictor.tasks],
        "threshold": predictor.threshold,
        "calibration": {name: asdict(calibration) for name, calibration in predictor.calibration.items()},
        "training": record,
    }
    heads = predictor.model.heads.state_dict()
    shown = tuple(f"{task.name}." for task in predictor.tasks)
    with atomically(folder) as draft:
        pretrained.config.save_pretrained(draft)
        pretrained.tokenizer.save_pretrained(draft)
        try:
            weights = stock_weights(predictor.model.encoder, pretrained.config.model_type)
            save_file(weights, draft / "model.safetensors", metadata={"format": "pt"})
            save_file({name: heads[name] for name in heads if name.startswith(shown)}, draft / "heads.safetensors")
            if int8:
                save_file(int8, draft / INT8)
        except SafetensorError as error:  # its name for a full disk
            raise OSError(str(error)) from None
        (draft / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n", encoding="utf-8")
        (draft / "README.md").write_text(card, encoding="utf-8")


def load_model(path: str | Path, device: str = "auto", precision: str = "auto") -> Predictor:
    folder = Path(path).expanduser()
    if not (folder / DESCRIPTION).is_file():
        raise UserError(f"{folder} is not a saved model: it has no {DESCRIPTION}. `detoxis train --save` makes one.")
    settings = parse_settings({"device": device, "precision": precision})
    hardware = pick_hardware(settings)
    try:
        description = json.loads((folder / DESCRIPTION).read_text(encoding="utf-8"))
        if description["format"] != FORMAT:
            raise UserError(
                f"{folder} has format {description['format']}, and this version reads {FORMAT}. Upgrade detoxis-mtl."
            )
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        tasks = [Task(task["name"], task["corpus"], tuple(task["labels"])) for task in description["tasks"]]
        model = MultiTaskModel(encoder_from(config, load_file(folder / "model.safetensors")), tasks)
        model.heads.load_state_dict(load_file(folder / "heads.safetensors"))
        predictor = Predictor(
            model,
            Tokenizer.from_file(str(folder / "tokenizer.json")),
            hardware,
            tasks,
            description["cleaning"],
            description["max_length"],
            {name: Calibration(**fields) for name, fields in description["calibration"].items()},
            description["threshold"],
        )
        if (folder / INT8).exists() and prefers_int8(settings):
            return predictor.in_int8(load_file(folder / INT8))
        for linear in model.encoder.linears().values():  # rounded once here, and not in every call
            linear.to(hardware.dtype)
        return predictor
    except UserError:
        raise
    except Exception as error:  # tokenizers raises plain Exception
        raise UserError(f"The model in {folder} is incomplete or damaged ({error}). Copy the folder again.") from None
