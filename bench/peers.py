#!/usr/bin/env python3
"""Times this library and others (the peers) on the same workloads, and prints the time ratios and accuracies.

If OTHER_JAVA_HOME names a second JDK, this library is also timed on it. If TEXT_FILES names a training and a test file,
text classification is compared too. Both must be CSV files with a header, a text column and then the label.
"""

import json
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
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
from sklearn.linear_model import Perceptron, SGDClassifier

import harness as h

ROUNDS = 2
OTHER_JDK = os.environ.get("OTHER_JAVA_HOME")
TEXT_FILES = os.environ.get("TEXT_FILES", "").split()
CLASSIC = ["scale=255", "rule=classic", "rate=0.0001", "epochs=30"]
CLASSIC_FLAGS = ["--positive=5,6,7,8,9", "--no-shuffle", *("--" + option for option in CLASSIC)]
UNSCALED = ["scale=none", "rule=classic", "epochs=10", "shuffle=false"]
DIFFERENT = "the algorithms differ"
SCRIPT = [sys.executable, str(Path(__file__).with_name("sklearn_process.py"))]


@dataclass
class Side:
    name: str
    seconds: float
    accuracy: float | None = None
    mebibytes: float | None = None


@dataclass
class Work:
    """A workload: functions that time this library and the peers once, and a note on the passes each makes."""

    ours: Callable[[], Side]
    peers: Callable[[], list[Side]]
    passes: str = ""


@dataclass
class Row:
    start: str
    passes: str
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
    """Times an mlpack epoch. mlpack cannot shuffle, so it always reads the rows in order, which is faster."""
    wide = x.astype(np.float64)

    def fit(count: int) -> Any:
        return mlpack.perceptron(training=wide, labels=y.astype(np.intp), max_iterations=count)["output_model"]

    predicted = mlpack.perceptron(input_model=fit(epochs), test=test[0].astype(np.float64))["predictions"]
    return Side("mlpack", h.per_epoch(fit, epochs)[0], float(np.mean(predicted == test[1])))


def onnx_session(weights: np.ndarray, bias: np.ndarray, output: str) -> Any:
    """Builds a linear model in ONNX Runtime's fastest form: one Gemm, followed by ArgMax or Sign for classes."""
    make, kind = onnx.helper, onnx.TensorProto
    nodes = [make.make_node("Gemm", ["x", "w", "b"], ["scores"])]
    if output == "classes" and len(bias) == 1:
        nodes.append(make.make_node("Sign", ["scores"], ["signs"]))
        nodes.append(make.make_node("Cast", ["signs"], ["classes"], to=kind.INT64))
    elif output == "classes":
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


