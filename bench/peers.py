#!/usr/bin/env python3
"""Runs scikit-learn, mlpack and this library on the same work, and prints the ratios and each side's accuracy.

If OTHER_JAVA_HOME names a second JDK, our side runs on that too.
"""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest import mock

import mlpack
import numpy as np
import sklearn
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, make_blobs

import harness as h

ROUNDS = 3
OTHER_JDK = os.environ.get("OTHER_JAVA_HOME")
CLASSIC = ["scale=255", "rule=classic", "rate=0.0001", "epochs=30"]
CLASSIC_FLAGS = ["--positive=5,6,7,8,9", "--no-shuffle", *("--" + option for option in CLASSIC)]
UNSCALED = ["scale=none", "rule=classic", "epochs=10", "shuffle=false"]
SCRIPT = [sys.executable, str(Path(__file__).with_name("sklearn_process.py"))]


@dataclass
class Side:
    name: str
    seconds: float
    accuracy: float | None = None
    mebibytes: float | None = None


@dataclass
class Work:
    """How to time each side once; a limit is no peer, but what the machine allows."""

    ours: Callable[[], Side]
    peers: Callable[[], list[Side]]
    limits: Callable[[], list[Side]] = list


@dataclass
class Row:
    ours: Side
    peers: list[Side]
    limits: list[Side]
    other_jdk: Side | None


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

    def timed(self, task: str, y: np.ndarray, test_y: np.ndarray, *options: str) -> Callable[[], Side]:
        train = h.save(self.scratch / "train", self.pixels, y)
        return partial(warm, train, h.save(self.scratch / "test", self.test_pixels, test_y), task, *options)

    def classic(self, shuffle: bool) -> Work:
        y, test_y = (self.digits >= 5).astype(int), (self.test_digits >= 5).astype(int)

        def peers() -> list[Side]:
            sides = sklearn_epochs(self.x, y, (self.test_x, test_y), shuffle, 30)
            return sides if shuffle else [*sides, mlpack_epochs(self.x, y, (self.test_x, test_y), 30)]

        return Work(self.timed("epoch", y, test_y, *CLASSIC, f"shuffle={shuffle}", "threads=1"), peers)

    def ten_classes(self) -> Work:
        x, y, test = self.x, self.digits, (self.test_x, self.test_digits)
        return Work(
            self.timed("epoch", y, self.test_digits),
            lambda: [*sklearn_epochs(x, y, test, True, 10), mlpack_epochs(x, y, test, 10)],
        )

    def synthetic(self, x: Any) -> Work:
        y = h.noisy_labels(x, 2, np.random.default_rng(2))
        folder = h.save(self.scratch / "train", x, y)
        ours, peers = (
            partial(warm, folder, folder, "epoch", *UNSCALED),
            partial(sklearn_epochs, x, y, (x, y), False, 10),
        )
        if sparse.issparse(x):
            return Work(ours, peers)

        def limits() -> list[Side]:
            read = h.ours(folder, folder, "read")
            return [Side("merely reading every word", read["seconds"]), Side("one word a cache line", read["lines"])]

        return Work(ours, lambda: [*peers(), mlpack_epochs(x, y, (x, y), 10)], limits)

    def predict(self) -> Work:
        model = h.perceptron(10, True, 10).fit(self.x, self.digits)
        accuracy = model.score(self.test_x, self.test_digits)
        forms = {"scikit-learn dense": self.x, "scikit-learn CSR": sparse.csr_matrix(self.x)}
        return Work(
            self.timed("predict", self.digits, self.test_digits),
            lambda: [Side(name, h.best(partial(model.predict, x)), accuracy) for name, x in forms.items()],
        )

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

    def cold(self, kind: str) -> Work:
        train, test = self.files(kind)
        return Work(
            partial(cold_jar, "test", train, "--test", test, *CLASSIC_FLAGS), partial(script, kind, train, test)
        )

    def decimals(self) -> Work:
        rng = np.random.default_rng(5)
        x, path = rng.standard_normal((400_000, 30), np.float32), str(self.scratch / "decimals.csv")
        np.savetxt(path, np.column_stack([h.noisy_labels(x, 2, rng), x]), fmt=["%d"] + ["%.5f"] * 30, delimiter=",")
        return Work(partial(cold_jar, "train", path), partial(script, "decimals", path, path))

    def small(self) -> Work:
        points, classes = make_blobs(150, 4, centers=3, cluster_std=4, random_state=0)
        path = self.scratch / "small.csv"
        lines = (",".join(f"{value:.1f}" for value in p) + f",kind{c}\n" for p, c in zip(points, classes, strict=True))
        path.write_text("".join(lines))
        return Work(partial(cold_jar, "train", path), partial(script, "small", str(path), str(path)))

    def kernel(self) -> Work:
        @cache  # it takes minutes, so once will do
        def svc() -> list[Side]:
            peer = h.process([*SCRIPT, "svc", *self.files("idx")])
            fitting, accuracy = map(float, peer.output.split())
            return [Side("scikit-learn SVC(), the fit alone", fitting, accuracy, peer.mebibytes)]

        words = ("mnist:train", "--test", "mnist:test", "--kernel", "rbf")
        return Work(partial(cold_jar, "test", *words, flags=["-Xmx1g"]), svc)


