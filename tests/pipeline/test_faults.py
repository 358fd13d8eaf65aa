"""No fault takes finished work with it, or passes for a result."""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from support import BIN, load, run, snakemake, without_timing, write_study, write_table

from bakeoff import BakeoffError
from bakeoff.files import atomic

GUESTS = """
import os, pathlib, signal
import numpy as np

class Moody:
    def __init__(self, fault=None):
        self.fault = fault
    def get_params(self):
        return {"fault": self.fault}
    def fit(self, X, y):
        if not pathlib.Path(__file__).with_name("mended").exists():
            if self.fault == "killed":
                os.kill(os.getpid(), signal.SIGKILL)
            raise MemoryError() if self.fault == "memory" else ValueError("no <b>luck</b>")
        return self
    def predict(self, X):
        return np.zeros(len(X), int)
"""


def test_failures_are_reported_and_tried_again(tmp_path):
    write_table(tmp_path / "t.csv")
    (tmp_path / "guests.py").write_text(GUESTS)
    moody = {
        fault: {"model": "guests.Moody", "fault": fault} for fault in ("raises", "memory", "killed")
    }
    # One epoch of this network is a single kernel call of many seconds.
    slow = {"model": "mlp", "layers": 20, "units": 1500, "batch_size": 1, "time_limit": 1.5}
    write_study(tmp_path, moody | {"slow": slow, "naive_bayes": None})
    command, options = (
        ("bakeoff", "run", "study.yaml"),
        {"cwd": tmp_path, "PYTHONPATH": str(tmp_path)},
    )
    run(*command, status=1, **options)
    results = tmp_path / "results"
    verdict, report = (
        load(results / "summary.json")["datasets"]["t"],
        (results / "report.md").read_text(),
    )
    assert verdict["best"] == "naive_bayes"
    assert "no <b>luck" in verdict["failed"]["raises"]["reason"] and "<b>" not in report
    assert all("memory" in verdict["failed"][name]["reason"] for name in ("memory", "killed"))
    assert load(results / "slow.json")["datasets"]["t"]["status"] == "timed_out"
    assert report.index("slow timed out") < report.index("naive_bayes")
    assert "ValueError" in (results / verdict["failed"]["raises"]["log"]).read_text()
    refusal = run(
        "bakeoff", "predict", results, "t.csv", "--algorithm", "raises", status=1, **options
    )
    assert "No model was fitted" in refusal.stderr

    kept = (results / "t/naive_bayes/model.npz").stat().st_mtime_ns
    (tmp_path / "mended").touch()
    write_study(tmp_path, moody | {"naive_bayes": None})
    run(*command, **options)
    assert load(results / "summary.json")["datasets"]["t"]["failed"] == {}
    assert (results / "t/naive_bayes/model.npz").stat().st_mtime_ns == kept


def test_report_is_written_when_every_algorithm_fails(tmp_path):
    write_table(tmp_path / "t.csv")
    write_study(tmp_path, {"tree": {"model": "cart", "time_limit": 1e-5}})
    assert "tree timed out" in snakemake(tmp_path, status=1).stderr
    assert "tree timed out" in (tmp_path / "results/report.md").read_text()
    assert "rule train" in snakemake(tmp_path, "--dry-run").stdout


def start(folder, out):
    command = [BIN / "bakeoff", "run", "study.yaml", "--out", out]
    return subprocess.Popen(
        command,
        cwd=folder,
        start_new_session=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_twenty_interruptions_and_a_live_lock(tmp_path):
    write_table(tmp_path / "t.csv")
    write_study(
        tmp_path,
        ["majority", "naive_bayes", "c45"],
        {"t": {"path": "t.csv", "holdout": {"first": 99}}},
    )
    calm = start(tmp_path, "calm")
    assert calm.stderr.readline()  # it is under way
    os.killpg(calm.pid, signal.SIGSTOP)
    refusal = run("bakeoff", "run", "study.yaml", "--out", "calm", cwd=tmp_path, status=1)
    os.killpg(calm.pid, signal.SIGCONT)
    assert "Another run is using" in refusal.stderr
    assert calm.communicate() and calm.returncode == 0

    rng, n_folders, n_interrupted = random.Random(0), 1, 0
    while n_interrupted < 20:
        process = start(tmp_path, f"rough{n_folders}")
        if rng.random() < 0.6:
            process.stderr.readline()  # past the start, however slow the machine
        time.sleep(rng.uniform(0, 1.2))
        with suppress(ProcessLookupError):
            # Ctrl-C, everything killed, or only the main process killed
            kill, how = rng.choice([(os.killpg, 2), (os.killpg, 9), (os.kill, 9)])
            kill(process.pid, how)
        process.communicate()
        n_interrupted += process.returncode != 0
        n_folders += process.returncode == 0
    run("bakeoff", "run", "study.yaml", "--out", f"rough{n_folders}", cwd=tmp_path)
    for rough in tmp_path.glob("rough*"):
        assert load(rough / "summary.json") == load(tmp_path / "calm/summary.json")
        for name in ("majority.json", "naive_bayes.json", "c45.json"):
            assert without_timing(rough / name) == without_timing(tmp_path / "calm" / name)


def test_full_disk_keeps_the_old_file(tmp_path):
    (path := tmp_path / "result").write_text("old")
    with pytest.raises(BakeoffError, match="No space left"), atomic(path) as scratch:
        scratch.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


KERNEL = "from bakeoff.models.compiled.jit import kernel\n@kernel\n"
KERNELS = {
    "inner.py": f"{KERNEL}def answer(): return 1\n",
    "outer.py": f"from inner import answer\n{KERNEL}def ask(): return answer()\n",
}


def test_kernel_cache(tmp_path):
    def ask(**environment):
        return run(
            sys.executable,
            "-B",
            "-c",
            "import outer; print(outer.ask())",
            cwd=tmp_path,
            **environment,
        ).stdout

    for name, source in KERNELS.items():
        (tmp_path / name).write_text(source)
    (tmp_path / "__pycache__").touch()  # a file, so that no cache can be written even by root
    assert ask(XDG_CACHE_HOME=os.devnull, HOME=os.devnull, NUMBA_CACHE_DIR="") == "1\n"
    (tmp_path / "__pycache__").unlink()
    assert ask(NUMBA_CACHE_DIR="") == "1\n"
    (tmp_path / "inner.py").write_text(KERNELS["inner.py"].replace("1", "2"))
    assert ask(NUMBA_CACHE_DIR="") == "2\n"  # the caller in another file is not stale


def test_cold_parallel_jobs_share_one_cache(tmp_path):
    write_table(tmp_path / "t.csv")
    write_study(tmp_path, {name: {"model": "naive_bayes"} for name in "ab"})
    done = run(
        "bakeoff",
        "run",
        "study.yaml",
        "--cores",
        4,
        cwd=tmp_path,
        NUMBA_CACHE_DIR=str(tmp_path / "cache"),
    )
    assert "Compiling" in done.stderr
    first, second = (without_timing(tmp_path / f"results/{name}.json") for name in "ab")
    assert first["datasets"] == second["datasets"]
