"""scikit-learn's own checks of an estimator."""

import pytest
from sklearn.utils.estimator_checks import check_estimator

import bakeoff
from bakeoff.models.registry import MODELS

SAME_AS_COPIES = "check_sample_weight_equivalence_on_dense_data"
IN_ANY_BATCH = "check_methods_subset_invariance"
ROUNDING = "the check allows 1e-7, which is float32's last digit"
EXCEPTIONS = {
    "mlp": {SAME_AS_COPIES: "copies of a row fall into different batches"},
    "perceptron": {SAME_AS_COPIES: "one heavy step is not several light ones"},
    "svm": {
        SAME_AS_COPIES: "the folds that calibrate its probabilities split copies",
        IN_ANY_BATCH: ROUNDING,
    },
    "logistic": {SAME_AS_COPIES: ROUNDING, IN_ANY_BATCH: ROUNDING},
    "forest": {SAME_AS_COPIES: "its bags split copies of a row"},
    "id3": {SAME_AS_COPIES: "the check reorders the rows, and a tie goes to the first class seen"},
    "boosting": {SAME_AS_COPIES: "its inner folds and its samples of rows split copies"},
    "blend": {SAME_AS_COPIES: "the folds that choose its weights split copies"},
}
# Untuned, since inner folds split copies of a row too, and small, to be quick.
SETTINGS = {
    "cart": {"ccp_alpha": 0.0},
    "knn": {"k": 3},
    "logistic": {"C": 1.0},
    "blend": {"members": {"bayes": bakeoff.NaiveBayes(), "tree": bakeoff.C45()}},
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", MODELS)
def test_check_estimator(name):
    results = check_estimator(MODELS[name].cls(**SETTINGS.get(name, {})), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 50
    assert failed.keys() <= EXCEPTIONS.get(name, {}).keys(), failed