def normal_rows(rows: int, columns: int) -> np.ndarray:
    """Returns `rows` standard normal rows for training, plus 10% more for testing."""
    return np.random.default_rng(1).standard_normal((rows + rows // 10, columns), np.float32)


def sparse_rows(rows: int) -> Any:
    """Returns `rows` sparse rows for training, plus 10% more for testing. Each has about 60 of a million columns."""
    return h.zipf_rows(rows + rows // 10, 1_000_000, 66, np.random.default_rng(1))


def split(rows: Any, classes: int = 2) -> tuple[Any, np.ndarray, tuple[Any, np.ndarray]]:
    """Labels the output of normal_rows or sparse_rows, and returns (x, y, (test_x, test_y))."""
    labels = h.noisy_labels(rows, classes, np.random.default_rng(2))
    count = len(labels) * 10 // 11
    return rows[:count], labels[:count], (rows[count:], labels[count:])


def jvm_peer(name: str, kind: str, train: Path, test: Path) -> Side:
    seconds, accuracy = h.run_class("dev.perceptron.bench.JvmPeers", kind, train, test).split()
    return Side(name, float(seconds), float(accuracy))


class Comparison:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.pixels, self.digits = h.mnist("train")
        self.test_pixels, self.test_digits = h.mnist("t10k")
        self.x, self.test_x = self.pixels / np.float32(255), self.test_pixels / np.float32(255)

    def timed(self, task: str, y: np.ndarray, test_y: np.ndarray, *options: str) -> Callable[[], Side]:
        train = h.save(self.scratch / "train", self.pixels, y)
        return partial(warm, train, h.save(self.scratch / "test", self.test_pixels, test_y), task, *options)

    def saved(self, x: Any, y: np.ndarray, test: tuple[Any, np.ndarray]) -> tuple[Path, Path]:
        return h.save(self.scratch / "train", x, y), h.save(self.scratch / "test", *test)

    def classic(self, shuffle: bool) -> Work:
        y, test_y = (self.digits >= 5).astype(int), (self.test_digits >= 5).astype(int)

        def peers() -> list[Side]:
            sides = sklearn_epochs(self.x, y, (self.test_x, test_y), shuffle, 30)
            return sides if shuffle else [*sides, mlpack_epochs(self.x, y, (self.test_x, test_y), 30)]

        return Work(self.timed("epoch", y, test_y, *CLASSIC, f"shuffle={shuffle}", "threads=1"), peers, "30 each")

    def ten_classes(self) -> Work:
        x, y, test = self.x, self.digits, (self.test_x, self.test_digits)
        return Work(
            self.timed("epoch", y, self.test_digits),
            lambda: [*sklearn_epochs(x, y, test, True, 10), mlpack_epochs(x, y, test, 10)],
            "10 each; the rules differ",
        )

    def synthetic(self, rows: Any, shuffle: bool = False) -> Work:
        x, y, test = split(rows)

        def peers() -> list[Side]:
            sides = sklearn_epochs(x, y, test, shuffle, 10)
            return sides if shuffle or sparse.issparse(x) else [*sides, mlpack_epochs(x, y, test, 10)]

        return Work(partial(warm, *self.saved(x, y, test), "epoch", *UNSCALED, f"shuffle={shuffle}"), peers, "10 each")

    def default_fit(self, x: np.ndarray, y: np.ndarray, test: tuple[Any, np.ndarray]) -> Work:
        """Times a default fit, from the plain array to the model. scikit-learn stops when its loss stops falling."""
        folders = self.saved(x, y, test)

        def fit() -> Any:
            return Perceptron(n_jobs=-1).fit(x, y)

        def peers() -> list[Side]:
            return [
                Side("scikit-learn", h.best(fit), fit().score(*test)),
                jvm_peer("Tribuo", "tribuo", *folders),
                jvm_peer("liblinear-java", "liblinear", *folders),
            ]

        return Work(partial(warm, *folders, "train"), peers, DIFFERENT)

    def online(self, columns: int) -> Work:
        """Times one pass of online learning.

        scikit-learn is given batches, because the overhead of one call exceeds the time to learn 100 rows. Vowpal
        Wabbit is given lines of text.
        """
        x, y, test = split(normal_rows(3_000_000 // columns, columns))
        lines, test_lines = (
            [
                f"{2 * label - 1} | " + " ".join(f"{j}:{value:.4f}" for j, value in enumerate(row))
                for row, label in zip(*part, strict=True)
            ]
            for part in ((x, y), test)
        )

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
            right = np.mean(np.array([learned.predict(line) >= 0 for line in test_lines]) == test[1])
            fits = {batch: partial(partial_fit, batch) for batch in (100, 1000)}
            sides = [Side(f"partial_fit by {n} rows", h.best(fit), fit().score(*test)) for n, fit in fits.items()]
            return [*sides, Side("Vowpal Wabbit from Python", h.best(wabbit), float(right))]

        return Work(partial(warm, *self.saved(x, y, test), "online"), peers, "1 each; the rules differ")

    def predict(self, task: str, classes: int) -> Work:
        """Times prediction from a plain array, with nothing cached between calls.

        The peers use random weights, since the time of a matrix product does not depend on their values.
        """
        rng = np.random.default_rng(4)
        x = self.x if classes == 10 else rng.standard_normal((100_000, 768 if classes == 2 else 384), np.float32)
        y = self.digits if classes == 10 else h.noisy_labels(x, classes, rng)
        folder = h.save(self.scratch / "train", x, y)
        planes = 1 if classes == 2 else classes
        weights, bias = rng.standard_normal((x.shape[1], planes), np.float32), np.ones(planes, np.float32)
        rows = [x[i : i + 1] for i in range(200)] if task == "row" else [x]

        def with_numpy() -> None:
            for part in rows:
                scores = part @ weights + bias
                if task == "predict":
                    scores.argmax(1) if planes > 1 else np.sign(scores)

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
            partial(cold_jar, train, "--test", test, *CLASSIC_FLAGS),
            lambda: [side for reader in readers for side in script(reader, train, test)],
            "30 each",
        )

    def decimals(self) -> Work:
        x, y, test = split(normal_rows(1_000_000, 30))
        train, held = (str(self.scratch / name) for name in ("decimals.csv", "held.csv"))
        for path, (rows, labels) in ((train, (x, y)), (held, test)):
            np.savetxt(path, np.column_stack([labels, rows]), fmt=["%d"] + ["%.5f"] * 30, delimiter=",")
        model = self.scratch / "model"

        def peers() -> list[Side]:
            run = h.process([*SCRIPT, "decimals", train, str(model)], 2)
            accuracy = pickle.loads(model.read_bytes()).score(*test)
            return [Side("Polars and scikit-learn", run.seconds, accuracy, run.mebibytes)]

        return Work(partial(saving_jar, train, held, self.scratch / "decimals.json"), peers, DIFFERENT)

    def wide(self, passes: int) -> Work:
        """Times training on a wide sparse file and saving the model. Our default is 10 passes; Vowpal Wabbit's is 1."""
        x, y, test = split(sparse_rows(300_000))
        train, held, model, answers = (self.scratch / name for name in ("wide", "held", "model", "answers"))
        for path, (rows, labels) in ((train, (x, y)), (held, test)):
            with open(f"{path}.svm", "w") as plain, open(f"{path}.vw", "w") as barred:
                for row, label in zip(rows, 2 * labels - 1, strict=True):
                    entries = " ".join(f"{i + 1}:{v:.4f}" for i, v in zip(row.indices, row.data, strict=True))
                    plain.write(f"{label} {entries}\n")
                    barred.write(f"{label} | {entries}\n")
        wabbit = [sys.executable, "-m", "vowpalwabbit", "--quiet"]
        repeats = [f"--passes={passes}", "--cache", "--kill_cache", "--holdout_off"] if passes > 1 else []

        def side(name: str, fit: list[str], predict: list[str]) -> Side:
            run = h.process(fit)
            h.process(predict)
            return Side(name, run.seconds, float(np.mean((np.loadtxt(answers) > 0) == test[1])), run.mebibytes)

        def peers() -> list[Side]:
            fit = [*wabbit, "-b20", f"-d{train}.vw", f"-f{model}", *repeats]
            sides = [side("Vowpal Wabbit", fit, [*wabbit, "-t", f"-i{model}", f"-d{held}.vw", f"-p{answers}"])]
            if passes > 1:
                fit = ["liblinear-train", "-q", f"{train}.svm", str(model)]
                sides.append(side("LIBLINEAR", fit, ["liblinear-predict", f"{held}.svm", str(model), str(answers)]))
            return sides

        options = [] if passes > 1 else ["--epochs=1"]
        ours = partial(saving_jar, f"{train}.svm", f"{held}.svm", self.scratch / "wide.json", *options)
        return Work(ours, peers, f"{passes} each; the rules differ" + ("; LIBLINEAR's vary" if passes > 1 else ""))

    def text(self) -> Work:
        """Times training and testing on TEXT_FILES.

        fastText's defaults suit much larger data sets, so it is given word pairs, a high learning rate and 50 epochs.
        """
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
            partial(cold_jar, train, "--test", test), lambda: [*script("text", train, test), fasttext()], DIFFERENT
        )

    def small(self) -> Work:
        points, classes = make_blobs(300, 4, centers=3, cluster_std=4, random_state=0)
        train, test = (self.scratch / name for name in ("small.csv", "held.csv"))
        lines = [",".join(f"{value:.1f}" for value in p) + f",kind{c}\n" for p, c in zip(points, classes, strict=True)]
        train.write_text("".join(lines[:150]))
        test.write_text("".join(lines[150:]))
        return Work(
            partial(cold_jar, train, "--test", test), partial(script, "small", str(train), str(test)), DIFFERENT
        )

    def kernel(self, change: Callable[[np.ndarray], np.ndarray], rows: int) -> Work:
        train = h.save(self.scratch / "train", change(self.pixels[:rows]), self.digits[:rows])
        test = h.save(self.scratch / "test", change(self.test_pixels), self.test_digits)

        def svc() -> list[Side]:
            seconds, accuracy = map(float, h.process([*SCRIPT, "svc", str(train), str(test)]).output.split())
            return [Side("scikit-learn-intelex SVC()", seconds, accuracy)]

        return Work(partial(warm, train, test, "once", "kernel=rbf"), svc, DIFFERENT)


def warm(train: Path, test: Path, task: str, *options: str) -> Side:
    result = h.ours(train, test, task, *options)
    return Side("perceptron", result["seconds"], result["accuracy"])


def script(*words: str) -> list[Side]:
    peer = h.process([*SCRIPT, *words], 2)
    name = {"polars": "Polars and scikit-learn", "text": "TF-IDF and LinearSVC"}
    return [Side(name.get(words[0], "scikit-learn"), peer.seconds, float(peer.output), peer.mebibytes)]


def cold_jar(*words: object) -> Side:
    """Times the `train` command in a new JVM. The arguments must include --test."""
    run = h.process(h.jar("train", *words, "--json"), 2)
    return Side("perceptron", run.seconds, json.loads(run.output)["test"]["accuracy"], run.mebibytes)


def saving_jar(train: str, test: str, model: Path, *options: str) -> Side:
    """Times `train -o` in a new JVM. The saved model is then evaluated, which is not timed."""
    run = h.process(h.jar("train", train, "-o", model, *options), 2)
    report = json.loads(h.process(h.jar("evaluate", model, test, "--json")).output)
    return Side("perceptron", run.seconds, report["accuracy"], run.mebibytes)


def fastest(sides: Sequence[Side]) -> Side:
    """Returns one library's fastest round, with the highest peak memory of all its rounds."""
    best = min(sides, key=lambda side: side.seconds)
    return best if best.mebibytes is None else replace(best, mebibytes=max(side.mebibytes or 0 for side in sides))


def measure(work: Work, start: str) -> Row:
    """Times a workload, alternating between the libraries so that a temporary slowdown affects all of them."""
    ours, others, peers = [], [], []
    for _ in range(ROUNDS):
        ours.append(work.ours())
        if OTHER_JDK:
            with mock.patch.dict(os.environ, JAVA_HOME=OTHER_JDK):
                others.append(work.ours())
        peers.append(work.peers())
    return Row(
        start,
        work.passes,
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
    return [
        name,
        row.start,
        f"**{row.peers[0].seconds / row.ours.seconds:.1f}×**",
        describe(row.ours),
        others,
        row.passes,
        *jdk,
    ]


def main() -> None:
    arguments = h.start(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        c = Comparison(Path(scratch))
        groups: dict[str, dict[str, Callable[[], Work]]] = {
            "rows in each side's fastest layout": {
                "a classic epoch on MNIST, 60,000 × 784, one thread": lambda: c.classic(False),
                "a shuffled classic epoch on MNIST, 60,000 × 784": lambda: c.classic(True),
                "a default epoch on MNIST, 60,000 × 784, 10 classes": c.ten_classes,
                "an epoch on 200,000 × 500": lambda: c.synthetic(normal_rows(200_000, 500)),
                "a shuffled epoch on 100,000 × 7": lambda: c.synthetic(normal_rows(100_000, 7), True),
                "a shuffled epoch on 100,000 × 30": lambda: c.synthetic(normal_rows(100_000, 30), True),
                "a sparse epoch on 200,000 × 1,000,000": lambda: c.synthetic(sparse_rows(200_000)),
                "a sparse epoch on 200,000 × 1,000,000 ones": lambda: c.synthetic(sparse_rows(200_000).sign()),
            },
            "plain arrays": {
                "the default fit of MNIST, 60,000 × 784, 10 classes": lambda: c.default_fit(
                    c.x, c.digits, (c.test_x, c.test_digits)
                ),
                "the default fit of 200,000 × 36": lambda: c.default_fit(*split(normal_rows(200_000, 36))),
                "classes of 60,000 × 784, 10 classes": lambda: c.predict("predict", 10),
                "classes of 100,000 × 384, 77 classes": lambda: c.predict("predict", 77),
                "classes of 100,000 × 768, 2 classes": lambda: c.predict("predict", 2),
                "scores of 60,000 × 784, 10 classes": lambda: c.predict("scores", 10),
                "scores of 100,000 × 384, 77 classes": lambda: c.predict("scores", 77),
                "scores of 100,000 × 768, 2 classes": lambda: c.predict("scores", 2),
                "scores of one row of 784, 10 classes": lambda: c.predict("row", 10),
                "scores of one row of 384, 77 classes": lambda: c.predict("row", 77),
                "scores of one row of 768, 2 classes": lambda: c.predict("row", 2),
                "online, row by row, 100,000 × 30": lambda: c.online(30),
                "online, row by row, 6,000 × 500": lambda: c.online(500),
                "a Gaussian kernel on MNIST, 60,000 × 784, trained and tested": lambda: c.kernel(lambda x: x, 60_000),
                "a Gaussian kernel on 20,000 × 784, half non-zero": lambda: c.kernel(denser, 20_000),
            },
            "files, in a new process": {
                "the classic experiment, 60,000 × 784, from IDX.gz": lambda: c.cold("idx"),
                "the classic experiment, 60,000 × 784, from CSV": lambda: c.cold("csv"),
                "the classic experiment, 60,000 × 784, from LIBSVM": lambda: c.cold("libsvm"),
                "1,000,000 × 30 decimals in CSV, to a saved model": c.decimals,
                "300,000 × 1,000,000 in LIBSVM, to a saved model": lambda: c.wide(10),
                "300,000 × 1,000,000 in LIBSVM, in one pass": lambda: c.wide(1),
                "a CSV of 150 rows, trained and tested": c.small,
                **{f"{len(pd.read_csv(path)):,} texts, trained and tested": c.text for path in TEXT_FILES[:1]},
            },
        }
        rows = {
            name: measure(work(), start)
            for start, works in groups.items()
            for name, work in works.items()
            if h.picks(arguments, name)
        }
    versions = ", ".join(f"{peer.__name__} {peer.__version__}" for peer in (sklearn, mlpack, onnxruntime, np))
    intro = f"Beside {versions}, Tribuo and liblinear-java, by `bench/peers.py`. "
    intro += f"Each time is the best of {ROUNDS} rounds, and each accuracy is on held-out rows."
    headings = [
        "work",
        "both sides start from",
        "ratio",
        "perceptron (accuracy)",
        "peers, fastest first (accuracy)",
        "passes",
    ]
    if OTHER_JDK:
        version = h.process([str(Path(OTHER_JDK, "bin", "java")), "--version"]).output.split()[1]
        headings.append(f"our time on JDK {version} ÷ this JDK's")
    table = h.table(headings, [cells(name, row) for name, row in rows.items()])
    folder = h.report(arguments, "peers.md", [intro, "", *table])
    if folder:
        (folder / "peers.json").write_text(json.dumps({name: asdict(row) for name, row in rows.items()}, indent=1))


if __name__ == "__main__":
    main()
