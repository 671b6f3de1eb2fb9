"""Time `predict` beside transformers' pipeline and a plain int8 ONNX Runtime export, on the same saved model.

python benchmarks/scoring_speed.py MODEL --data data/raw
"""

import argparse
import logging
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.torch import load_file

import helpers
from helpers.corpora import read_detoxis
from helpers.hardware import pick_hardware
from helpers.predictor.int8 import onnxruntime  # loaded there with its telemetry off
from helpers.predictor.scoring import Predictor
from helpers.settings import Settings
from helpers.tools.places import SAMPLE

Scorer = Callable[[list[str]], np.ndarray]  # from texts to the probability that each is toxic
TRIAL_COMMENTS = 128  # on which each peer's batch size is tuned
ALONE_COMMENTS = 300


class Classifier(transformers.PreTrainedModel):
    """The saved encoder in transformers' own code, under the saved toxicity head."""

    _supports_sdpa = True

    def __init__(self, folder: Path, attention: str = "sdpa") -> None:
        super().__init__(transformers.AutoConfig.from_pretrained(folder))
        self.encoder = transformers.AutoModel.from_pretrained(folder, attn_implementation=attention)
        heads = load_file(folder / "heads.safetensors")
        self.head = torch.nn.Linear(self.config.hidden_size, 2)
        self.head.load_state_dict({part: heads[f"toxicity.{part}"] for part in ("weight", "bias")})
        self.eval()

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor, **_: Any) -> dict[str, torch.Tensor]:
        return {"logits": self.head(self.encoder(input_ids, attention_mask).last_hidden_state[:, 0]).float()}


def pipeline(folder: Path, length: int, batch_size: int, dtype: torch.dtype, attention: str = "sdpa") -> Scorer:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = Classifier(folder, attention).to(dtype)
    classify = transformers.TextClassificationPipeline(model=model, tokenizer=tokenizer, device="cpu")

    def score(texts: list[str]) -> np.ndarray:
        answers = classify(texts, batch_size=batch_size, truncation=True, max_length=length)
        return np.array([one["score"] if one["label"] == "LABEL_1" else 1 - one["score"] for one in answers])

    return sorted_by_length(score, tokenizer) if batch_size > 1 else score


def export_int8(folder: Path, scratch: Path) -> onnxruntime.InferenceSession:
    from onnxruntime.quantization import quantize_dynamic

    example = torch.full((2, 8), 5), torch.tensor([[1] * 8, [1] * 4 + [0] * 4])
    axes = {name: {0: "texts", 1: "tokens"} for name in ("input_ids", "attention_mask")}
    path = scratch / "model.onnx"
    torch.onnx.export(
        Classifier(folder, "eager"), example, path, input_names=list(axes), dynamic_axes=axes, dynamo=False
    )
    quantize_dynamic(path, scratch / "int8.onnx")
    return onnxruntime.InferenceSession(scratch / "int8.onnx")


def plain_onnx(folder: Path, session: onnxruntime.InferenceSession, length: int, batch_size: int) -> Scorer:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    def score(texts: list[str]) -> np.ndarray:
        logits = []
        for start in range(0, len(texts), batch_size):
            batch = tokenizer(texts[start : start + batch_size], padding=True, truncation=True, max_length=length)
            logits += session.run(None, {name: np.array(batch[name]) for name in ("input_ids", "attention_mask")})
        return torch.from_numpy(np.concatenate(logits)).softmax(1)[:, 1].numpy()

    return sorted_by_length(score, tokenizer)


def sorted_by_length(score: Scorer, tokenizer: Any) -> Scorer:
    def in_order(texts: list[str]) -> np.ndarray:
        order = np.argsort([len(ids) for ids in tokenizer(texts).input_ids])
        return score([texts[index] for index in order])[order.argsort()]

    return in_order


def timed(score: Scorer, texts: list[str]) -> tuple[float, np.ndarray]:
    score(texts[:16])
    start = time.perf_counter()
    probabilities = score(texts)
    return len(texts) / (time.perf_counter() - start), probabilities


