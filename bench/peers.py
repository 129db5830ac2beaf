#!/usr/bin/env python3
"""Runs scikit-learn, mlpack and this library on the same work, and prints the ratios and each side's accuracy."""

import json
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import mlpack
import numpy as np
import sklearn
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, make_blobs

import harness as h

CLASSIC = ["scale=255", "rule=classic", "rate=0.0001", "epochs=30"]
CLASSIC_FLAGS = ["--positive=5,6,7,8,9", "--no-shuffle", *("--" + option for option in CLASSIC)]
UNSCALED = ["scale=none", "rule=classic", "epochs=10", "shuffle=false"]
SCRIPT = [sys.executable, str(Path(__file__).with_name("sklearn_process.py"))]


@dataclass
class Side:
    name: str
    seconds: float
    accuracy: float
    mebibytes: float | None = None


@dataclass
class Row:
    ours: Side
    peers: list[Side]
    notes: list[str] = field(default_factory=list)


def sklearn_epochs(x: Any, y: np.ndarray, test: tuple[Any, np.ndarray], shuffle: bool, epochs: int) -> list[Side]:
    forms = {"CSR": x} if sparse.issparse(x) else {"dense": x}
    if not sparse.issparse(x) and np.mean(x[:1000] == 0) > 0.5:
        forms["CSR"] = sparse.csr_matrix(x)
    sides = []
    for name, form in forms.items():

        def fit(count: int, rows: Any = form) -> Any:
            return h.perceptron(count, shuffle, int(y.max()) + 1).fit(rows, y)

        sides.append(Side(f"scikit-learn {name}", h.per_epoch(fit, epochs)[0], fit(epochs).score(*test)))
    return sides


def mlpack_epochs(x: np.ndarray, y: np.ndarray, test: tuple[Any, np.ndarray], epochs: int) -> Side:
    """mlpack has no shuffling, so it always has the easier task of reading in order."""
    wide = x.astype(np.float64)

    def fit(count: int) -> Any:
        return mlpack.perceptron(training=wide, labels=y.astype(np.intp), max_iterations=count)["output_model"]

    predicted = mlpack.perceptron(input_model=fit(epochs), test=test[0].astype(np.float64))["predictions"]
    return Side("mlpack", h.per_epoch(fit, epochs)[0], float(np.mean(predicted == test[1])))


class Comparison:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.pixels, self.digits = h.mnist("train")
        self.test_pixels, self.test_digits = h.mnist("t10k")
        self.x, self.test_x = self.pixels / np.float32(255), self.test_pixels / np.float32(255)

    def timed(self, task: str, y: np.ndarray, test_y: np.ndarray, *options: str) -> Side:
        train = h.save(self.scratch / "train", self.pixels, y)
        result = h.ours(train, h.save(self.scratch / "test", self.test_pixels, test_y), task, *options)
        return Side("perceptron", result["seconds"], result["accuracy"])

    def classic(self, shuffle: bool) -> Row:
        y, test_y = (self.digits >= 5).astype(int), (self.test_digits >= 5).astype(int)
        peers = sklearn_epochs(self.x, y, (self.test_x, test_y), shuffle, 30)
        if not shuffle:
            peers.append(mlpack_epochs(self.x, y, (self.test_x, test_y), 30))
        return Row(self.timed("epoch", y, test_y, *CLASSIC, f"shuffle={shuffle}", "threads=1"), peers)

    def ten_classes(self) -> Row:
        test = (self.test_x, self.test_digits)
        peers = [*sklearn_epochs(self.x, self.digits, test, True, 10), mlpack_epochs(self.x, self.digits, test, 10)]
        return Row(self.timed("epoch", self.digits, self.test_digits), peers)

    def synthetic(self, x: Any) -> Row:
        y = h.noisy_labels(x, 2, np.random.default_rng(2))
        folder = h.save(self.scratch / "train", x, y)
        peers = sklearn_epochs(x, y, (x, y), False, 10)
        result = h.ours(folder, folder, "epoch", *UNSCALED)
        row = Row(Side("perceptron", result["seconds"], result["accuracy"]), peers)
        if not sparse.issparse(x):
            row.peers.append(mlpack_epochs(x, y, (x, y), 10))
            limits = h.ours(folder, folder, "read")
            words, lines = h.duration(limits["seconds"]), h.duration(limits["lines"])
            row.notes.append(f"merely reading every word takes {words}, and one word of each cache line {lines}")
        return row

    def predict(self) -> Row:
        model = h.perceptron(10, True, 10).fit(self.x, self.digits)
        accuracy = model.score(self.test_x, self.test_digits)
        forms = {"dense": self.x, "CSR": sparse.csr_matrix(self.x)}
        peers = [Side(f"scikit-learn {name}", h.best(partial(model.predict, x)), accuracy) for name, x in forms.items()]
        return Row(self.timed("predict", self.digits, self.test_digits), peers)

    def files(self, kind: str) -> list[str]:
        if kind == "idx":
            return [str(h.MNIST / f"{split}-images-idx3-ubyte.gz") for split in ("train", "t10k")]
        paths = [str(self.scratch / f"{split}.{kind}") for split in ("train", "test")]
        for path, x, y in zip(paths, (self.pixels, self.test_pixels), (self.digits, self.test_digits), strict=True):
            if kind == "csv":
                np.savetxt(path, np.column_stack([y, x]), fmt="%d", delimiter=",")
            else:
                dump_svmlight_file(x.astype(int), y.astype(int), path, zero_based=False)
        return paths

    def cold(self, kind: str) -> Row:
        train, test = self.files(kind)
        peer = h.process([*SCRIPT, kind, train, test], 3)
        side = Side("scikit-learn script", peer.seconds, float(peer.output), peer.mebibytes)
        return Row(cold_jar("test", train, "--test", test, *CLASSIC_FLAGS), [side])

    def small(self) -> Row:
        points, classes = make_blobs(150, 4, centers=3, cluster_std=4, random_state=0)
        path = self.scratch / "small.csv"
        lines = (",".join(f"{value:.1f}" for value in p) + f",kind{c}\n" for p, c in zip(points, classes, strict=True))
        path.write_text("".join(lines))
        peer = h.process([*SCRIPT, "small", str(path), str(path)], 5)
        return Row(
            cold_jar("train", path), [Side("scikit-learn script", peer.seconds, float(peer.output), peer.mebibytes)]
        )

    def kernel(self) -> Row:
        peer = h.process([*SCRIPT, "svc", *self.files("idx")])
        fitting, accuracy = map(float, peer.output.split())
        side = cold_jar("test", "mnist:train", "--test", "mnist:test", "--kernel", "rbf", flags=["-Xmx1g"])
        return Row(side, [Side("scikit-learn SVC(), the fit alone", fitting, accuracy, peer.mebibytes)])


