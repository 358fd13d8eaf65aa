"""No score has seen its own test rows: not in fitting, scaling, tuning, calibrating or blending."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import load, mixed, run, write_study
from trials import dataset, final_runs, outcomes, protocol_of, trial_of

from bakeoff.data.labels import to_target
from bakeoff.data.table import Table
from bakeoff.evaluation import metrics, runs
from bakeoff.models.held_out import held_out_splits
from bakeoff.models.registry import DEFAULT_ALGORITHMS
from bakeoff.models.tuning import Tuning

EVERY = [*(name for name in DEFAULT_ALGORITHMS if name != "blend"), "blend"]


def first_fold(data, folds, protocol):
    found = {}
    for name in EVERY:
        members = found if name == "blend" else {}
        found[name] = runs.cross_validate(trial_of(name, protocol), data, folds, [0], members).folds
    return {name: own[0] for name, own in found.items()}


@pytest.mark.parametrize("metric", ["accuracy", "macro_f1"])
def test_a_test_row_changes_nothing_but_its_own_answer(metric):
    X, y = mixed()
    X.loc[::15, "length"] *= 30  # far enough out for robust scaling to matter
    data = dataset(X, y)
    folds, protocol = protocol_of(data, metric, folds=3, repeats=1)
    test = folds.split(0).test
    labels, cells = data.target.labels.copy(), data.table.cells.copy()
    labels[test] = (labels[test] + 1) % 3
    cells[test[10:], 0], cells[test[10:], 1] = 1e9, 0.12345
    altered = replace(
        data, table=Table(data.table.columns, cells), target=replace(data.target, labels=labels)
    )
    before, after = first_fold(data, folds, protocol), first_fold(altered, folds, protocol)
    for name in EVERY:
        assert before[name].merits == after[name].merits, name
        assert (before[name].answers["test"][:10] == after[name].answers["test"][:10]).all(), name
        assert (before[name].predicted[:10] == after[name].predicted[:10]).all(), name


def test_inner_splits_keep_groups_together_and_test_on_other_rows():
    groups = np.arange(600) // 6
    target = to_target(np.random.default_rng(0).integers(2, size=600), groups=groups)
    splits = held_out_splits(target, 0) + Tuning(3, 300).splits(target, 0)
    assert len(splits) == 6
    for train, test in splits:
        assert not set(groups[train]) & set(groups[test])


@pytest.mark.parametrize("name", EVERY[1:-1])
def test_held_out_probabilities_know_nothing_of_noise(name):
    """Each of 60 patients has six rows that are nearly alike, and a label drawn by lot."""
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(60), 6)
    X = rng.normal(size=(60, 5))[patient] + rng.normal(0, 0.01, (360, 5))
    data = dataset(X, rng.integers(2, size=60)[patient], groups=patient)
    rows, shares = final_runs([name], data, protocol_of(data)[1])[1][name].held_out
    assert metrics.auc(data.target.labels[rows], shares.astype(float)) < 0.75


def test_models_that_memorise_get_nowhere_on_noise(tmp_path):
    """Through the whole pipeline, with plain rows and with groups of rows that are nearly alike."""
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(400, 4))).add_prefix("x")
    noise.assign(y=rng.integers(2, size=400)).to_csv(tmp_path / "plain.csv", index=False)
    patient = np.repeat(np.arange(100), 4)
    visits = noise.iloc[patient] + rng.normal(0, 0.01, (400, 4))
    visits = visits.assign(patient=patient, y=rng.integers(2, size=100)[patient])
    visits.to_csv(tmp_path / "visits.csv", index=False)
    holdout = {"holdout": {"fraction": 0.4}}
    datasets = {
        "plain": {"path": "plain.csv"} | holdout,
        "visits": {"path": "visits.csv", "group": "patient"} | holdout,
    }
    algorithms = {"knn": {"k": 1}, "cart": {"ccp_alpha": 0}}
    write_study(tmp_path, algorithms, datasets)
    run("bakeoff", "run", "study.yaml", cwd=tmp_path)
    for name in datasets:
        assert load(tmp_path / "results/summary.json")["datasets"][name]["best"] is None
        for algorithm in algorithms:
            outcome = load(tmp_path / f"results/{algorithm}.json")["datasets"][name]
            assert outcome["cv"]["train_accuracy"] == outcome["holdout"]["train_accuracy"] == 1
            assert outcome["cv"]["accuracy"]["mean"] == pytest.approx(0.5, abs=0.15)
            assert outcome["holdout"]["test_accuracy"] == pytest.approx(0.5, abs=0.2)


def test_the_summary_scores_each_fold_against_its_own_rows():
    data = dataset(*mixed(rows=200))
    folds, _ = protocol_of(data, folds=4, repeats=2)
    own = []
    for train, test in map(folds.split, range(8)):
        model = trial_of("naive_bayes", protocol_of(data)[1]).new_model().learn(*data.take(train))
        own.append(np.mean(model.scores(data.take(test)[0]).argmax(1) == data.target.labels[test]))
    reported = outcomes(["naive_bayes"], data, folds=4, repeats=2)["naive_bayes"].cv.accuracy
    np.testing.assert_allclose(reported.by_fold, own)
    assert not (folds.folds[0] == folds.folds[1]).all()
