"""The quality benchmark's tables, each split into 60% to learn from and 40% to be judged on."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import train_test_split

from bakeoff.data.prepare import prepare
from bakeoff.data.spec import DataSpec

# Defaults were chosen on these. file: its target, if that is not the last column.
CHOSEN_ON = {
    "arena/alzheimer.csv": None,
    "arena/bands.csv": None,
    "arena/lending_club.csv": None,
    "arena/orange_juice.csv": None,
    "arena/ring.csv": None,
    "arena/taxi.csv": None,
    "classic/credit-g.arff": None,
    "classic/letter-recognition.data": "1",
    "classic/segment.arff": None,
    "classic/spambase.data": None,
    "classic/splice.arff": None,
    "wild/Telco-Customer-Churn.csv": None,
    "wild/winequality-red.csv": None,
}
# These were kept back. Tables that leave CatBoost no error to speak of are in neither list;
# nor is soybean, on which it had not finished after ten minutes.
KEPT_BACK = {
    "arena/banana.csv": None,
    "arena/health_insurance.csv": None,
    "arena/marketing.csv": None,
    "arena/pd_speech.csv": None,
    "arena/stackoverflow.csv": None,
    "arena/texture.csv": None,
    "classic/adult.data": None,
    "classic/crx.data": None,
    "classic/diabetes.arff": None,
    "classic/pendigits.arff": None,
    "wild/bank.csv": None,
    "wild/titanic.csv": "Survived",
}


def split(file):
    """X, y, new X, new y: the columns that bakeoff's checks keep, and the classes as integers."""
    path = Path(os.environ["BAKEOFF_DATA"], file)
    data, _ = prepare(DataSpec(path=str(path), target=(CHOSEN_ON | KEPT_BACK)[file]), 0)
    X = pd.DataFrame(data.table.cells).add_prefix("x")
    for name, column in zip(X.columns, data.table.columns, strict=True):
        if column.kind != "numeric":
            words = [f"v{code}" for code in range(len(column.levels))]
            X[name] = pd.Categorical.from_codes(X[name].fillna(-1).astype(int), words)
    y = data.target.labels
    X, new, y, new_y = train_test_split(X, y, train_size=0.6, stratify=y, random_state=0)
    return X, y, new, new_y


def error(y, probabilities):
    """1 - AUC for two classes, log loss for more."""
    if probabilities.shape[1] == 2:
        return 1 - roc_auc_score(y, probabilities[:, 1])
    shares = probabilities / probabilities.sum(axis=1, keepdims=True)
    return log_loss(y, shares, labels=np.arange(shares.shape[1]))
