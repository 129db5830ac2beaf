#!/usr/bin/env python3
"""Compares default options with scikit-learn's scaled linear models: mean held-out accuracy over 20 splits.

Uses scikit-learn's bundled data and generated data. To add other files, list them in the environment variable
ACCURACY_FILES, separated by spaces. Give a LIBSVM file as PATH. Give a CSV file as PATH:last if it has no header and
the label is last, or as PATH:HEADING to name the label column.
"""

import json
import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import harness as h

PEERS = (LogisticRegression, LinearSVC, Perceptron)


def frame(x: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(x).add_prefix("x").assign(label=labels)


def tables() -> Iterator[tuple[str, pd.DataFrame]]:
    for item in os.environ.get("ACCURACY_FILES", "").split():
        path, _, label = item.partition(":")
        if not label:
            x, labels = datasets.load_svmlight_file(path)
            yield Path(path).name, frame(x.toarray(), labels)
        else:
            table = pd.read_csv(path, header=None if label == "last" else 0, na_values="?")
            labels = table.pop(table.columns[-1] if label == "last" else label)
            yield Path(path).name, table.add_prefix("x").assign(label=labels)
    for name in ("wine", "breast_cancer", "digits"):
        yield name, frame(*getattr(datasets, f"load_{name}")(return_X_y=True))
    rng = np.random.default_rng(5)
    x, labels = datasets.make_classification(2000, 20, n_informative=10, n_classes=3, class_sep=1.5, random_state=5)
    yield "generated, sorted by class", frame(x, labels).sort_values("label")
    yield "generated, log-normal columns", frame(np.exp(x), labels)
    yield (
        "generated, near 1,000 with 0.5% zeros",
        frame(np.where(rng.random(x.shape) < 0.005, 0, 1000 + 20 * x), labels),
    )


def one_split(table: pd.DataFrame, train: np.ndarray, test: np.ndarray) -> list[float]:
    x, labels = pd.get_dummies(table.drop(columns="label")).to_numpy(float), table["label"].astype(str).to_numpy()
    peers = [make_pipeline(SimpleImputer(), StandardScaler(), peer()).fit(x[train], labels[train]) for peer in PEERS]
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, name) for name in ("train.csv", "test.csv")]
        table.iloc[train].to_csv(paths[0], index=False)
        table.iloc[test].to_csv(paths[1], index=False)
        report = json.loads(h.process(h.jar("train", paths[0], "--test", paths[1], "--json")).output)
    return [report["test"]["accuracy"], *(peer.score(x[test], labels[test]) for peer in peers)]


def means(table: pd.DataFrame) -> np.ndarray:
    splits = StratifiedShuffleSplit(20, test_size=0.25, random_state=0).split(table, table["label"].astype(str))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        # Sort the training indices, so that the rows stay in the file's order.
        results = pool.map(lambda split: one_split(table, np.sort(split[0]), split[1]), splits)
        mean: np.ndarray = np.mean(list(results), axis=0)
    return mean


def main() -> None:
    arguments = h.start(__doc__)
    results = {name: means(table) for name, table in tables() if h.picks(arguments, name)}
    results["**mean**"] = np.mean(list(results.values()), axis=0)
    rows = [[name, *(f"{accuracy:.2%}" for accuracy in each)] for name, each in results.items()]
    intro = "Mean held-out accuracy over 20 stratified 75:25 splits, with default options, by `bench/accuracy.py`."
    headings = ["data", "perceptron", *(f"StandardScaler + {peer.__name__}" for peer in PEERS)]
    h.report(arguments, "accuracy.md", [intro, "", *h.table(headings, rows)])


if __name__ == "__main__":
    main()