def cold_jar(part: str, *words: object, flags: list[str] | None = None) -> Side:
    run = h.process(h.jar("train", *words, flags=flags or []), 7)
    counts = json.loads(h.process(h.jar("train", *words, "--json")).output)[part]
    return Side("perceptron", run.seconds, counts["accuracy"], run.mebibytes)


def describe(side: Side) -> str:
    memory = "" if side.mebibytes is None else f", {side.mebibytes:.0f} MiB"
    return f"{h.duration(side.seconds)} ({side.accuracy:.2%}{memory})"


def main() -> None:
    arguments = h.start(__doc__)
    rng = np.random.default_rng
    with tempfile.TemporaryDirectory() as scratch:
        c = Comparison(Path(scratch))
        works: dict[str, Callable[[], Row]] = {
            "classic experiment, warm epoch, one thread": lambda: c.classic(False),
            "the same, shuffled": lambda: c.classic(True),
            "ten-class averaged epoch, shuffled": c.ten_classes,
            "real-valued epoch, 200,000 × 500": lambda: c.synthetic(rng(1).standard_normal((200_000, 500), np.float32)),
            "sparse epoch, 200,000 × 1,000,000": lambda: c.synthetic(h.zipf_rows(200_000, 1_000_000, 66, rng(1))),
            "predict 60,000 rows, ten classes": c.predict,
            "cold process, classic experiment from IDX.gz": lambda: c.cold("idx"),
            "cold process, from CSV": lambda: c.cold("csv"),
            "cold process, from LIBSVM": lambda: c.cold("libsvm"),
            "cold process, 150-row CSV": c.small,
            "cold process, kernel MNIST": c.kernel,
        }
        rows = {name: work() for name, work in works.items() if h.picks(arguments, name)}
    cells = []
    for name, row in rows.items():
        ratio = min(peer.seconds for peer in row.peers) / row.ours.seconds
        others = [f"{peer.name} {describe(peer)}" for peer in sorted(row.peers, key=lambda peer: peer.seconds)]
        cells.append([name, f"**{ratio:.1f}×**", describe(row.ours), "; ".join(others + row.notes)])
    intro = f"Beside scikit-learn {sklearn.__version__} and mlpack {mlpack.__version__}, by `bench/peers.py`."
    headings = ["work", "ratio", "perceptron (accuracy)", "peers, fastest first (accuracy)"]
    folder = h.report(arguments, "peers.md", [intro, "", *h.table(headings, cells)])
    if folder:
        (folder / "peers.json").write_text(json.dumps({name: asdict(row) for name, row in rows.items()}, indent=1))


if __name__ == "__main__":
    main()
