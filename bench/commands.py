#!/usr/bin/env python3
"""Times each command as a whole process, with default options, on generated inputs of three sizes."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import dump_svmlight_file

import harness as h

SIZES = (500, 50_000, 500_000)

# The order matters: later commands load the models that earlier ones save.
COMMANDS = {
    "train on a table of 12 numbers and 4 categories": "train table.csv -o table.json",
    "the same with `--stream`": "train table.csv --stream",
    "the same with `--calibrate`": "train table.csv --calibrate -o table.json",
    "`tune`, five folds": "tune table.csv",
    "`evaluate`": "evaluate table.json table.csv",
    "`predict --probabilities --keep`": "predict table.json table.csv --probabilities --keep id -o answers.txt",
    "train on sentences of 15 words, 8 classes": "train text.csv -o text.json",
    "`predict` on them": "predict text.json text.csv",
    "train on `.npy` of 128 floats, 20 classes": "train x.npy --labels y.npy -o array.json",
    "`predict --scores` on it": "predict array.json x.npy --scores",
    "train on LIBSVM, with four times as many columns as rows": "train wide.svm -o wide.json",
    "load that model, and `inspect` it": "inspect wide.json",
    "`export` it": "export wide.json -o wide.onnx",
}


def write_inputs(folder: Path, rows: int) -> None:
    rng = np.random.default_rng(rows)
    numbers = rng.lognormal(3, 1, (rows, 12)).round(2)
    table = pd.DataFrame(numbers).add_prefix("amount").mask(rng.random(numbers.shape) < 0.01)
    for count in (2, 5, 20, 200):
        table[f"kind{count}"] = np.char.add("kind ", rng.integers(0, count, rows).astype(str))
    table["label"] = np.where(h.noisy_labels(np.log(numbers), 2, rng), "yes", "no")
    table.to_csv(folder / "table.csv", index_label="id")

    topics = rng.integers(0, 8, rows)
    ranks = (50_000 ** rng.random((rows, 15))).astype(int) + 100 * topics[:, None] * (rng.random((rows, 15)) < 0.2)
    sentences = [" ".join(f"w{rank:x}" for rank in row) for row in ranks.tolist()]
    pd.DataFrame({"text": sentences, "label": topics}).to_csv(folder / "text.csv", index=False)

    x = rng.standard_normal((rows, 128), np.float32)
    np.save(folder / "x.npy", x)
    np.save(folder / "y.npy", h.noisy_labels(x, 20, rng))

    wide = h.zipf_rows(rows, 4 * rows, 30, rng).sign()
    wide.indices, wide.indptr = wide.indices.astype(np.int32), wide.indptr.astype(np.int32)
    dump_svmlight_file(wide, h.noisy_labels(wide, 2, rng), str(folder / "wide.svm"))


def main() -> None:
    arguments = h.start(__doc__)
    runs: dict[str, list[h.Process]] = {name: [] for name in COMMANDS}
    for rows in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            write_inputs(Path(scratch), rows)
            for name, command in COMMANDS.items():
                words = [Path(scratch, word) if "." in word else word for word in command.split()]
                runs[name].append(h.process(h.jar(*words)))
    cells = [
        [
            name,
            *(f"{h.duration(run.seconds)}, {run.mebibytes:.0f} MiB" for run in each),
            f"{each[-1].seconds / each[-2].seconds:.1f}×, {each[-1].mebibytes / each[-2].mebibytes:.1f}×",
        ]
        for name, each in runs.items()
        if h.picks(arguments, name)
    ]
    intro = "Whole processes with default options, by `bench/commands.py`: time and peak resident memory."
    headings = ["command", *(f"{rows:,} rows" for rows in SIZES), "cost of ten times the rows"]
    h.report(arguments, "commands.md", [intro, "", *h.table(headings, cells)])


if __name__ == "__main__":
    main()
