"""Time `detoxis predict` and the Python call on more and more comments, each in a new process.

python benchmarks/scoring_scale.py MODEL --data data/raw
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from helpers.corpora import read_detoxis
from helpers.tools.places import SAMPLE

PYTHON_CALL = """
import sys, time, helpers, pandas
model, texts = helpers.load_model(sys.argv[1]), pandas.read_csv(sys.argv[2])["comment"]
start = time.perf_counter()
model.predict(texts)
print(time.perf_counter() - start)
"""


def measure(command: list[str | Path]) -> tuple[float, float, str]:
    """A process's seconds, its peak resident GB as Linux counts it, and what it printed."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed.")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9, process.communicate()[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a folder that `detoxis train` made")
    parser.add_argument("--data", type=Path, default=SAMPLE, help="the data folder (default: the sample)")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 1000, 50_000])
    options = parser.parse_args()
    comments, detoxis = read_detoxis(options.data, "train")["comment"], Path(sys.executable).with_name("detoxis")

    print("| Comments | Command, seconds | Its peak GB | Call, seconds | Its peak GB |\n|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        given, scored = Path(scratch, "comments.csv"), Path(scratch, "scored.csv")
        for size in options.sizes:
            comments.sample(size, replace=True, random_state=0).to_csv(given, index=False)
            seconds, memory, _ = measure([detoxis, "predict", options.model, given, "-o", scored])
            _, call_memory, call = measure([sys.executable, "-c", PYTHON_CALL, options.model, given])
            print(f"| {size:,} | {seconds:.1f} | {memory:.2f} | {float(call):.2f} | {call_memory:.2f} |", flush=True)


if __name__ == "__main__":
    main()
