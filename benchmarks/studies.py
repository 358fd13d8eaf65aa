"""Whole studies and commands, as users run them, on two cores."""

import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import peers
import pyarrow
import tables
import yaml

from bakeoff.archive import read_archive
from bakeoff.data.prepare import prepare
from bakeoff.data.spec import DataSpec

BIN = Path(sys.executable).parent
FOLDS = {"car": (10, 10), "letter": (4, 1), "adult": (4, 1)}  # and repeats
LINEAR_TIME = ("naive_bayes", "id3", "c45", "cart", "perceptron", "mlp", "svm_linear")


def timed(*command, cwd=None, **environment):
    """Seconds, and the output."""
    started = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return time.perf_counter() - started, done.stdout


def snakemake(folder, study=None, **environment):
    command = [BIN / "snakemake", "--snakefile", tables.ROOT / "Snakefile", "--cores", 2]
    if study:
        Path(folder, "study.yaml").write_text(yaml.safe_dump(study))
        command += ["--configfile", "study.yaml"]
    return timed(*command, cwd=folder, **environment)[0]


def against_scikit_learn(names):
    print("| Table | Folds | bakeoff | Best accuracy | Peer | Its time | Its best | Ratio |")
    print("| --- | --- | ---: | ---: | --- | ---: | ---: | ---: |")
    for name in (name for name in names if name in FOLDS):
        folds, repeats = FOLDS[name]
        dataset = {"target": 1 if name == "letter" else 15, "duplicates": "apart"}
        if name == "car":
            dataset = yaml.safe_load((tables.ROOT / "config.yaml").read_text())["datasets"]["car"]
        study = {"cv": {"folds": folds, "repeats": repeats, "tune_rows": "all"}}
        study["datasets"] = {name: dataset | {"path": str(tables.path_of(name))}}
        with TemporaryDirectory() as folder:
            ours = snakemake(folder, study)
            summary = json.loads(Path(folder, "results/summary.json").read_text())
        best = summary["datasets"][name]["ranking"][0]["mean"]
        for peer in ["scikit-learn"] + ["intelex"] * (name != "car" and bool(peers.intelex())):
            script = Path(__file__).with_name("sklearn_study.py")
            theirs, output = timed(sys.executable, script, name, folds, repeats, peer)
            print(
                f"| {name} | {repeats} × {folds} | {ours:.1f} s | "
                f"{best:.1%} | {peer} | {theirs:.1f} s "
                f"| {max(json.loads(output).values()):.1%} | {theirs / ours:.1f} |",
                flush=True,
            )


def commands(_names):
    print("| Command | Time |\n| --- | ---: |")

    def show(what, seconds):
        print(f"| {what} | {seconds:.1f} s |", flush=True)

    with TemporaryDirectory() as cache, TemporaryDirectory() as one, TemporaryDirectory() as two:
        show(
            "`snakemake`, the default study, first run ever", snakemake(one, NUMBA_CACHE_DIR=cache)
        )
        show("the same in a new folder, compiled", snakemake(two, NUMBA_CACHE_DIR=cache))
        show("the same again, with nothing to do", snakemake(two, NUMBA_CACHE_DIR=cache))
        show("`bakeoff --help`", timed(BIN / "bakeoff", "--help")[0])
        for name in ("iris", "adult"):
            file = tables.path_of("adult").with_name(f"{name}.data")
            for command in (
                ["inspect", file],
                ["run", file, "--out", name],
                ["predict", name, file],
            ):
                seconds = timed(BIN / "bakeoff", *command, cwd=one, NUMBA_CACHE_DIR=cache)[0]
                show(f"`bakeoff {command[0]}` on {name}", seconds)


def write_generated(folder, *names):
    for name in names:
        X, y = tables.load(name)
        X.round(6).assign(y=y).to_csv(Path(folder, f"{name}.csv"), index=False)


def reading(_names):
    """pandas reads on all cores, so bakeoff gets them too."""
    pyarrow.set_cpu_count(2)
    print("| 1,000,000 rows | Timed | Read and check | `pandas.read_csv` | Ratio |")
    print("| --- | --- | ---: | ---: | ---: |")
    with TemporaryDirectory() as folder:
        write_generated(folder, "1m")
        words = pd.read_csv(tables.path_of("adult"), header=None, skipinitialspace=True)
        words.sample(10**6, replace=True, random_state=0).to_csv(f"{folder}/words.csv", index=False)
        for name, what in (("1m", "20 numeric columns"), ("words", "drawn from adult")):
            path, whole = f"{folder}/{name}.csv", partial(timed, OMP_NUM_THREADS="2")
            bare = sys.executable, "-c", f"import pandas; pandas.read_csv({path!r})"
            times = {
                "commands": (
                    best_of_3(whole, BIN / "bakeoff", "inspect", path),
                    best_of_3(whole, *bare),
                ),
                "calls": (best_of_3(prepare, DataSpec(path=path), 0), best_of_3(pd.read_csv, path)),
            }
            for how, (ours, theirs) in times.items():
                print(f"| {what} | {how} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.1f} |")


def scaling(_names):
    with TemporaryDirectory() as folder:
        write_generated(folder, "100k", "1m")
        print("| Algorithm | 100,000 rows | Memory | 1,000,000 rows | Memory | Growth |")
        print("| --- | ---: | ---: | ---: | ---: | ---: |")
        for algorithm in (*LINEAR_TIME, "svm_rbf", "knn"):
            sizes = ("100k", "1m") if algorithm in LINEAR_TIME else ("100k",)
            jobs = [one_job(folder, size, algorithm) for size in sizes]
            cells = [f"{seconds:.2f} s | {megabytes:,.0f} MB" for seconds, megabytes in jobs]
            cells.append(f"{jobs[1][0] / jobs[0][0]:.1f}" if jobs[1:] else "| |")
            print(f"| {algorithm} | {' | '.join(cells)} |", flush=True)


def best_of_3(work, *arguments):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - started)
    return min(times)


def one_job(folder, size, algorithm):
    """Fit and predict time, and peak memory, of the job that holds out a fifth of the rows."""
    settings = {key: v for key, v in peers.OURS[algorithm]().get_params().items() if v is not None}
    dataset = {"path": f"{size}.csv", "holdout": {"fraction": 0.2}}
    study = {"results": size, "datasets": {"table": dataset}, "algorithms": {algorithm: settings}}
    Path(folder, "study.yaml").write_text(yaml.safe_dump(study))
    record = f"{size}/table/{algorithm}/holdout.npz"
    options = ["--snakefile", tables.ROOT / "Snakefile", "--configfile", "study.yaml"]
    timed(BIN / "snakemake", f"{size}/table/folds.npz", *options, cwd=folder)
    # A process inherits its parent's peak memory, so a small one stands between.
    relay = (
        "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = timed(sys.executable, "-c", relay, BIN / "snakemake", record, *options, cwd=folder)[1]
    return read_archive(Path(folder, record))["seconds"], int(peak) / 1024
