import json
import shutil

import pandas as pd
import pytest

from helpers.corpora import read_detoxis
from helpers.datasets import Datasets
from helpers.errors import UserError
from helpers.runs import FEATURE_NAMES
from helpers.settings import PROFILES, Profile, Settings
from helpers.study import Study
from helpers.submissions import evaluate, read_submission
from helpers.tools.store import digest


def summary(study):
    return pd.read_csv(study.out / "summary.csv", dtype={"run": str})


def edit_a_comment(data):
    train = pd.read_csv(data / "detoxis" / "train.csv", dtype=str)
    train.loc[0, "comment"] = "Otro texto."
    train.to_csv(data / "detoxis" / "train.csv", index=False)


@pytest.mark.parametrize("run", ["1", "5"])
def test_the_summary_holds_what_the_submission_files_score(new_study, sample, run):
    study = new_study(settings={"learning_rate": 0.01, "epochs": 3, "max_length": 40})
    study.result(run, 1)
    (row,) = summary(study).to_dict("records")
    assert " ".join(row) == "profile encoder run seed split f1 cem rbp pearson accuracy predictions"
    assert (row["profile"], row["run"], row["seed"], row["split"]) == ("demo", run, 1, "test")
    gold, folder = sample / "detoxis" / "test_gold.csv", study.out / row["predictions"]
    expected = evaluate(gold, folder / "subtask2.tsv") | {"f1": evaluate(gold, folder / "subtask1.tsv")["f1"]}
    assert {name: row[name] for name in expected} == pytest.approx(expected, nan_ok=True)


def test_a_record_holds_every_head_and_no_text(new_study, sample):
    result = new_study(settings={"leave_out": "universal_joy"}).result("5", 1)
    comments = read_detoxis(sample, "test")
    assert list(result.probabilities().index) == list(comments["comment_id"])  # even those that cleaning empties
    assert {"toxicity", "toxicity_level_3", *FEATURE_NAMES} < set(result.probabilities())
    assert len(result.record["head_scores"]) == len(result.losses().columns) == 20
    assert set(result.record["head_scores"]["sarcasm"]) == {"rows", "rate", "average_precision", "majority_macro_f1"}
    assert "macro_f1" in result.record["head_scores"]["hateval"]
    assert result.record["left_out"] == ["universal_joy"]
    assert result.record["corpora"]["detoxis"] == {"training_rows": 327, "empty_after_cleaning": 2, "notes": []}
    stored = "".join(path.read_text() for path in result.folder.rglob("*.*"))
    assert not any(comment[:20] in stored for comment in comments["comment"] if len(comment) > 20)


def test_a_stored_run_is_reused_even_without_its_corpus_and_encoder(new_study, data, tiny, tmp_path):
    encoder = shutil.copytree(tiny, tmp_path / "encoder")
    first = new_study(data=data, encoder=encoder).result("features", 1)
    shutil.rmtree(encoder)
    shutil.rmtree(data / "detoxis")
    again = new_study(data=data, encoder=encoder).result("features", 1)
    assert (first.computed_now, again.computed_now, again.folder) == (True, False, first.folder)


def test_other_data_or_weights_redo_a_run_and_keep_the_earlier_one(new_study, data, tiny, tmp_path):
    encoder = shutil.copytree(tiny, tmp_path / "encoder")
    results = [new_study(data=data, encoder=encoder).result("features", 1)]
    edit_a_comment(data)
    results.append(new_study(data=data, encoder=encoder).result("features", 1))
    (encoder / "vocab.txt").write_text((encoder / "vocab.txt").read_text().replace("tonto", "tonta"))
    results.append((study := new_study(data=data, encoder=encoder)).result("features", 1))
    assert all(result.computed_now for result in results)
    assert summary(study)["predictions"].nunique() == 3


def test_only_the_settings_that_matter_to_a_run_change_its_key(new_study):
    def changed(**settings):
        plain, other = new_study(), new_study(settings=settings)
        return [run for run in plain.runs if plain.recipe(run, 1) != other.recipe(run, 1)]

    assert changed(device="cpu", checkpoint_minutes=1, dropout=0.01, ablation_layers=4) == []
    assert changed(leave_out="emoevent") == ["4", "5"]
    assert changed(auxiliary_cap=10) == ["2", "3", "4", "5"]
    assert len(changed(dropout=0.1)) == 7


def test_run_5_whole_ignores_the_cap_and_is_trained_only_by_name(new_study):
    assert "5-whole" not in new_study().runs
    capped = new_study(runs="5-whole,5", settings={"auxiliary_cap": 5, "max_length": 8})
    whole, uncapped = capped.result("5-whole", 1), new_study(settings={"max_length": 8}).result("5", 1)
    assert whole.record["steps"] > capped.result("5", 1).record["steps"]
    pd.testing.assert_frame_equal(whole.probabilities(), uncapped.probabilities())
    assert list(summary(capped)["run"]) == ["5", "5", "5-whole"]


