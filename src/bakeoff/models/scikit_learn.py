"""What scikit-learn's tools expect of a classifier, beyond its methods. bakeoff runs without it."""

from importlib.util import find_spec
from typing import Any

from bakeoff.errors import BakeoffError


def tags(is_baseline: bool = False) -> Any:
    from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

    return Tags(
        estimator_type="classifier",
        target_tags=TargetTags(required=True),
        classifier_tags=ClassifierTags(poor_score=is_baseline),
        input_tags=InputTags(allow_nan=True, string=True),
    )


def not_fitted(model_name: str) -> BakeoffError:
    """Where scikit-learn is installed, the error is also its NotFittedError."""
    message = f"This {model_name} is not fitted; call fit first."
    if find_spec("sklearn") is None:
        return BakeoffError(message)
    from sklearn.exceptions import NotFittedError

    return type("NotFittedError", (BakeoffError, NotFittedError), {})(message)
