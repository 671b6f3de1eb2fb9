"""Time our training loop beside transformers' Trainer, on the same encoder, comments and hyperparameters.

python benchmarks/training_speed.py --data data/raw
"""

import argparse
import contextlib
import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from helpers.tools.places import SAMPLE

CONTENDERS: dict[str, tuple[Any, ...]] = {
    "Trainer, default": ("trainer", False),
    "Trainer, tuned, sdpa": ("trainer", True, "sdpa"),
    "Trainer, tuned, eager": ("trainer", True, "eager"),
    "ours": ("ours",),
    "limit": ("limit",),
}


def in_own_process(function: str, *arguments: Any) -> Any:
    """A new process has its own peak memory and cold caches. This one stays small, since children inherit its peak."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(call, function, *arguments).result()


def call(function: str, *arguments: Any) -> Any:
    import contenders

    with contextlib.redirect_stdout(sys.stderr):
        return getattr(contenders, function)(*arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SAMPLE, help="the data folder (default: the sample)")
    parser.add_argument("--batches", type=int, default=30, help="batches of 16 comments, 4 of which warm up")
    parser.add_argument("--encoders", nargs="+", default=["xlm-r", "beto-shape", "minilm"], help="or names, or folders")
    options = parser.parse_args()
    if options.batches <= 4:
        parser.error("--batches must be more than the 4 that warm up")

    print(in_own_process("describe"), end="\n\n")
    print("| Encoder | Contender | Tokens/s | Ours ÷ this | Peak GB |\n|---|---|--:|--:|--:|")
    for encoder in options.encoders:
        with tempfile.TemporaryDirectory() as scratch:
            work = in_own_process("prepare", encoder, options.data, 16 * options.batches, Path(scratch))
            rates = {name: in_own_process(function, work, *rest) for name, (function, *rest) in CONTENDERS.items()}
        for name, rate in rates.items():
            ratio = rates["ours"]["tokens/s"] / rate["tokens/s"]
            peak = f"{rate['peak GB']:.1f}" if "peak GB" in rate else ""
            print(f"| {encoder} | {name} | {rate['tokens/s']:,.0f} | {ratio:.2f} | {peak} |", flush=True)


if __name__ == "__main__":
    main()
