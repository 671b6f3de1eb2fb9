"""Time what users wait for besides training, at the corpora's own size and at ten times that.

python benchmarks/waiting.py --data data/raw
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from helpers import bootstrap
from helpers.corpora import has_corpus, read_auxiliary, read_detoxis, read_detoxis_file
from helpers.preprocessing import clean_comment, clean_social
from helpers.pretrained import Pretrained
from helpers.runs import AUXILIARY
from helpers.settings import XLM_R
from helpers.tools.places import SAMPLE


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def enlarged(comments: pd.DataFrame, times: int) -> pd.DataFrame:
    """Each copy gets ids of its own."""
    copies = [
        comments.assign(**{name: comments[name] + f"x{copy}" for name in ("comment_id", "thread_id")})
        for copy in range(times)
    ]
    return pd.concat(copies, ignore_index=True)


def stages(data: Path, times: int, pretrained: Pretrained, scratch: Path) -> dict[str, float]:
    train, gold = (enlarged(read_detoxis(data, part), times) for part in ("train", "gold"))
    train.drop(columns="article").to_csv(scratch / "train.csv", index=False)
    tweets = [text for name in AUXILIARY if has_corpus(data, name) for text in read_auxiliary(data, name)["text"]]
    answers = np.random.default_rng(0).integers(4, size=(2, 5, len(gold)))
    return {
        "Reading the training comments": seconds(lambda: read_detoxis_file(scratch / "train.csv", labelled=True)),
        "Cleaning them": seconds(lambda: train["comment"].map(clean_comment)),
        "Cleaning the tweets": seconds(lambda: list(map(clean_social, tweets * times))),
        "Tokenising both": seconds(lambda: pretrained.tokenize([*train["comment"], *tweets * times], 256)),
        "A paired bootstrap, 5 seeds, 2,000 resamples": seconds(
            lambda: bootstrap.difference("cem", gold["toxicity_level"], answers[0], answers[1], gold["thread_id"])
        ),
    }


def command(*arguments: str) -> float:
    detoxis = Path(sys.executable).with_name("detoxis")
    return seconds(lambda: subprocess.run([detoxis, *arguments], check=True, capture_output=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SAMPLE, help="the data folder (default: the sample)")
    data, pretrained = parser.parse_args().data, Pretrained(XLM_R)
    pretrained.tokenize(["hola"], 256)

    print("| Stage | Seconds | At ten times the size |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        usual, large = (stages(data, times, pretrained, Path(scratch)) for times in (1, 10))
        for stage in usual:
            print(f"| {stage} | {usual[stage]:.2f} | {large[stage]:.2f} |")
        print(f"| `detoxis --help` | {command('--help'):.2f} | |")
        print(f"| `detoxis data`, which reads every corpus | {command('data', '--data', str(data)):.2f} | |")
        print(f"| Replaying the ten notebooks | {command('study', '--profile', 'published', '--out', scratch):.2f} | |")


if __name__ == "__main__":
    main()
