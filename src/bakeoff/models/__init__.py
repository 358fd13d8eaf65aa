"""The classifiers, one per file. They know nothing of files, configuration or Snakemake."""

from importlib import import_module
from typing import Any

# The name of a model in a study is the name of its file.
CLASS_NAMES = {
    "majority": "Majority",
    "naive_bayes": "NaiveBayes",
    "id3": "ID3",
    "c45": "C45",
    "cart": "CART",
    "mlp": "MLP",
    "svm": "SVM",
    "perceptron": "Perceptron",
    "knn": "KNN",
}
TREES = ("id3", "c45", "cart")


def model_class(name: str) -> Any:
    return getattr(import_module(f"{__name__}.{name}"), CLASS_NAMES[name])


def build(model: str, settings: dict[str, Any], seed: int = 0) -> Any:
    """An unfitted classifier: one of ours by its name, or a guest by its import path."""
    if model in CLASS_NAMES:
        return model_class(model)(**{"seed": seed} | settings)
    return import_module(f"{__name__}.guest").Guest(path=model, settings=settings, seed=seed)
