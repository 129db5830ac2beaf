#!/usr/bin/env python3
"""Times ten epochs on CSV files of over 1 GB: in memory, and with --stream in a small heap."""

import io
import json
import tempfile
from pathlib import Path

import numpy as np

import harness as h

SMALL_HEAP = "-Xmx128m"


def decimals() -> bytes:
    rng = np.random.default_rng(4)
    x = rng.standard_normal((20_000, 50), np.float32)
    text = io.BytesIO()
    np.savetxt(text, np.column_stack([h.noisy_labels(x, 5, rng), x]), fmt=["%d"] + ["%.5f"] * 50, delimiter=",")
    return text.getvalue()


def pixels() -> bytes:
    x, labels = h.mnist("train")
    text = io.BytesIO()
    np.savetxt(text, np.column_stack([labels, x]), fmt="%d", delimiter=",")
    return text.getvalue()


def train(path: Path, *words: str, flags: tuple[str, ...] = ()) -> tuple[h.Process, float]:
    run = h.process(h.jar("train", path, "--label=first", "--epochs=10", "--json", *words, flags=flags))
    return run, json.loads(run.output)["train"]["accuracy"]


def rows_for(name: str, piece: bytes, path: Path) -> list[list[str]]:
    tenth = -(-100_000_000 // len(piece))
    cells = []
    for copies in (tenth, 10 * tenth):
        with path.open("wb") as file:
            for _ in range(copies):
                file.write(piece)
        memory, accuracy = train(path, flags=("-Xmx4g",))
        streamed, streamed_accuracy = train(path, "--stream", flags=(SMALL_HEAP,))
        cells.append(
            [
                f"{name}, {path.stat().st_size / 1e9:.2f} GB",
                f"{h.duration(memory.seconds)}, {memory.mebibytes:.0f} MiB, {accuracy:.2%}",
                f"{h.duration(streamed.seconds)}, {streamed.mebibytes:.0f} MiB, {streamed_accuracy:.2%}",
                f"{streamed.seconds / memory.seconds:.2f}",
            ]
        )
    return cells


def main() -> None:
    arguments = h.start(__doc__)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, make in {"50 decimal columns": decimals, "784 whole-number columns": pixels}.items():
            if h.picks(arguments, name):
                rows += rows_for(name, make(), Path(scratch, "rows.csv"))
    intro = "Whole processes, by `bench/stream.py`: time, peak resident memory and training accuracy."
    headings = ["CSV", "in memory", f"`--stream`, `{SMALL_HEAP}`", "time ratio"]
    h.report(arguments, "stream.md", [intro, "", *h.table(headings, rows)])


if __name__ == "__main__":
    main()
