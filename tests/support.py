"""What several test files need: tables, and ways to run the product as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from bakeoff.config import read_study, validate
from bakeoff.data.prepare import prepare
from bakeoff.data.spec import DataSpec

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
CAR = ROOT / "data" / "car.data"


def car(ordered=True):
    """Features and classes of Car Evaluation."""
    spec = validate(read_study(ROOT / "config.yaml")).datasets["car"]
    frame = pd.read_csv(CAR, names=spec.columns, dtype=str)
    y = frame.pop("class")
    for name in frame.columns if ordered else ():
        frame[name] = pd.Categorical(frame[name], spec.ordered[name], ordered=True)
    return frame, y


def mixed(seed=0, rows=150, classes=3, missing=0.05):
    """Numeric, categorical and ordered columns with missing cells, and a learnable class."""
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=rows)
    noisy = np.where(rng.random(rows) < 0.7, y % 3, rng.integers(3, size=rows))
    frame = pd.DataFrame(
        {
            "length": (y + rng.normal(0, 0.5, rows)).round(2),
            "count": rng.poisson(2 + y).astype(float),
            "colour": np.array(["red", "green", "blue"])[noisy],
            "shape": rng.choice(["round", "flat", "long", "odd"], rows),
            "size": pd.Categorical.from_codes(rng.integers(3, size=rows), ["S", "M", "L"], True),
        }
    )
    return frame.mask(rng.random(frame.shape) < missing), np.array([f"k{k}" for k in y])


def write_table(path, seed=0, rows=150, **options):
    X, y = mixed(seed, rows, **options)
    X.assign(kind=y).to_csv(path, index=False)
    return path


def read(path, **settings):
    """The data set and profile of a file."""
    return prepare(DataSpec(path=str(path), **settings), 0)


def findings(profile, code):
    return [finding.message for finding in profile.findings if finding.code == code]


def load(path):
    return json.loads(Path(path).read_text("utf-8"))


def run(*command, cwd, status=0, **environment):
    """Run a program of the environment. Whatever happens, the user sees no traceback."""
    command = [str(BIN / command[0]), *map(str, command[1:])]
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def write_study(folder, algorithms, datasets=None, **settings):
    study = {"cv": {"folds": 3, "repeats": 1}, "datasets": datasets or {"t": {"path": "t.csv"}}}
    study |= {"algorithms": algorithms} | settings
    Path(folder, "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))


def snakemake(folder, *arguments, cores=2, **options):
    snakefile = ["--snakefile", ROOT / "Snakefile", "--cores", cores]
    return run(
        "snakemake", *arguments, *snakefile, "--configfile", "study.yaml", cwd=folder, **options
    )


def without_timing(path):
    result = load(path)
    for entry in result["datasets"].values():
        del entry["timing"]
    return result