def test_keys_and_defaults_stay_as_stored_runs_know_them():
    """A new setting may join with the old behaviour as its default. Changing any of these orphans users' runs."""
    defaults = {"learning_rate": 2e-5, "batch_size": 16, "dropout": 0.01, "epochs": 3, "max_length": 256}
    defaults |= {"head_learning_rate": None, "warmup": 0.1, "weight_decay": 0.01, "max_grad_norm": 1.0}
    defaults |= {"detoxis_heads": "together", "task_weights": {}, "auxiliary_cap": None, "precision": "auto"}
    assert Settings().model_dump(include=set(defaults)) == defaults
    assert digest(Study("demo", settings={"epochs": 1}).recipe("5", 1)) == "bbbb4ba404"


def test_without_test_labels_it_validates_by_article_and_still_submits(new_study, data):
    (data / "detoxis" / "test_gold.csv").unlink()
    study = new_study(data=data)
    result = study.result("features", 1)
    assert "no test labels" in study.describe()
    (row,) = summary(study).itertuples()
    assert row.split == "validation"
    assert len(read_submission(study.out / row.predictions / "subtask1.tsv")) == len(read_detoxis(data, "test"))
    scored = {comment_id.split("_")[0] for comment_id in result.probabilities().index}
    assert scored and scored.isdisjoint(study.datasets.training("detoxis", study.settings)["article"])


def test_a_run_needs_only_its_own_corpora_and_no_test_file(new_study, sample, tmp_path):
    (tmp_path / "raw" / "detoxis").mkdir(parents=True)
    shutil.copy(sample / "detoxis" / "train.csv", tmp_path / "raw" / "detoxis")
    assert new_study(data=tmp_path / "raw").result("1", 1).submission.name == "validation"


def test_a_loss_that_is_not_finite_stores_nothing(new_study):
    study = new_study(settings={"learning_rate": 1e30})
    with pytest.raises(UserError, match="no longer finite"):
        study.result("features", 1)
    assert [path for path in study.out.rglob("*") if path.is_file() and path.suffix != ".lock"] == []


def test_a_newer_format_is_refused_and_left_alone(new_study):
    record = new_study().result("features", 1).folder / "record.json"
    record.write_text(json.dumps({"format": 99}))
    with pytest.raises(UserError, match="format 99"):
        new_study().result("features", 1)
    assert json.loads(record.read_text()) == {"format": 99}


def test_a_table_is_redone_when_its_code_options_or_data_change(new_study, data, capsys):
    def count(train, at_least=0):
        return train.query(f"toxicity_level >= {at_least}").groupby("article")[["toxicity"]].count()

    first = new_study(data=data).table(count, "train")
    pd.testing.assert_frame_equal(new_study(data=data).table(count, "train"), first)
    assert list(first.index[:2]) == ["1", "2"] and first["toxicity"].sum() == 329
    assert new_study(data=data).table(count, "train", at_least=3)["toxicity"].sum() == 10
    edit_a_comment(data)
    new_study(data=data).table(count, "train")

    def count(train):
        return pd.DataFrame({"rows": [len(train)]})

    assert new_study(data=data).table(count, "train")["rows"][0] == 329
    assert capsys.readouterr().out.split()[2::3] == ["computed", "reused", "computed", "computed", "computed"]


def test_a_stored_table_gives_back_the_decimals_that_went_in(new_study):
    def thresholds(train):
        return pd.DataFrame({"f1": [0.3, 0.7]}, index=[0.15, 0.35])

    assert new_study().table(thresholds, "train")["f1"].to_dict() == {0.15: 0.3, 0.35: 0.7}


def test_the_real_corpora_are_split_as_documented(corpora):
    datasets, settings = Datasets(corpora), Settings(split="validation")
    assert datasets.choose_split(Settings()) == "test"
    assert (len(datasets.scored(settings)), datasets.candidates("detoxis", settings)["article"].nunique()) == (887, 14)
    assert datasets.auxiliary("hateval")["held_out"].sum() == 500


def test_the_published_runs_were_made_from_the_corpora_as_todays_code_cleans_them(corpora):
    published, real = Study("published"), Study("published", data=corpora)
    assert published.pending() == []
    for result in sum(published.finished().values(), []):
        assert real.hashes(list(result.record["corpora"])).items() <= result.record["inputs"].items()
        scores = evaluate(corpora / "detoxis" / "test_gold.csv", result.submission / "subtask2.tsv")
        assert scores["cem"] == pytest.approx(result.scores["cem"])


def test_a_caption_says_which_runs_have_which_encoder_and_seeds(monkeypatch):
    profile = Profile("demo", "maker/big", 1, seeds_by_run={"1": 2, "best": 2}, encoders_by_run={"best": "small"})
    monkeypatch.setitem(PROFILES, "demo", profile)
    study = Study(runs="1,2,best")
    assert "Encoder: big. Seeds: 1, 2." in study.caption_of(["1"])
    assert "big (runs 1, 2); small (run best). Seeds: 1, 2 (runs 1, best); 1 (run 2)." in study.caption_of(study.runs)
    assert "seeds: 2 (runs 1, best); 1 (run 2)." in study.describe()


def test_a_caption_does_not_give_the_cap_to_the_run_that_has_none():
    study = Study(settings={"auxiliary_cap": 5})
    assert study.caption_of(["5"]).endswith("At most 5 texts per auxiliary corpus and epoch.")
    assert study.caption_of(["5", "5-whole"]).endswith("corpus and epoch, except in run 5-whole.")
