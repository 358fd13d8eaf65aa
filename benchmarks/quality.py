"""How good is bakeoff's own pick on rows that it has not seen, beside the strong learners?"""

import io
import json
import os
import time
import warnings
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import arena
import pandas as pd
from commands import BIN, timed
from rivals import RIVALS

import bakeoff


def run(options):
    warnings.simplefilter("ignore")
    bakeoff.Boosting().fit(*arena.split("classic/crx.data")[:2])  # compiles
    for title, files in (("Chosen on", arena.CHOSEN_ON), ("Kept back", arena.KEPT_BACK)):
        print(
            f"| {title} | Rows | Winner | Its error | Over CatBoost | Best rival | Over it "
            "| `Boosting` over CatBoost | Its time | CatBoost's |\n"
            "| --- | ---: | --- | ---: | ---: | --- | ---: | ---: | ---: | ---: |"
        )
        rows = [one_table(file, options.keep) for file in files]
        winner, hindsight, boosting, speed = map(geometric_mean, zip(*rows, strict=True))
        print(
            f"| Geometric mean | | | | **{winner:.3f}** | | **{hindsight:.3f}** "
            f"| **{boosting:.3f}** | **1 / {speed:.0f}** | |\n"
        )


def one_table(file, keep):
    name, data = Path(file).name.split(".")[0], arena.split(file)
    rivals = rival_results(name, data, keep)
    (catboost, catboost_seconds), best_rival = rivals["CatBoost"], min(rivals, key=rivals.get)
    boosting, seconds = judged(
        lambda X, y, new: bakeoff.Boosting().fit(X, y).predict_proba(new), data
    )
    winner, error = own_pick(*data)
    ratios = error / catboost, error / rivals[best_rival][0], boosting / catboost
    print(
        f"| {name} | {len(data[1]):,} | {winner} | {error:.4f} | {ratios[0]:.2f} | {best_rival} "
        f"| {ratios[1]:.2f} | {ratios[2]:.2f} | {seconds:.2f} s | {catboost_seconds:.1f} s |",
        flush=True,
    )
    return *ratios, catboost_seconds / seconds


def judged(learner, data):
    """Its error on the new rows, and its processor time."""
    started = time.process_time()
    probabilities = learner(*data[:3])
    seconds = time.process_time() - started
    return arena.error(data[3], probabilities), seconds


def rival_results(name, data, keep):
    """They take most of the time and do not change with bakeoff, so a folder can keep them."""
    kept = keep and Path(keep, f"{name}.json")
    if kept and kept.exists():
        return json.loads(kept.read_text())
    results = {rival: judged(learner, data) for rival, learner in RIVALS.items()}
    if kept:
        kept.write_text(json.dumps(results))
    return results


def own_pick(X, y, new, new_y):
    """As a user gets it: `bakeoff run` with no settings, then `bakeoff predict`."""
    with TemporaryDirectory() as folder:
        X.assign(label=y).to_csv(f"{folder}/t.csv", index=False)
        new.to_csv(f"{folder}/new.csv", index=False)
        timed(BIN / "bakeoff", "run", "t.csv", "--cores", len(os.sched_getaffinity(0)), cwd=folder)
        printed = timed(BIN / "bakeoff", "predict", "results", "new.csv", cwd=folder)[1]
        verdict = json.loads(Path(folder, "results/summary.json").read_text())["datasets"]["t"]
    shares = pd.read_csv(io.BytesIO(printed))[[f"p({label})" for label in range(y.max() + 1)]]
    return verdict["favourite"], arena.error(new_y, shares.to_numpy())