def fastest(candidates: dict[str, Scorer], texts: list[str]) -> tuple[str, Scorer]:
    # Neighbours in length, from across the range, so that the trial has as little padding as the whole set will.
    by_length = sorted(texts, key=len)
    starts = np.linspace(0, 0.9 * len(texts), TRIAL_COMMENTS // 32, dtype=int)
    trial = [text for start in starts for text in by_length[start : start + 32]]
    return max(candidates.items(), key=lambda candidate: timed(candidate[1], trial)[0])


def ours(predictor: Predictor) -> Scorer:
    return lambda texts: predictor.predict(texts)["p_toxic"].to_numpy()


def calibrated(score: Scorer, predictor: Predictor) -> Scorer:
    def on_our_scale(texts: list[str]) -> np.ndarray:
        raw = score(texts)
        return predictor.calibrated("toxicity", np.stack([1 - raw, raw], axis=1))[:, 1]

    return on_our_scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a folder that `detoxis train` made")
    parser.add_argument("--data", type=Path, default=SAMPLE, help="the data folder (default: the sample)")
    parser.add_argument("--rounds", type=int, default=3, help="turns of the three fastest; the median counts")
    options = parser.parse_args()
    transformers.logging.set_verbosity(logging.CRITICAL)
    warnings.simplefilter("ignore")

    folder, fast = options.model, helpers.load_model(options.model, device="cpu")
    exact = helpers.load_model(folder, device="cpu", precision="fp32")
    texts = read_detoxis(options.data, "test")["comment"].tolist()
    # The peers are spared the cleaning, and cut long comments where ours reads on.
    cleaned, length = [exact.clean(text) for text in texts], exact.max_length
    fits = np.array([len(encoding) <= length for encoding in exact.tokenizer.encode_batch(cleaned)])

    with tempfile.TemporaryDirectory() as scratch:
        session = export_int8(folder, Path(scratch))
    native = pick_hardware(Settings(device="cpu"))
    pipelines = {
        f"pipeline, sorted, {native.dtype}, {attention}, batch {size}".replace("torch.", ""): pipeline(
            folder, length, size, native.dtype, attention
        )
        for attention in ("sdpa", "eager")
        for size in (4, 8, 32)
    }
    exports = {
        f"plain int8 ONNX, sorted, batch {size}": plain_onnx(folder, session, length, size) for size in (1, 4, 16)
    }
    default = calibrated(pipeline(folder, length, 1, torch.float32), exact)
    slow = [("ours, fp32", ours(exact), texts), ("pipeline, default", default, cleaned)]
    tuned = [fastest(pipelines, cleaned), fastest(exports, cleaned)]
    close = [("ours", ours(fast), texts), *((name, calibrated(score, exact), cleaned) for name, score in tuned)]
    rates, answers = defaultdict(list), {}
    for name, score, given in slow + close * options.rounds:
        rate, answers[name] = timed(score, given)
        rates[name].append(rate)

    print(f"{native}; torch {torch.__version__}, onnxruntime {onnxruntime.__version__}; {len(texts)} comments\n")
    print("| Contender | Comments/s | Range | Ours ÷ this | Decisions as in fp32 | Mean change | Largest change |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, each in rates.items():
        compared = fits | name.startswith("ours")
        theirs, reference = answers[name][compared], answers["ours, fp32"][compared]
        same = ((theirs >= exact.threshold) == (reference >= exact.threshold)).mean()
        rate, change = np.median(each), np.abs(theirs - reference)
        speed = f"{rate:.1f} | {min(each):.1f} to {max(each):.1f} | {np.median(rates['ours']) / rate:.2f}"
        print(f"| {name} | {speed} | {same:.1%} | {change.mean():.4f} | {change.max():.3f} |")

    alone = np.concatenate([ours(fast)([text]) for text in texts[:ALONE_COMMENTS]])
    moved = np.abs(alone - answers["ours"][:ALONE_COMMENTS]).max()
    print(f"\nScoring {len(alone)} comments one at a time moved no probability of ours by more than {moved:.4f}.")


if __name__ == "__main__":
    main()
