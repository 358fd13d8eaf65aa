"""Reading a study file. Every value stays text until `config` checks it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from bakeoff.errors import BakeoffError

NOTHING = ("", "~", "null")


def read_study(path: Path) -> dict[str, Any]:
    """A study file's content, with its data files found: beside it, or in the working folder."""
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
    for source in _sources(content):
        if isinstance(source.get("path"), str):
            given = Path(source["path"]).expanduser()
            beside = path.parent / given
            source["path"] = str((beside if beside.exists() else given).absolute())
    return content


def _sources(content: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The data sets and their hold-outs, as far as the unchecked content has the right shape."""
    datasets = content.get("datasets")
    if not isinstance(datasets, dict):
        return
    for dataset in datasets.values():
        if isinstance(dataset, dict):
            yield dataset
            if isinstance(dataset.get("holdout"), dict):
                yield dataset["holdout"]


class _TextLoader(yaml.BaseLoader):
    """Keeps `010`, `yes` and `1e-3` as typed, reads no value as None, and refuses twin keys."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, value in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"{key.value!r} is given twice", problem_mark=key.start_mark
                )
            seen.add(key.value)
            if value.value in NOTHING and not value.style:
                mapping[key.value] = None
        return mapping
