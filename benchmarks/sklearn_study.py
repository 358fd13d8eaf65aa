"""bakeoff's ten classroom algorithms as a scikit-learn script: only the nested cross-validation.

    python sklearn_study.py TABLE FOLDS REPEATS [intelex]

The table is encoded once, outside the folds, and the linear SVM is the faster LinearSVC. Both
favour this side.
"""

import json
import sys
import warnings

import numpy as np
import peers
import tables
from joblib import Parallel, delayed
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import bakeoff
from bakeoff.models.registry import DEFAULT_ALGORITHMS as GRIDS


def models(X, use_intelex):
    """{name: (model, its input)}, the slowest first."""
    svc, knn = peers.intelex() if use_intelex else (SVC, KNeighborsClassifier)
    dense = peers.encoded(X, "passthrough").fit_transform(X)
    codes = peers.on_codes(X, "passthrough").fit_transform(X)
    gammas = np.array(GRIDS["svm_rbf"]["relative_gamma"]) / (dense.shape[1] * dense.var())
    network = MLPClassifier((64,), batch_size=64, learning_rate_init=0.01, tol=1e-3)

    def tuned(model, **grid):
        return GridSearchCV(model, grid, cv=StratifiedKFold(3, shuffle=True, random_state=0))

    return {
        "svm_rbf": (tuned(svc(cache_size=400), C=GRIDS["svm_rbf"]["C"], gamma=gammas), dense),
        "mlp": (tuned(network, max_iter=GRIDS["mlp"]["epochs"]), dense),
        "knn": (tuned(knn(algorithm="brute"), n_neighbors=GRIDS["knn"]["k"]), dense),
        "svm_linear": (tuned(LinearSVC(), C=GRIDS["svm_linear"]["C"]), dense),
        "cart": (tuned(DecisionTreeClassifier(), ccp_alpha=bakeoff.CART().ccp_alpha), codes),
        "c45": (DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2), codes),
        "id3": (DecisionTreeClassifier(criterion="entropy"), codes),
        "perceptron": (peers.peers("perceptron", X)["scikit-learn"][-1], dense),
        "naive_bayes": (peers.MixedNB(), X),
        "majority": (DummyClassifier(), codes),
    }


def accuracy(model, X, y, train, test):
    warnings.simplefilter("ignore")
    model.fit(X.take(train, axis=0), y[train])
    return np.mean(model.predict(X.take(test, axis=0)) == y[test])


if __name__ == "__main__":
    X, y = tables.load(sys.argv[1])
    splitter = RepeatedStratifiedKFold(
        n_splits=int(sys.argv[2]), n_repeats=int(sys.argv[3]), random_state=0
    )
    folds, study = list(splitter.split(X, y)), models(X, "intelex" in sys.argv)
    jobs = (delayed(accuracy)(*pair, y, *fold) for pair in study.values() for fold in folds)
    scores = np.reshape(Parallel(2)(jobs), (len(study), -1)).mean(axis=1)
    print(json.dumps(dict(zip(study, scores.tolist(), strict=True))))
