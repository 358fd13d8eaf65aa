"""Which classifier is best on this table, how sure can I be, and why?"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that the command line and small jobs start quickly.
_HOMES = {
    "Majority": "models.majority",
    "NaiveBayes": "models.naive_bayes",
    "ID3": "models.id3",
    "C45": "models.c45",
    "CART": "models.cart",
    "MLP": "models.mlp",
    "SVM": "models.svm",
    "Perceptron": "models.perceptron",
    "KNN": "models.knn",
    "save": "models.storage",
    "load": "models.storage",
    "BakeoffError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bakeoff' has no attribute {name!r}")
    return getattr(import_module(f"bakeoff.{_HOMES[name]}"), name)
