"""A study: its settings, their defaults, and the checks made when it is loaded."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from bakeoff.data.spec import DataSpec, Gaussian, Holdout, Simulation, Strict
from bakeoff.errors import BakeoffError, suggest
from bakeoff.evaluation.request import AskedMetric, Costs, CrossValidation, Decision, RowBound
from bakeoff.models.registry import DEFAULT_ALGORITHMS, MODELS, build

RESERVED = ("summary", "study", "logs", "figures", "download")
Seconds = Annotated[float, Field(gt=0, le=1e8)]


class Algorithm(BaseModel):
    """Any other key is a setting of the model."""

    model_config = ConfigDict(extra="allow")
    model: str
    decision: Decision = "min_risk"  # matters with costs, or a metric that weighs classes
    time_limit: Seconds | None = None

    @property
    def settings(self) -> dict[str, Any]:
        return {name: _typed(value) for name, value in sorted((self.model_extra or {}).items())}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.model in MODELS:
            known = [*build(self.model, {}).get_params(), *type(self).model_fields]
            for name in sorted(set(self.settings) - set(known)):
                raise BakeoffError(f"unknown key {name!r}; {suggest(name, known)}")
        elif "." not in self.model:
            raise BakeoffError(f"unknown model {self.model!r}; {suggest(self.model, MODELS)}")
        build(self.model, self.settings).check_settings()
        return self


class DataSet(DataSpec):
    costs: Costs | None = None
    algorithms: Annotated[list[str], Field(min_length=1)] | None = None
    metric: AskedMetric | None = None
    credit: str | None = None


class Study(Strict):
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    results: Annotated[str, Field(min_length=1)] = "results"
    cv: CrossValidation = CrossValidation()
    metric: AskedMetric = "auto"
    time_limit: Seconds = 3600
    sample_rows: RowBound = "auto"
    datasets: Annotated[dict[str, DataSet], Field(min_length=1)]
    algorithms: dict[str, Algorithm] = Field(default={}, validate_default=True)

    @field_validator("algorithms", mode="before")
    @classmethod
    def _with_defaults(cls, given: Any) -> Any:
        """A default algorithm needs only its name, and the settings that differ."""
        if isinstance(given, list):
            given = dict.fromkeys(map(str, given))
        if not isinstance(given, dict):
            return given
        entries = {}
        for name, entry in (given or dict.fromkeys(DEFAULT_ALGORITHMS)).items():
            entries[name] = entry = entry or {}
            if isinstance(entry, dict) and "model" not in entry:
                if name not in DEFAULT_ALGORITHMS:
                    advice = suggest(name, DEFAULT_ALGORITHMS)
                    raise BakeoffError(
                        f"{name!r} is no default algorithm and has no model; {advice}"
                    )
                entries[name] = DEFAULT_ALGORITHMS[name] | entry
                if "gamma" in entry and "relative_gamma" not in entry:
                    entries[name].pop("relative_gamma", None)
        return entries

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.algorithms:
            if not re.fullmatch(r"\w[\w-]{0,59}", name) or name.lower() in RESERVED:
                raise BakeoffError(f"{name!r} cannot name an algorithm's file; choose a plain word")
        for names in (list(self.algorithms), [folder_name(name) for name in self.datasets]):
            folded = [name.casefold() for name in names]
            if twins := [name for name in names if folded.count(name.casefold()) > 1]:
                raise BakeoffError(
                    f"two entries would share the file name {twins[0]!r}; rename one"
                )
        for name, dataset in self.datasets.items():
            for unknown in sorted(set(dataset.algorithms or ()) - set(self.algorithms)):
                advice = suggest(unknown, self.algorithms)
                raise BakeoffError(
                    f"data set {name!r} lists the unknown algorithm {unknown!r}; {advice}"
                )
            if (dataset.metric or self.metric) == "cost" and not dataset.costs:
                raise BakeoffError(f"data set {name!r} is ranked by cost; give it costs")
        return self

    def algorithms_of(self, dataset: str) -> list[str]:
        subset = self.datasets[dataset].algorithms
        return [name for name in self.algorithms if subset is None or name in subset]


def folder_name(dataset: str) -> str:
    return re.sub(r"[^\w-]", "_", dataset)[:60] or "_"


def read_study(path: Path) -> dict[str, Any]:
    """A study file's content, all text, with its data files found."""
    try:
        content = yaml.load(path.read_bytes(), _TextLoader)
    except OSError as error:
        raise BakeoffError(f"Cannot read {path} ({error.strerror}); check the path.") from error
    except yaml.YAMLError as error:
        raise BakeoffError(
            f"{path} is not valid YAML ({' '.join(str(error).split())}); mend it."
        ) from error
    if not isinstance(content, dict):
        raise BakeoffError(f"{path} is no study; `bakeoff init` writes one to start from.")
    datasets = content.get("datasets")
    for dataset in datasets.values() if isinstance(datasets, dict) else ():
        for owner in (dataset, dataset.get("holdout")) if isinstance(dataset, dict) else ():
            if isinstance(owner, dict) and isinstance(owner.get("path"), str):
                # Beside the study file, or else in the working folder.
                given = Path(owner["path"]).expanduser()
                beside = path.parent / given
                owner["path"] = str((beside if beside.exists() else given).absolute())
    return content


def validate(content: dict[str, Any]) -> Study:
    try:
        return Study.model_validate(content)
    except ValidationError as errors:
        error = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
        keys = [
            str(key) for key in error["loc"] if not re.match(r"constrained-|literal\[", str(key))
        ]
        if error["type"] == "extra_forbidden":
            cause = f"unknown key {keys[-1]!r}; {suggest(keys[-1], _keys_beside(keys))}"
            keys.pop()
        elif error["type"] == "value_error":
            cause = error["msg"].removeprefix("Value error, ")
        elif error["type"] == "missing":
            cause = "this key is needed; add it"
        else:
            cause = f"{error['msg'].replace('Input', 'it', 1)}, not {str(error['input'])[:40]!r}"
        place = f"In the study, at {'.'.join(keys)}" if keys else "In the study"
        raise BakeoffError(f"{place}: {cause}{'' if cause[-1] in '.?' else '.'}") from None


def _keys_beside(keys: list[str]) -> list[str]:
    by_depth: dict[int, Any] = {1: Study, 2: CrossValidation, 3: DataSet, 6: Gaussian}
    owner = by_depth.get(len(keys)) or (Holdout if keys[2] == "holdout" else Simulation)
    return list(owner.model_fields)


class _TextLoader(yaml.BaseLoader):
    """Keeps `010`, `yes` and `1e-3` as typed, reads no value as None, and refuses twin keys."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        names = [key.value for key, _ in node.value]
        for key, value in node.value:
            if names.count(key.value) > 1:
                raise yaml.MarkedYAMLError(
                    problem=f"{key.value!r} is given twice", problem_mark=key.start_mark
                )
            if value.value in ("", "~", "null") and not value.style:
                mapping[key.value] = None
        return mapping


def _typed(value: Any) -> Any:
    """A model's setting, from text to what it spells."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if not isinstance(value, str):
        return value
    if re.match(r"[+-]?\.?\d", value):
        for kind in (int, float):
            with suppress(ValueError):
                return kind(value)
    words = {"true": True, "yes": True, "false": False, "no": False, "null": None, "~": None}
    return None if value == "None" else words.get(value.lower(), value)
