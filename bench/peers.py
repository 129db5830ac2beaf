#!/usr/bin/env python3
"""Runs the peers and this library on the same work, and prints the ratios and each side's accuracy.

If OTHER_JAVA_HOME names a second JDK, our side runs on that too. If TEXT_FILES names a training and a test file,
CSV with a header, a column of text and then the label, they are compared as well.
"""

import json
import os
import re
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
import onnx
import onnxruntime
import pandas as pd
import sklearn
import vowpalwabbit
from scipy import ndimage, sparse
from sklearn.datasets import dump_svmlight_file, make_blobs
from sklearn.linear_model import SGDClassifier

import harness as h

ROUNDS = 2
OTHER_JDK = os.environ.get("OTHER_JAVA_HOME")
TEXT_FILES = os.environ.get("TEXT_FILES", "").split()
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
    """How to time each side once."""

    ours: Callable[[], Side]
    peers: Callable[[], list[Side]]


@dataclass
class Row:
    start: str
    ours: Side
    peers: list[Side]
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


def onnx_session(weights: np.ndarray, bias: np.ndarray, output: str) -> Any:
    """A linear model as ONNX Runtime runs it fastest: one matrix product, and for the classes an ArgMax."""
    make, kind = onnx.helper, onnx.TensorProto
    nodes = [make.make_node("Gemm", ["x", "w", "b"], ["scores"])]
    if output == "classes":
        nodes.append(make.make_node("ArgMax", ["scores"], ["classes"], axis=1, keepdims=0))
    graph = make.make_graph(
        nodes,
        "linear",
        [make.make_tensor_value_info("x", kind.FLOAT, [None, len(weights)])],
        [make.make_tensor_value_info(output, kind.INT64 if output == "classes" else kind.FLOAT, None)],
        [onnx.numpy_helper.from_array(weights, "w"), onnx.numpy_helper.from_array(bias, "b")],
    )
    model = make.make_model(graph, opset_imports=[make.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.cpu_count()
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def denser(pixels: np.ndarray) -> np.ndarray:
    """Blurs the digits until over half of the pixels are non-zero, and adds noise to make them harder."""
    images = ndimage.gaussian_filter(pixels.reshape(-1, 28, 28).astype(np.float32), (0, 1.3, 1.3)).reshape(-1, 784)
    noise = np.random.default_rng(len(pixels)).lognormal(0, 0.7, images.shape)
    blurred: np.ndarray = np.minimum(255, np.rint(images * noise)).astype(np.uint8)
    return blurred


def sparse_rows() -> Any:
    return h.zipf_rows(200_000, 1_000_000, 66, np.random.default_rng(1))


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
        return Work(ours, lambda: [*peers(), mlpack_epochs(x, y, (x, y), 10)])

    def narrow(self, columns: int) -> Work:
        x = np.random.default_rng(1).standard_normal((100_000, columns), np.float32)
        y = h.noisy_labels(x, 2, np.random.default_rng(2))
        folder = h.save(self.scratch / "train", x, y)
        return Work(
            partial(warm, folder, folder, "epoch", *UNSCALED, "shuffle=true"),
            partial(sklearn_epochs, x, y, (x, y), True, 10),
        )

    def online(self, columns: int) -> Work:
        """scikit-learn gets batches, since a call takes it longer than 100 rows. Vowpal Wabbit reads text."""
        x = np.random.default_rng(1).standard_normal((3_000_000 // columns, columns), np.float32)
        y = h.noisy_labels(x, 2, np.random.default_rng(2))
        folder = h.save(self.scratch / "train", x, y)
        lines = [
            f"{2 * label - 1} | " + " ".join(f"{j}:{value:.4f}" for j, value in enumerate(row))
            for row, label in zip(x, y, strict=True)
        ]

        def partial_fit(batch: int) -> Any:
            model = SGDClassifier("perceptron", penalty=None, learning_rate="constant", eta0=1, average=True)
            for start in range(0, len(y), batch):
                model.partial_fit(x[start : start + batch], y[start : start + batch], classes=[0, 1])
            return model

        def wabbit() -> Any:
            learner = vowpalwabbit.Workspace(quiet=True, loss_function="hinge")
            for line in lines:
                learner.learn(line)
            return learner

        def peers() -> list[Side]:
            learned = wabbit()
            right = np.mean([(learned.predict(line) >= 0) == label for line, label in zip(lines, y, strict=True)])
            fits = {batch: partial(partial_fit, batch) for batch in (100, 1000)}
            sides = [Side(f"partial_fit by {n} rows", h.best(fit), fit().score(x, y)) for n, fit in fits.items()]
            return [*sides, Side("Vowpal Wabbit from Python", h.best(wabbit), float(right))]

        return Work(partial(warm, folder, folder, "online"), peers)

    def predict(self, task: str, classes: int) -> Work:
        """Neither side has seen the array before. The time of a product does not depend on the weights."""
        rng = np.random.default_rng(4)
        x = self.x if classes == 10 else rng.standard_normal((100_000, 384), np.float32)
        y = self.digits if classes == 10 else h.noisy_labels(x, classes, rng)
        folder = h.save(self.scratch / "train", x, y)
        weights, bias = rng.standard_normal((x.shape[1], classes), np.float32), np.ones(classes, np.float32)
        rows = [x[i : i + 1] for i in range(200)] if task == "row" else [x]

        def with_numpy() -> None:
            for part in rows:
                scores = part @ weights + bias
                if task == "predict":
                    scores.argmax(1)

        def peers() -> list[Side]:
            product = h.best(with_numpy)
            session = onnx_session(weights, bias, "classes" if task == "predict" else "scores")
            runtime = h.best(lambda: [session.run(None, {"x": part}) for part in rows])
            return [Side("ONNX Runtime", runtime / len(rows)), Side("NumPy", product / len(rows))]

        return Work(lambda: replace(warm(folder, folder, task, "epochs=1"), accuracy=None), peers)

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
        readers = [kind, "polars"] if kind == "csv" else [kind]
        return Work(
            partial(cold_jar, "test", train, "--test", test, *CLASSIC_FLAGS),
            lambda: [side for reader in readers for side in script(reader, train, test)],
        )

    def decimals(self) -> Work:
        rng = np.random.default_rng(5)
        x, path = rng.standard_normal((1_000_000, 30), np.float32), str(self.scratch / "decimals.csv")
        np.savetxt(path, np.column_stack([h.noisy_labels(x, 2, rng), x]), fmt=["%d"] + ["%.5f"] * 30, delimiter=",")
        model = str(self.scratch / "model")
        ours = self.scratch / "decimals.json"
        return Work(partial(cold_jar, "train", path, "-o", ours), partial(script, "decimals", path, model))

    def wide(self) -> Work:
        """Every side has its default options, and saves a model. Vowpal Wabbit's default is one pass."""
        x = h.zipf_rows(300_000, 1_000_000, 66, np.random.default_rng(6))
        x.data = x.data.round(4)
        svm, wabbit, model = (self.scratch / name for name in ("wide.svm", "wide.vw", "model"))
        with svm.open("w") as plain, wabbit.open("w") as barred:
            for row, label in zip(x, 2 * h.noisy_labels(x, 2, np.random.default_rng(7)) - 1, strict=True):
                entries = " ".join(f"{i + 1}:{v:.4f}" for i, v in zip(row.indices, row.data, strict=True))
                plain.write(f"{label} {entries}\n")
                barred.write(f"{label} | {entries}\n")
        commands = {
            "LIBLINEAR": ["liblinear-train", "-q", str(svm), str(model)],
            "Vowpal Wabbit": [sys.executable, "-m", "vowpalwabbit", "--quiet", "-b20", f"-d{wabbit}", f"-f{model}"],
        }
        return Work(
            partial(cold_jar, "train", svm, "-o", self.scratch / "wide.json"),
            lambda: [Side(name, h.process(command).seconds) for name, command in commands.items()],
        )

    def text(self) -> Work:
        """fastText's defaults suit far larger sets, so it gets word pairs, a high rate and many epochs."""
        paths = [self.scratch / name for name in ("train.txt", "test.txt")]
        for source, path in zip(TEXT_FILES, paths, strict=True):
            rows = pd.read_csv(source).to_numpy()
            lines = (f"__label__{label} " + " ".join(re.findall(r"\w+", text.lower())) + "\n" for text, label in rows)
            path.write_text("".join(lines))
        model = str(self.scratch / "fasttext")
        tuned = f"-wordNgrams 2 -bucket 200000 -lr 1 -epoch 50 -thread {os.cpu_count()} -verbose 0".split()

        def fasttext() -> Side:
            train = h.process(["fasttext", "supervised", "-input", str(paths[0]), "-output", model, *tuned])
            test = h.process(["fasttext", "test", model + ".bin", str(paths[1])])
            return Side("fastText", train.seconds + test.seconds, float(test.output.split()[3]), train.mebibytes)

        train, test = TEXT_FILES
        return Work(
            partial(cold_jar, "test", train, "--test", test), lambda: [*script("text", train, test), fasttext()]
        )

    def small(self) -> Work:
        points, classes = make_blobs(150, 4, centers=3, cluster_std=4, random_state=0)
        path = self.scratch / "small.csv"
        lines = (",".join(f"{value:.1f}" for value in p) + f",kind{c}\n" for p, c in zip(points, classes, strict=True))
        path.write_text("".join(lines))
        return Work(partial(cold_jar, "train", path), partial(script, "small", str(path), str(path)))

    def kernel(self, change: Callable[[np.ndarray], np.ndarray]) -> Work:
        train = h.save(self.scratch / "train", change(self.pixels), self.digits)
        test = h.save(self.scratch / "test", change(self.test_pixels), self.test_digits)

        @cache  # it takes most of a minute, so once will do
        def svc() -> list[Side]:
            seconds, accuracy = map(float, h.process([*SCRIPT, "svc", str(train), str(test)]).output.split())
            return [Side("scikit-learn-intelex SVC()", seconds, accuracy)]

        return Work(partial(warm, train, test, "once", "kernel=rbf"), svc)


def warm(train: Path, test: Path, task: str, *options: str) -> Side:
    result = h.ours(train, test, task, *options)
    return Side("perceptron", result["seconds"], result["accuracy"])


def script(*words: str) -> list[Side]:
    peer = h.process([*SCRIPT, *words], 2)
    name = {"polars": "Polars and scikit-learn", "decimals": "Polars and scikit-learn", "text": "TF-IDF and LinearSVC"}
    return [Side(name.get(words[0], "scikit-learn"), peer.seconds, float(peer.output), peer.mebibytes)]


def cold_jar(part: str, *words: object) -> Side:
    run = h.process(h.jar("train", *words), 2)
    counts = json.loads(h.process(h.jar("train", *words, "--json")).output)[part]
    return Side("perceptron", run.seconds, counts["accuracy"], run.mebibytes)


def fastest(sides: Sequence[Side]) -> Side:
    """Returns the best time of one side's rounds, with the most memory."""
    best = min(sides, key=lambda side: side.seconds)
    return best if best.mebibytes is None else replace(best, mebibytes=max(side.mebibytes or 0 for side in sides))


def measure(work: Work, start: str) -> Row:
    """The sides take turns, so that a slow spell of the machine does not fall on one alone."""
    ours, others, peers = [], [], []
    for _ in range(ROUNDS):
        ours.append(work.ours())
        if OTHER_JDK:
            with mock.patch.dict(os.environ, JAVA_HOME=OTHER_JDK):
                others.append(work.ours())
        peers.append(work.peers())
    return Row(
        start,
        fastest(ours),
        sorted(map(fastest, zip(*peers, strict=True)), key=lambda peer: peer.seconds),
        fastest(others) if others else None,
    )


def describe(side: Side) -> str:
    memory = "" if side.mebibytes is None else f", {side.mebibytes:.0f} MiB"
    return h.duration(side.seconds) + ("" if side.accuracy is None else f" ({side.accuracy:.2%}{memory})")


def cells(name: str, row: Row) -> list[str]:
    others = "; ".join(f"{side.name} {describe(side)}" for side in row.peers)
    jdk = [f"{row.other_jdk.seconds / row.ours.seconds:.2f}"] if row.other_jdk else []
    return [name, row.start, f"**{row.peers[0].seconds / row.ours.seconds:.1f}×**", describe(row.ours), others, *jdk]


def main() -> None:
    arguments = h.start(__doc__)
    rng = np.random.default_rng
    with tempfile.TemporaryDirectory() as scratch:
        c = Comparison(Path(scratch))
        groups: dict[str, dict[str, Callable[[], Work]]] = {
            "rows in each side's fastest layout": {
                "an epoch of the classic experiment, one thread": lambda: c.classic(False),
                "the same, shuffled": lambda: c.classic(True),
                "an epoch on MNIST's ten classes, default options": c.ten_classes,
                "an epoch on 200,000 × 500 floats": lambda: c.synthetic(
                    rng(1).standard_normal((200_000, 500), np.float32)
                ),
                "a shuffled epoch on 100,000 × 7": lambda: c.narrow(7),
                "a shuffled epoch on 100,000 × 30": lambda: c.narrow(30),
                "a sparse epoch on 200,000 × 1,000,000": lambda: c.synthetic(sparse_rows()),
                "the same, values all 1": lambda: c.synthetic(sparse_rows().sign()),
            },
            "plain arrays": {
                "classes of 60,000 × 784, 10 classes": lambda: c.predict("predict", 10),
                "classes of 100,000 × 384, 77 classes": lambda: c.predict("predict", 77),
                "scores of 60,000 × 784, 10 classes": lambda: c.predict("scores", 10),
                "scores of 100,000 × 384, 77 classes": lambda: c.predict("scores", 77),
                "scores of one row of 784, 10 classes": lambda: c.predict("row", 10),
                "scores of one row of 384, 77 classes": lambda: c.predict("row", 77),
                "online, row by row, 100,000 × 30": lambda: c.online(30),
                "online, row by row, 6,000 × 500": lambda: c.online(500),
                "a Gaussian kernel on MNIST, trained and tested": lambda: c.kernel(lambda pixels: pixels),
                "the same on images that are half non-zero": lambda: c.kernel(denser),
            },
            "files, in a new process": {
                "the classic experiment from IDX.gz": lambda: c.cold("idx"),
                "the classic experiment from CSV": lambda: c.cold("csv"),
                "the classic experiment from LIBSVM": lambda: c.cold("libsvm"),
                "1,000,000 × 30 decimals in CSV, to a saved model": c.decimals,
                "300,000 × 1,000,000 in LIBSVM, to a saved model": c.wide,
                "a CSV of 150 rows": c.small,
                **({"free text, trained and tested": c.text} if TEXT_FILES else {}),
            },
        }
        rows = {
            name: measure(work(), start)
            for start, works in groups.items()
            for name, work in works.items()
            if h.picks(arguments, name)
        }
    versions = ", ".join(f"{peer.__name__} {peer.__version__}" for peer in (sklearn, mlpack, onnxruntime, np))
    intro = f"Beside {versions}, by `bench/peers.py`."
    headings = ["work", "both sides start from", "ratio", "perceptron (accuracy)", "peers, fastest first (accuracy)"]
    if OTHER_JDK:
        version = h.process([str(Path(OTHER_JDK, "bin", "java")), "--version"]).output.split()[1]
        headings.append(f"our time on JDK {version} ÷ this JDK's")
    table = h.table(headings, [cells(name, row) for name, row in rows.items()])
    folder = h.report(arguments, "peers.md", [intro, "", *table])
    if folder:
        (folder / "peers.json").write_text(json.dumps({name: asdict(row) for name, row in rows.items()}, indent=1))


if __name__ == "__main__":
    main()
