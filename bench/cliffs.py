#!/usr/bin/env python3
"""Finds data shapes and vector widths for which `auto` picks a slow layout or backend, or scikit-learn is faster."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

import harness as h

ROUNDS = int(os.environ.get("ROUNDS", "2"))
EPOCHS = 10
OPTIONS = ["scale=none", "rule=classic", f"epochs={EPOCHS}"]
MOST_DENSE_CELLS = 200_000_000


@dataclass
class Case:
    make: Callable[[Generator], Any]
    classes: int = 2
    flags: tuple[str, ...] = ()


def normal(rows: int, columns: int, rng: Generator) -> np.ndarray:
    return rng.standard_normal((rows, columns), np.float32)


def thinned(rows: int, columns: int, density: float, whole: bool, rng: Generator) -> Any:
    x = sparse.random_array((rows, columns), density=density, format="csr", dtype=np.float32, rng=rng)
    x.data = np.ceil(x.data * 255) if whole else x.data - np.float32(0.5)
    return sparse.csr_matrix(x)


def wild(rng: Generator) -> np.ndarray:
    sizes = (10 ** rng.uniform(-6, 6, 100)).astype(np.float32)
    skewed: np.ndarray = np.exp(2 * normal(50_000, 100, rng)) * sizes
    return skewed


def tied(rng: Generator) -> np.ndarray:
    return rng.integers(-1, 2, (50_000, 30)).astype(np.float32)


def cases() -> dict[str, Case]:
    found = {}
    for columns in (2, 7, 30, 100, 785, 10_000):
        rows = min(100_000, 30_000_000 // columns)
        found[f"{rows:,} × {columns:,}"] = Case(partial(normal, rows, columns))
    for rows in (100, 500_000, 5_000_000):
        found[f"{rows:,} × 30"] = Case(partial(normal, rows, 30))
    for classes in (3, 10, 26, 1000):
        found[f"10,000 × 100, {classes:,} classes"] = Case(partial(normal, 10_000, 100), classes)
    found["50,000 × 16, 26 classes"] = Case(partial(normal, 50_000, 16), 26)
    for density, columns in ((0.0001, 200_000), (0.01, 2000), (0.1, 1000), (0.18, 1000), (0.3, 1000)):
        found[f"20,000 × {columns:,}, {density:.2%} non-zero"] = Case(partial(thinned, 20_000, columns, density, False))
    for density in (0.02, 0.1, 1):
        found[f"20,000 × 1,000 bytes, {density:.0%} non-zero"] = Case(partial(thinned, 20_000, 1000, density, True))
    found["20,000 × 1,000, 10% non-zero, 10 classes"] = Case(partial(thinned, 20_000, 1000, 0.1, False), 10)
    found["50,000 × 100, skewed columns of sizes 1e-6 to 1e6"] = Case(wild)
    found["50,000 × 30 of -1, 0 and 1: many ties"] = Case(tied)
    for flag in ("-XX:UseAVX=2", "-XX:MaxVectorSize=16"):
        found[f"20,000 × 785, `{flag}`"] = Case(partial(normal, 20_000, 785), 2, (flag,))
        found[f"20,000 × 1,000 bytes, 10 classes, `{flag}`"] = Case(
            partial(thinned, 20_000, 1000, 0.3, True), 10, (flag,)
        )
    return found


def measure(case: Case, folder: Path) -> list[str]:
    rng = np.random.default_rng(3)
    x = case.make(rng)
    y = h.noisy_labels(x, case.classes, rng)
    fits_dense = x.shape[0] * x.shape[1] <= MOST_DENSE_CELLS
    forms = [x, x.toarray()] if sparse.issparse(x) and fits_dense else [x]
    values = x.data if sparse.issparse(x) else x
    layouts = ["sparse", *(["floats"] if fits_dense else [])]
    layouts += ["bytes"] if np.array_equal(values, np.clip(np.rint(values), 0, 255)) else []

    # Pass the rows as a dense array if over a quarter of the values are non-zero, as a typical caller would.
    h.save(folder, forms[-1] if len(values) > x.shape[0] * x.shape[1] / 4 else x, y)
    run = partial(h.ours, folder, folder, "epoch", *OPTIONS, flags=case.flags)

    def fit(form: Any, epochs: int) -> None:
        h.perceptron(epochs, True, case.classes).fit(form, y)

    # Alternate between the libraries, so that a temporary slowdown of the machine affects both.
    autos, rivals, peers = [], [], []
    for _ in range(ROUNDS):
        autos.append(h.ours(folder, folder, "fit", *OPTIONS, flags=case.flags))
        chosen = autos[0]["path"].split(", ")[1].removesuffix(" layout")
        # The layout that `auto` chose was timed above. Time the other layouts and the scalar backend.
        rivals += [(run(f"layout={name}", "backend=vector")["seconds"], name) for name in layouts if name != chosen]
        rivals.append((run("backend=scalar")["seconds"], "scalar"))
        peers += [h.per_epoch(partial(fit, form), EPOCHS) for form in forms]
    seconds, (rival_seconds, rival) = min(auto["seconds"] for auto in autos), min(rivals)
    return [
        chosen,
        h.duration(seconds),
        f"{seconds / rival_seconds:.2f} ({rival})",
        f"{min(epoch for epoch, _ in peers) / seconds:.1f}×",
        f"{min(whole for _, whole in peers) / min(auto['fit'] for auto in autos):.1f}×",
    ]


def main() -> None:
    arguments = h.start(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        rows = [[name, *measure(case, Path(scratch))] for name, case in cases().items() if h.picks(arguments, name)]
    intro = (
        "Shuffled epochs of the classic rule on generated data, by `bench/cliffs.py`. The last two columns say how many"
        " times faster than scikit-learn an epoch is, and a whole ten-epoch fit that starts from plain arrays."
        f" Rounds: {ROUNDS}."
    )
    headings = ["data", "auto picks", "epoch", "auto ÷ best other choice", "epoch ratio", "fit ratio"]
    h.report(arguments, "cliffs.md", [intro, "", *h.table(headings, rows)])


if __name__ == "__main__":
    main()