def warm(train: Path, test: Path, task: str, *options: str) -> Side:
    result = h.ours(train, test, task, *options)
    return Side("perceptron", result["seconds"], result["accuracy"])


def script(*words: str) -> list[Side]:
    peer = h.process([*SCRIPT, *words], 2)
    return [Side("scikit-learn script", peer.seconds, float(peer.output), peer.mebibytes)]


def cold_jar(part: str, *words: object, flags: list[str] | None = None) -> Side:
    run = h.process(h.jar("train", *words, flags=flags or []), 2)
    counts = json.loads(h.process(h.jar("train", *words, "--json")).output)[part]
    return Side("perceptron", run.seconds, counts["accuracy"], run.mebibytes)


def fastest(sides: Sequence[Side]) -> Side:
    """Returns the best time of one side's rounds, with the most memory."""
    best = min(sides, key=lambda side: side.seconds)
    return best if best.mebibytes is None else replace(best, mebibytes=max(side.mebibytes or 0 for side in sides))


def measure(work: Work) -> Row:
    """The sides take turns, so that a slow spell of the machine does not fall on one alone."""
    ours, others, peers, limits = [], [], [], []
    for _ in range(ROUNDS):
        ours.append(work.ours())
        if OTHER_JDK:
            with mock.patch.dict(os.environ, JAVA_HOME=OTHER_JDK):
                others.append(work.ours())
        limits.append(work.limits())
        peers.append(work.peers())
    return Row(
        fastest(ours),
        sorted(map(fastest, zip(*peers, strict=True)), key=lambda peer: peer.seconds),
        list(map(fastest, zip(*limits, strict=True))),
        fastest(others) if others else None,
    )


def describe(side: Side) -> str:
    memory = "" if side.mebibytes is None else f", {side.mebibytes:.0f} MiB"
    return h.duration(side.seconds) + ("" if side.accuracy is None else f" ({side.accuracy:.2%}{memory})")


def cells(name: str, row: Row) -> list[str]:
    others = "; ".join(f"{side.name} {describe(side)}" for side in row.peers + row.limits)
    jdk = [f"{row.other_jdk.seconds / row.ours.seconds:.2f}"] if row.other_jdk else []
    return [name, f"**{row.peers[0].seconds / row.ours.seconds:.1f}×**", describe(row.ours), others, *jdk]


def main() -> None:
    arguments = h.start(__doc__)
    rng = np.random.default_rng
    with tempfile.TemporaryDirectory() as scratch:
        c = Comparison(Path(scratch))
        works: dict[str, Callable[[], Work]] = {
            "classic experiment, warm epoch, one thread": lambda: c.classic(False),
            "the same, shuffled": lambda: c.classic(True),
            "ten-class averaged epoch, shuffled": c.ten_classes,
            "real-valued epoch, 200,000 × 500": lambda: c.synthetic(rng(1).standard_normal((200_000, 500), np.float32)),
            "sparse epoch, 200,000 × 1,000,000": lambda: c.synthetic(h.zipf_rows(200_000, 1_000_000, 66, rng(1))),
            "predict 60,000 rows, ten classes": c.predict,
            "cold process, classic experiment from IDX.gz": lambda: c.cold("idx"),
            "cold process, from CSV": lambda: c.cold("csv"),
            "cold process, from LIBSVM": lambda: c.cold("libsvm"),
            "cold process, default options, 400,000 × 30 decimal CSV": c.decimals,
            "cold process, 150-row CSV": c.small,
            "cold process, kernel MNIST": c.kernel,
        }
        rows = {name: measure(work()) for name, work in works.items() if h.picks(arguments, name)}
    intro = f"Beside scikit-learn {sklearn.__version__} and mlpack {mlpack.__version__}, by `bench/peers.py`."
    headings = ["work", "ratio", "perceptron (accuracy)", "peers, fastest first (accuracy)"]
    if OTHER_JDK:
        version = h.process([str(Path(OTHER_JDK, "bin", "java")), "--version"]).output.split()[1]
        headings.append(f"our time on JDK {version} ÷ this JDK's")
    table = h.table(headings, [cells(name, row) for name, row in rows.items()])
    folder = h.report(arguments, "peers.md", [intro, "", *table])
    if folder:
        (folder / "peers.json").write_text(json.dumps({name: asdict(row) for name, row in rows.items()}, indent=1))


if __name__ == "__main__":
    main()
