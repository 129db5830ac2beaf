"""Shared code for the comparison scripts: generating data, timing this library and scikit-learn, and reporting."""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import Perceptron

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "target" / "bench"
MNIST = ROOT / "src/main/resources/dev/perceptron/cli/mnist"

# Commands are started from this small intermediate process. A child's peak memory (ru_maxrss) starts at its parent's,
# so starting them directly would count the memory of the calling script.
LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([done.returncode, seconds, peak, done.stdout, done.stderr]))
"""


@dataclass
class Process:
    seconds: float
    mebibytes: float
    output: str


def start(description: str | None) -> argparse.Namespace:
    """Parses the options common to all scripts, and builds the library and benchmarks unless --no-build is given."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("only", nargs="?", default="", help="a regex that picks rows; results/ is then left alone")
    parser.add_argument("--no-build", action="store_true", help="use the last build in target/bench")
    arguments = parser.parse_args()
    if not arguments.no_build:
        subprocess.run(["mvn", "-q", "antrun:run", "-Djmh.args=-l"], cwd=ROOT, check=True, stdout=sys.stderr)
    return arguments


def picks(arguments: argparse.Namespace, name: str) -> bool:
    return re.search(arguments.only, name) is not None


def java(*flags: str) -> list[str]:
    home = os.environ.get("JAVA_HOME")
    return [str(Path(home, "bin", "java")) if home else "java", *flags]


def jar(*words: object, flags: Sequence[str] = ()) -> list[str]:
    return [*java(*flags), "-jar", str(BUILD / "perceptron.jar"), *map(str, words)]


def run_class(name: str, *words: object, flags: Sequence[str] = ()) -> str:
    classpath = (BUILD / "classpath").read_text()
    return process(
        [*java("--add-modules=jdk.incubator.vector", *flags), "-cp", classpath, name, *map(str, words)]
    ).output


def process(command: Sequence[str], runs: int = 1) -> Process:
    """Runs a command `runs` times. Returns the shortest time, the highest peak memory and the first output."""
    results = []
    for _ in range(runs):
        launched = subprocess.run([sys.executable, "-S", "-c", LAUNCHER, *command], capture_output=True, check=True)
        code, seconds, peak, output, errors = json.loads(launched.stdout)
        if code != 0:
            raise RuntimeError(errors)
        results.append(Process(seconds, peak, output))
    return Process(min(r.seconds for r in results), max(r.mebibytes for r in results), results[0].output)


def report(arguments: argparse.Namespace, name: str, lines: Sequence[str]) -> Path | None:
    """Prints a Markdown page, and saves it in this machine's results folder unless a regex selected the rows.

    Returns the folder, or None if nothing was saved.
    """
    print("\n".join(lines))
    if arguments.only:
        return None
    folder = ROOT / run_class("dev.perceptron.gate.Machine").strip()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("\n".join(lines) + "\n")
    return folder


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    return ["| " + " | ".join(cells) + " |" for cells in [headings, ["---"] * len(headings), *rows]]


def duration(seconds: float) -> str:
    if seconds < 1e-4:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def mnist(split: str) -> tuple[np.ndarray, np.ndarray]:
    def body(name: str, header: int) -> np.ndarray:
        return np.frombuffer(gzip.decompress((MNIST / name).read_bytes()), np.uint8, offset=header)

    return body(f"{split}-images-idx3-ubyte.gz", 16).reshape(-1, 784), body(f"{split}-labels-idx1-ubyte.gz", 8)


def noisy_labels(x: Any, classes: int, rng: np.random.Generator) -> np.ndarray:
    """Returns labels from a random linear model. 5% are replaced at random, so that training never converges."""
    planes = rng.standard_normal((x.shape[1], classes), dtype=np.float32)
    scores = np.asarray(x @ planes)
    labels: np.ndarray = (scores - scores.mean(0)).argmax(1)
    noise = rng.random(len(labels)) < 0.05
    labels[noise] = rng.integers(0, classes, noise.sum())
    return labels


def zipf_rows(rows: int, columns: int, per_row: int, rng: np.random.Generator) -> Any:
    """Returns sparse rows whose columns have Zipf-like frequencies. The frequent columns are at random positions."""
    ranks = (columns ** rng.random(rows * per_row)).astype(np.int64) - 1
    values = rng.random(rows * per_row, dtype=np.float32) + np.float32(0.1)
    x = sparse.csr_matrix(
        (values, rng.permutation(columns)[ranks], np.arange(rows + 1) * per_row), shape=(rows, columns)
    )
    x.sum_duplicates()
    return x


def save(folder: Path, x: Any, labels: np.ndarray) -> Path:
    """Writes rows and labels as the raw arrays that ArrayFolder.java reads."""
    folder.mkdir(exist_ok=True)
    (folder / "width").write_text(str(x.shape[1]))
    labels.astype(np.int32).tofile(folder / "labels")
    (folder / "starts").unlink(missing_ok=True)
    if sparse.issparse(x):
        x.indptr.astype(np.int32).tofile(folder / "starts")
        x.indices.astype(np.int32).tofile(folder / "columns")
    (x.data if sparse.issparse(x) else x).astype(np.float32).tofile(folder / "values")
    return folder


def ours(train: Path, test: Path, task: str, *options: str, flags: Sequence[str] = ()) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(
        run_class("dev.perceptron.bench.Timed", train, test, task, *options, flags=flags)
    )
    return result


def best(work: Callable[[], object], budget: float = 0.6) -> float:
    times: list[float] = []
    while len(times) < 2 or (sum(times) < budget and len(times) < 200):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def per_epoch(fit: Callable[[int], object], epochs: int) -> tuple[float, float]:
    """Returns the seconds per epoch and the seconds for a whole fit.

    The time per epoch is (whole fit - one-epoch fit) / (epochs - 1), which cancels the set-up time.
    """
    whole = best(lambda: fit(epochs))
    return (whole - best(lambda: fit(1), 0.3)) / (epochs - 1), whole


def perceptron(epochs: int, shuffle: bool, classes: int = 2, rate: float = 1.0) -> Any:
    return Perceptron(max_iter=epochs, tol=None, shuffle=shuffle, eta0=rate, n_jobs=-1 if classes > 2 else None)
