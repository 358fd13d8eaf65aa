"""Each algorithm in bakeoff and in its peers, with the same settings.

Everyone starts from the same DataFrame. A peer gets the encoding that it needs, and float32 where
it can use it.
"""

import importlib.util

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression, Perceptron, SGDClassifier
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    OneHotEncoder,
    StandardScaler,
)
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import bakeoff

EPOCHS = 20


class OneKindOfForest:
    """The peers' forest: the best thresholds of the square root of the columns, and as many
    distinct rows as a bootstrap sample has.
    """

    def __init__(self, **settings):
        self.settings = settings

    def fit(self, X, y):
        return bakeoff.Forest(
            columns=int(X.shape[1] ** 0.5), max_rows=int(0.632 * len(X)), **self.settings
        ).fit(X, y)


OURS = {
    "naive_bayes": bakeoff.NaiveBayes,
    "id3": bakeoff.ID3,
    "c45": bakeoff.C45,
    "cart": lambda: bakeoff.CART(ccp_alpha=0),
    "mlp": lambda: bakeoff.MLP(epochs=EPOCHS, batch_size=200, tol=0),
    "svm_linear": lambda: bakeoff.SVM(kernel="linear"),
    "svm_rbf": bakeoff.SVM,
    "perceptron": lambda: bakeoff.Perceptron(epochs=EPOCHS),
    "knn": lambda: bakeoff.KNN(k=5),
    "logistic": lambda: bakeoff.Logistic(C=1),
    "forest": lambda: OneKindOfForest(trees=100, thresholds="best", min_rows=1),
    "boosting": lambda: bakeoff.Boosting(rounds=100),
}
CLASSROOM = ["majority", *(name for name in OURS if name not in ("logistic", "forest", "boosting"))]


def columns_of(X):
    text = list(X.select_dtypes("category").columns)
    return [name for name in X.columns if name not in text], text


def as_float32(matrix):
    return np.ascontiguousarray(matrix, np.float32)


def codes(frame):
    return np.column_stack([series.array.codes for _, series in frame.items()])


def encoder(X, numbers, categories):
    """One transformer for the numeric columns and one for the others."""
    numeric, text = columns_of(X)
    if not (numeric and text):
        return numbers if numeric else categories
    return ColumnTransformer([("n", numbers, numeric), ("c", categories, text)])


def encoded(X, model, numbers=None):
    one_hot = make_pipeline(
        FunctionTransformer(codes),
        OneHotEncoder(sparse_output=False, handle_unknown="ignore", dtype=np.float32),
    )
    numbers = numbers or make_pipeline(FunctionTransformer(as_float32), StandardScaler())
    return make_pipeline(encoder(X, numbers, one_hot), model)


def on_codes(X, model, numbers=None):
    numbers = numbers or FunctionTransformer(as_float32)
    return make_pipeline(encoder(X, numbers, FunctionTransformer(codes)), model)


class MixedNB:
    """scikit-learn has no naive Bayes for mixed columns, so its two kinds are added up."""

    def fit(self, X, y):
        self.numeric, self.text = columns_of(X)
        self.parts = []
        if self.numeric:
            self.parts.append(GaussianNB(var_smoothing=1e-15))
        if self.text:
            levels = [len(X[name].cat.categories) for name in self.text]
            self.parts.append(CategoricalNB(min_categories=levels))
        for part, matrix in zip(self.parts, self._matrices(X), strict=True):
            part.fit(matrix, y)
        return self

    def _matrices(self, X):
        if self.numeric:
            yield (X[self.numeric] if self.text else X).to_numpy(float)
        if self.text:
            yield codes(X[self.text] if self.numeric else X)

    def predict(self, X):
        pairs = zip(self.parts, self._matrices(X), strict=True)
        joint = sum(part.predict_joint_log_proba(matrix) for part, matrix in pairs)
        if len(self.parts) == 2:
            joint -= self.parts[1].class_log_prior_
        return self.parts[0].classes_[joint.argmax(axis=1)]


def intelex():
    """Intel's SVC and k-NN, or None if they are not installed."""
    if importlib.util.find_spec("sklearnex") is None:
        return None
    from sklearnex.neighbors import KNeighborsClassifier
    from sklearnex.svm import SVC

    return SVC, KNeighborsClassifier


def peers(algorithm, X):
    """{name: unfitted model}. Weka's J48 is run by weka.py."""
    fast = intelex()
    if algorithm == "naive_bayes":
        return {"scikit-learn": MixedNB()}
    if algorithm == "id3":
        bins = KBinsDiscretizer(5, encode="ordinal", subsample=None)
        return {"scikit-learn": on_codes(X, DecisionTreeClassifier(criterion="entropy"), bins)}
    if algorithm == "cart":
        return {"scikit-learn": on_codes(X, DecisionTreeClassifier(random_state=0))}
    if algorithm == "mlp":
        settings = {"max_iter": EPOCHS, "n_iter_no_change": EPOCHS, "learning_rate_init": 0.01}
        return {"scikit-learn": encoded(X, MLPClassifier((64,), random_state=0, **settings))}
    if algorithm == "perceptron":
        rule = {"penalty": None, "learning_rate": "constant", "eta0": 1, "average": True}
        model = SGDClassifier("perceptron", max_iter=EPOCHS, tol=None, random_state=0, **rule)
        return {"scikit-learn": encoded(X, model), "its defaults": encoded(X, Perceptron())}
    if algorithm == "logistic":
        return {"scikit-learn": encoded(X, LogisticRegression())}
    if algorithm == "forest":
        from sklearnex.ensemble import RandomForestClassifier

        return {"intelex": on_codes(X, RandomForestClassifier(100, n_jobs=1, random_state=0))}
    if algorithm == "boosting":
        from lightgbm import LGBMClassifier
        from xgboost import XGBClassifier

        like = {"learning_rate": 0.1, "max_leaves": 31, "max_depth": 0, "grow_policy": "lossguide"}
        return {
            "LightGBM": LGBMClassifier(n_jobs=1, verbose=-1),
            "XGBoost": XGBClassifier(n_estimators=100, n_jobs=1, enable_categorical=True, **like),
        }
    if algorithm == "knn":
        models = {"scikit-learn": KNeighborsClassifier(algorithm="brute")}
        if fast:
            models["intelex"] = fast[1](algorithm="brute")
    elif algorithm.startswith("svm"):
        settings = {"kernel": algorithm.removeprefix("svm_"), "cache_size": 400}
        models = {"scikit-learn": SVC(**settings)}
        if fast:
            models["intelex"] = fast[0](**settings)
        if algorithm == "svm_linear":
            models["LinearSVC"] = LinearSVC()
    else:
        models = {}
    return {name: encoded(X, model) for name, model in models.items()}
