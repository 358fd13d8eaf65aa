"""The benchmark's tables: real ones from the folder BAKEOFF_DATA, and generated ones."""

import os
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

ROOT = Path(__file__).parents[1]
FILES = {  # name: file, and the position of its class
    "nursery": ("nursery.data", -1),
    "splice": ("splice.arff", -1),
    "spambase": ("spambase.data", -1),
    "letter": ("letter-recognition.data", 0),
    "adult": ("adult.data", -1),
}
GENERATED = {
    "100k": (100_000, 20),
    "1m": (1_000_000, 20),
    "wide": (5_000, 1_000),
    "short": (60, 7_000),
}
NAMES = ("car", *FILES, "100k", "1m", "wide")


def path_of(name):
    if name == "car":
        return ROOT / "data" / "car.data"
    return Path(os.environ["BAKEOFF_DATA"]).resolve() / "classic" / FILES[name][0]


def load(name):
    """Features as a DataFrame of numbers and categories, and the classes as integers."""
    if name in GENERATED:
        rows, columns = GENERATED[name]
        X, y = make_classification(rows, columns, n_informative=10, flip_y=0.05, random_state=0)
        return pd.DataFrame(X).add_prefix("x"), y
    if name == "splice":
        rows = StringIO(path_of(name).read_text().lower().split("@data")[1])
        frame = pd.read_csv(rows, header=None, comment="%").iloc[:, 1:]
    else:
        frame = pd.read_csv(path_of(name), header=None, skipinitialspace=True)
    y = frame.pop(frame.columns[FILES[name][1] if name in FILES else -1])
    text = frame.select_dtypes(exclude="number").columns
    return frame.astype(dict.fromkeys(text, "category")).add_prefix("x"), y.factorize()[0]


def split(name):
    """Four fifths to train on, and one to test."""
    X, y = load(name)
    test = np.random.default_rng(0).permutation(len(y)) < len(y) // 5
    return X[~test], y[~test], X[test], y[test]
