"""`detoxis train`: train one model, calibrate it on held-out texts, and save it."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tokenizers import Tokenizer

from helpers.datasets import hash_tables
from helpers.errors import UserError
from helpers.experiment import score_head
from helpers.failures import by_feature, error_rates
from helpers.hardware import pick_hardware
from helpers.metrics import score_subtasks
from helpers.predictor.calibration import agreement, fit_calibration, fit_threshold
from helpers.predictor.card import describe_int8, describe_scores, write_card
from helpers.predictor.folders import check_free, prefers_int8, save_model
from helpers.predictor.quantising import quantise
from helpers.predictor.scoring import Predictor
from helpers.runs import LEVEL, NO_LABEL, TOXICITY, Task, corpora_of
from helpers.settings import parse_settings
from helpers.study import OUTSIDE_THE_RECIPE, TRAINING_VERSION, Study
from helpers.tools.checkpoints import CheckpointFile
from helpers.tools.files import locked, remove
from helpers.tools.recording import provenance
from helpers.tools.store import digest

type Probabilities = dict[str, np.ndarray]  # by task, with a row for each text

INT8_FITTING_TEXTS = 200
INT8_TRIAL_TEXTS = 1000
INT8_AGREEMENT = 0.99


def train_model(
    folder: str | Path,
    run: str | None = None,
    seed: int = 1,
    profile: str = "demo",
    data: str | Path | None = None,
    encoder: str | Path | None = None,
    settings: dict[str, Any] | None = None,
) -> Predictor:
    """Train a run, `features` by default, and save it in `folder`. It never reads the test set."""
    folder, settings = Path(folder).expanduser().resolve(), settings or {}
    check_free(folder)
    if seed < 0:
        raise UserError(f"The seed must be 0 or more, but it is {seed}.")
    if "split" in settings:
        raise UserError("The setting split is for studies. To train on every article, set calibrate=false.")
    split = "validation" if parse_settings(settings).calibrate else "test"
    study = Study(profile, data, encoder=encoder, runs=run, settings=settings | {"split": split})
    run, tasks = _tasks(study, run)
    study.require(corpora := corpora_of(tasks))
    target = tasks[0].corpus
    hashes = {corpus: hash_tables([study.datasets.training(corpus, study.settings)]) for corpus in corpora}
    held_out = study.datasets.held_out(target, study.settings) if study.settings.calibrate else None

    experiment = study.experiment(run, seed)
    encoder, revision = experiment.pretrained.name, study.revision(experiment.pretrained.name)
    learning = experiment.settings.model_dump(mode="json", exclude=OUTSIDE_THE_RECIPE)
    key = digest([TRAINING_VERSION, encoder, revision, seed, learning, list(map(str, tasks)), hashes])
    checkpoints = folder.with_name(f".{folder.name}.checkpoints")
    with locked(checkpoints / "lock", str(folder)):
        check_free(folder)
        checkpoint = CheckpointFile(checkpoints / f"{key}.pt", study.settings.checkpoint_minutes)
        model, history = experiment.train(tasks, checkpoint)
        predictor = Predictor(
            model,
            Tokenizer.from_str(experiment.pretrained.tokenizer.backend_tokenizer.to_str()),
            pick_hardware(study.settings),
            [task for task in tasks if task.corpus == target],
            study.datasets.cleaning(target),
            experiment.settings.max_length,
            threshold=experiment.settings.threshold,
        )
        record = {"run": run, "seed": seed, "encoder": encoder, "encoder_revision": revision}
        record |= {"sample": study.is_sample and "detoxis" in hashes, "data": hashes}
        record |= provenance(experiment, tasks, run, [history])
        fits_threshold = "threshold" not in study.set_by_user
        known = study.datasets.training(target, study.settings).rename(columns={"comment": "raw"})
        checked = _some(known, INT8_TRIAL_TEXTS) if held_out is None else held_out
        raw = predictor.probabilities(checked["raw"].tolist())
        record["held_out"] = None if held_out is None else calibrate(predictor, checked, raw, fits_threshold)
        int8 = quantise(model, experiment.tokenize(_some(known, INT8_FITTING_TEXTS)))
        quick = predictor.in_int8(int8)
        record["int8"] = trial = compare_decisions(predictor, quick, checked, raw)
        if not trial["kept"]:
            int8 = {}
        scorer = quick if int8 and prefers_int8(study.settings) else predictor
        save_model(folder, predictor, int8, experiment.pretrained, record, write_card(scorer, record))
        remove(checkpoints)
    print(describe_scores(predictor, record), describe_int8(record), sep="\n")
    return scorer


def compare_decisions(exact: Predictor, quick: Predictor, rows: pd.DataFrame, raw: Probabilities) -> dict[str, Any]:
    """Some encoders bear rounding badly, so each model must show that it decides the same in int8."""
    target, texts = exact.tasks[0], _some(rows.reset_index(drop=True), INT8_TRIAL_TEXTS)["raw"]
    before = exact.calibrated(target.name, raw[target.name][texts.index])
    after = quick.probabilities(texts.tolist())[target.name]
    if target.is_yes_or_no:
        same = agreement(before[:, 1], after[:, 1], exact.threshold)
    else:
        same = float((before.argmax(1) == after.argmax(1)).mean())
    return {"texts": len(texts), "same_decisions": same, "kept": same >= INT8_AGREEMENT}


def calibrate(predictor: Predictor, rows: pd.DataFrame, raw: Probabilities, fits_threshold: bool) -> dict[str, Any]:
    """Fit the predictor's calibration and threshold on these labelled rows, and score it on them."""
    calibrated = {}
    for task in predictor.tasks:
        labels = rows[task.name].to_numpy()
        predictor.calibration[task.name] = fit_calibration(
            raw[task.name][labels != NO_LABEL], labels[labels != NO_LABEL]
        )
        calibrated[task.name] = predictor.calibrated(task.name, raw[task.name])

    target = predictor.tasks[0]
    labels, probabilities = rows[target.name].to_numpy(), calibrated[target.name]
    if target.is_yes_or_no and fits_threshold:
        predictor.threshold = fit_threshold(probabilities[labels != NO_LABEL, 1], labels[labels != NO_LABEL])
    decisions = predictor.decide(calibrated)
    scores = score_head(labels, probabilities, decisions[target.name].to_numpy(int) if target.is_yes_or_no else None)
    errors = {}
    if target == TOXICITY:
        flagged, level = (decisions[task.name].to_numpy(int) for task in (TOXICITY, LEVEL))
        official = score_subtasks(rows[LEVEL.name], flagged, level)
        scores = {"f1": official["f1"], "cem": official["cem"], "average_precision": scores.get("average_precision", 0)}
        levels = error_rates(rows, flagged, "level " + rows[LEVEL.name].astype(str))
        errors = json.loads(pd.concat([levels, by_feature(rows, flagged)]).to_json(orient="index"))
    scores.pop("rows", None)
    return {"rows": len(rows), "scores": scores, "errors": errors}


def _some(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    return rows.sample(min(len(rows), most), random_state=0)


def _tasks(study: Study, run: str | None) -> tuple[str, list[Task]]:
    """The run's name and its tasks, the target's first. A target of the user's own needs no DETOXIS run under it."""
    targets = study.datasets.own_tasks("target")
    if targets and run is None:
        return targets[0].corpus, targets + study.datasets.own_tasks("auxiliary")
    if run is not None and (len(study.runs) > 1 or len(study.run_named(study.runs[0]).models) > 1):
        raise UserError(f"--run {run} is more than one model. Choose one of best, features, 2, 3, 4 and 5.")
    name = study.runs[0] if run is not None else "features"
    return name, targets + study.run_named(name).tasks
