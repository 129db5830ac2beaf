"""A typical scikit-learn script, which peers.py runs as a separate process. Arguments: KIND TRAIN TEST."""

import sys
from typing import Any

import numpy as np


def read(kind: str, path: str) -> tuple[Any, np.ndarray]:
    """Returns a file's rows and labels. Imports are local to each branch, because they are much of the time taken."""
    if kind == "csv":
        cells = np.loadtxt(path, delimiter=",", dtype=np.uint8)
        return cells[:, 1:] / np.float32(255), cells[:, 0]
    if kind == "polars":
        import polars

        cells = polars.read_csv(path, has_header=False).to_numpy()
        return cells[:, 1:].astype(np.float32, order="C") / np.float32(255), cells[:, 0]
    if kind == "arrays":
        return np.fromfile(path + "/values", np.float32).reshape(-1, 784), np.fromfile(path + "/labels", np.int32)
    if kind == "libsvm":
        from sklearn.datasets import load_svmlight_file

        x, labels = load_svmlight_file(path, n_features=784, zero_based=False, dtype=np.float32)
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        return x / np.float32(255), labels
    import gzip

    with gzip.open(path) as images, gzip.open(path.replace("images-idx3", "labels-idx1")) as digits:
        pixels = np.frombuffer(images.read(), np.uint8, offset=16).reshape(-1, 784)
        return pixels / np.float32(255), np.frombuffer(digits.read(), np.uint8, offset=8)


def main(kind: str, train: str, test: str) -> None:
    if kind == "svc":
        import time

        from sklearnex.svm import SVC

        (x, labels), (test_x, test_labels) = read("arrays", train), read("arrays", test)
        began = time.perf_counter()
        accuracy = SVC().fit(x, labels).score(test_x, test_labels)
        print(time.perf_counter() - began, accuracy)
        return
    if kind == "text":
        import csv

        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import LinearSVC

        def columns(path: str) -> list[tuple[str, ...]]:
            with open(path, newline="") as file:
                return list(zip(*list(csv.reader(file))[1:], strict=True))

        pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
        print(pipeline.fit(*columns(train)).score(*columns(test)))
        return
    from sklearn.linear_model import Perceptron

    if kind == "decimals":
        import pickle

        import polars

        frame = polars.read_csv(train, has_header=False)
        x, labels = frame[:, 1:].cast(polars.Float32).to_numpy(order="c"), frame[:, 0].to_numpy()
        model = Perceptron().fit(x, labels)
        with open(test, "wb") as saved:
            pickle.dump(model, saved)
        return
    if kind == "small":
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        cells, held = (np.loadtxt(path, delimiter=",", dtype=str) for path in (train, test))
        scaled = make_pipeline(StandardScaler(), Perceptron()).fit(cells[:, :-1].astype(float), cells[:, -1])
        print(scaled.score(held[:, :-1].astype(float), held[:, -1]))
        return
    (x, labels), (test_x, test_labels) = read(kind, train), read(kind, test)
    model = Perceptron(max_iter=30, tol=None, shuffle=False, eta0=0.0001).fit(x, labels >= 5)
    print(model.score(test_x, test_labels >= 5))


if __name__ == "__main__":
    main(*sys.argv[1:])
