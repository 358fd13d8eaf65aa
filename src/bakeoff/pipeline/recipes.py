"""Recipes: what makes a cached result the right one.

A job's recipe holds all that its output depends on besides other outputs: its settings, and the
checksums of its data files and of the code that it runs. It is the job's first input, and it is
rewritten only when it changes. So a result is stale exactly when it is older than its recipe,
whatever the time stamps of the data and whatever Snakemake remembers.
"""

import atexit
import hashlib
import inspect
import json
import os
import platform
import re
from collections.abc import Iterator
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

from bakeoff import __version__
from bakeoff.bundle import PACKAGE, ROOT
from bakeoff.data.spec import DataSpec
from bakeoff.files import sha256, write_text
from bakeoff.models.registry import MODELS
from bakeoff.pipeline.plan import Plan

Recipe = dict[str, Any]
IMPORT = re.compile(r"^\s*from bakeoff((?:\.\w+)*) import (\w+)?", re.M)
LIBRARIES = ("numpy", "numba", "scipy", "pyarrow", "matplotlib", "snakemake")


def changed_recipes(plan: Plan) -> dict[Path, str]:
    texts = {Path(plan.recipe(name)): _as_text(recipe) for name, recipe in _recipes(plan)}
    return {
        path: text for path, text in texts.items() if not path.exists() or path.read_text() != text
    }


def write_recipes(plan: Plan) -> None:
    """If no job starts, as in a dry run, the old recipes come back with their time stamps."""
    changed = changed_recipes(plan)
    old = {path: (path.read_text(), path.stat().st_mtime_ns) for path in changed if path.exists()}

    @atexit.register
    def restore() -> None:
        for path, (text, time) in old.items() if not plan.has_started else ():
            write_text(path, text)
            os.utime(path, ns=(time, time))

    for path, text in changed.items():
        write_text(path, text)


def _as_text(recipe: Recipe) -> str:
    return json.dumps(recipe, indent=1, sort_keys=True)


def _recipes(plan: Plan) -> Iterator[tuple[str, Recipe]]:
    study, views = plan.study, []
    algorithms = {name: _algorithm(plan, name) for name in plan.algorithms}
    for folder, name in plan.names.items():
        dataset = plan.dataset(folder)
        checksums = {role: sha256(path) for role, path in plan.local_files(folder).items()}
        spec = dataset.model_dump(include=set(DataSpec.model_fields), exclude_defaults=True)
        if dataset.url:
            source = {key: spec.pop(key, None) for key in ("url", "sha256", "member")}
            yield f"{folder}/download", source
            checksums["path"] = source["sha256"]
        spec |= {"path": checksums.get("path")}
        if "holdout" in checksums:
            spec["holdout"] = {"path": checksums["holdout"]}
        yield f"{folder}/encode", {"spec": spec, "seed": study.seed} | _code("encode")
        yield f"{folder}/split", _split(plan, folder) | _code("split")
        for algorithm in plan.algorithms_on(folder):
            yield f"{folder}/algorithms/{algorithm}", algorithms[algorithm]
        if plan.compares_rules(folder):
            yield f"{folder}/compare_rules", {"simulate": spec["simulate"]} | _code("compare_rules")
        view: Recipe = {
            "name": name,
            "folder": folder,
            "algorithms": sorted(plan.algorithms_on(folder)),
        }
        view["compares_rules"] = plan.compares_rules(folder)
        yield f"{folder}/plot", view | _code("plot")
        settings = dataset.model_dump(exclude_defaults=True, exclude={"algorithms"})
        for owner in (settings, settings.get("holdout", {})):
            if "path" in owner:  # a report is sent to others, who need not see our folders
                owner["path"] = Path(owner["path"]).name
        views.append(view | {"settings": settings, "checksums": checksums})

    for name, recipe in algorithms.items():
        places = {
            plan.names[folder]: {"folder": folder, "records": plan.record_names(folder, name)}
            for folder in plan.folders_of(name)
        }
        about = {"algorithm": name, "model": recipe["model"], "settings": recipe["settings"]}
        yield f"{name}.summarise", about | {"datasets": places} | _code("summarise")
    yield "draw_tree", _code("draw_tree")
    yield (
        "report",
        _report(plan, views) | _code("report", *(PACKAGE / "report/templates").iterdir()),
    )


def _split(plan: Plan, folder: str) -> Recipe:
    study, dataset = plan.study, plan.dataset(folder)
    metric = dataset.metric or study.metric
    return {
        "seed": study.seed,
        "cv": study.cv.model_dump(),
        "metric": metric,
        "costs": dataset.costs,
        "sample_rows": study.sample_rows,
    }


def _algorithm(plan: Plan, name: str) -> Recipe:
    entry = plan.study.algorithms[name]
    scripts = [_script(rule) for rule in ("evaluate", "cross_validate")]
    if entry.model in MODELS:
        sources = [Path(inspect.getfile(MODELS[entry.model].cls))]
    else:  # a guest: its own file, and that of its package, which as a rule holds the version
        modules = {entry.model.rpartition(".")[0], entry.model.partition(".")[0]}
        origins = [spec.origin for module in modules if (spec := util.find_spec(module))]
        sources = [PACKAGE / "models/guest.py", *(Path(path) for path in origins if path)]
    about = {"model": entry.model, "settings": entry.settings, "decision": entry.decision}
    return about | {"time_limit": plan.time_limit(name)} | _code("train", *scripts, *sources)


def _report(plan: Plan, datasets: list[Recipe]) -> Recipe:
    algorithms = {
        name: entry.model_dump(include={"model", "decision", "time_limit"}, exclude_defaults=True)
        | entry.settings
        for name, entry in plan.study.algorithms.items()
        if name in plan.algorithms
    }
    return plan.study.model_dump(include={"seed", "cv", "metric", "sample_rows"}) | {
        "datasets": datasets,
        "algorithms": algorithms,
        "command": plan.command,
        "versions": {"bakeoff": __version__, "python": platform.python_version()} | _libraries(),
    }


@cache
def _libraries() -> dict[str, str]:
    return {name: metadata.version(name) for name in LIBRARIES}


def _script(rule: str) -> Path:
    return ROOT / "workflow" / "scripts" / f"{rule}.py"


@cache
def _code(rule: str, *others: Path) -> Recipe:
    """One checksum of a rule's script, these other files, and all of bakeoff that they import."""
    files, waiting = set(), [_script(rule), *others]
    while waiting:
        if (file := waiting.pop()) not in files:
            files.add(file)
            waiting += _imports(file)
    digest = hashlib.sha256("".join(sorted(map(sha256, files))).encode()).hexdigest()
    return {"code": digest, "libraries": [_libraries()[name] for name in ("numpy", "numba")]}


@cache
def _imports(file: Path) -> list[Path]:
    if file == PACKAGE / "models/registry.py":
        return []  # it imports every model; a job depends on its own only
    found = []
    for module, name in IMPORT.findall(file.read_text("utf-8", "replace")):
        stem = PACKAGE.joinpath(*module.split("."))
        found += [stem.with_suffix(".py"), stem / f"{name}.py"]
    return [path for path in found if path.is_file()]
