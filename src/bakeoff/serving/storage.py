"""Fitted models as plain arrays and JSON. Nothing is pickled, and the format has a version."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from bakeoff.archive import read_archive, write_archive
from bakeoff.data.table import Column
from bakeoff.errors import BakeoffError
from bakeoff.files import FORMAT, PathLike
from bakeoff.models.base import Classifier
from bakeoff.models.margins import MarginClassifier
from bakeoff.models.registry import GUEST, MODELS
from bakeoff.models.storable import STORABLE

# All that a file can ask to have built.
_TYPES = STORABLE | {
    cls.__name__: cls for cls in (Column, GUEST.cls, *(e.cls for e in MODELS.values()))
}


def save(model: Classifier, path: PathLike) -> None:
    write_archive(path, pack(model))


def load(path: PathLike) -> Any:
    return open_saved(path)[0]


def pack(model: Classifier) -> dict[str, Any]:
    model.require_fitted()
    if isinstance(model, MarginClassifier) and not model.gives_probabilities:
        model.calibrate()
    learned = {name: value for name, value in vars(model).items() if name.endswith("_")}
    learned.pop("fitted_", None)
    learned.pop("held_out_", None)
    return {"format": FORMAT, "model": _plain(model), "learned": _plain(learned)}


def open_saved(path: PathLike) -> tuple[Any, dict[str, Any]]:
    """The model, and all that the file holds."""
    if not Path(path).is_file():
        raise BakeoffError(f"There is no saved model at {path}; run the study first.")
    try:
        content = read_archive(path)
        if "reason" in content:
            raise BakeoffError(f"No model was fitted ({content['reason']}); choose another.")
        if content["format"] > FORMAT:
            raise BakeoffError(
                f"{path} has format version {content['format']}, newer than this bakeoff reads "
                f"({FORMAT}); upgrade bakeoff."
            )
        model = _rebuilt(content["model"])
        vars(model).update(_rebuilt(content["learned"]))
    except BakeoffError:
        raise
    except (OSError, EOFError, BadZipFile, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise BakeoffError(f"{path} is damaged or no saved model; fit the model again.") from error
    return model, content


def _plain(value: Any) -> Any:
    if (name := type(value).__name__) in _TYPES:
        keys = [field.name for field in fields(value)] if is_dataclass(value) else value._fields
        return {"type": name, "parts": {key: _plain(getattr(value, key)) for key in keys}}
    if isinstance(value, Mapping):
        return {"type": "dict", "parts": [[_plain(k), _plain(v)] for k, v in value.items()]}
    if isinstance(value, np.ndarray) and value.dtype == object:
        return {"type": "objects", "parts": value.tolist()}
    if isinstance(value, tuple):
        return {"type": "tuple", "parts": [_plain(item) for item in value]}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _rebuilt(value: Any) -> Any:
    if not isinstance(value, dict):
        return [_rebuilt(item) for item in value] if isinstance(value, list) else value
    name, parts = value["type"], value["parts"]
    if name in _TYPES:
        make = _TYPES[name]
        return make(**{key: _rebuilt(part) for key, part in parts.items()})
    makers: dict[str, Any] = {
        "dict": dict,
        "tuple": tuple,
        "objects": lambda v: np.array(v, object),
    }
    return makers[name](_rebuilt(parts))
