"""A cached result is always the right one, and nothing is done twice."""

import os
import re
import shutil

import pytest
from support import ROOT, load, run, snakemake, without_timing, write_study, write_table

BAYES, CART = {"model": "naive_bayes", "alpha": 1, "binarize": 2}, {"model": "cart"}
ALGORITHMS = {"bayes": BAYES, "cart": CART}
FITS = {"train", "cross_validate"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    write_table(folder / "t.csv")
    write_study(folder, ALGORITHMS)
    snakemake(folder)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    """A finished study, moved elsewhere and without Snakemake's own memory of it."""
    shutil.copytree(finished, tmp_path / "study", ignore=shutil.ignore_patterns(".snakemake"))
    return tmp_path / "study"


def planned(folder, *arguments, **options):
    """(rule, algorithm, data set) of each job that would run."""
    done = snakemake(folder, *arguments, "--dry-run", **options)
    _, *parts = re.split(r"rule (\w+):\n", done.stdout + done.stderr)
    wildcards = [dict(re.findall(r"(algorithm|dataset)=(\w+)", text)) for text in parts[1::2]]
    pairs = zip(parts[::2], wildcards, strict=True)
    return {(rule, found.get("algorithm"), found.get("dataset")) for rule, found in pairs}


def refitted(jobs):
    return {(algorithm, dataset) for rule, algorithm, dataset in jobs if rule in FITS}


def test_nothing_changed_nothing_runs(folder):
    (folder / "t.csv").touch()
    write_study(folder, {"cart": CART, "bayes": dict(reversed(BAYES.items()))})
    assert planned(folder) == set()


def test_one_algorithm_builds_alone(folder):
    shutil.rmtree(folder / "results")
    assert {algorithm for _, algorithm, _ in planned(folder, "results/cart.json")} == {"cart", None}


def test_swapped_settings_rerun_that_algorithm(folder):
    write_study(folder, ALGORITHMS | {"bayes": BAYES | {"alpha": 2, "binarize": 1}})
    jobs = planned(folder)
    assert {algorithm for _, algorithm, _ in jobs} == {"bayes", None}
    assert {rule for rule, _, _ in jobs} == {*FITS, "summarise", "plot", "report", "all"}
    write_study(folder, ALGORITHMS)
    assert planned(folder) == set()  # the dry run left no trace


def test_two_ways_of_running_share_a_folder(folder):
    def run_with(alpha, *command):
        write_study(folder, {"bayes": BAYES | {"alpha": alpha}})
        run(*command, cwd=folder) if command else snakemake(folder)
        return without_timing(folder / "results/bayes.json")

    first = run_with(5)
    assert run_with(500, "bakeoff", "run", "study.yaml")["datasets"] != first["datasets"]
    assert run_with(5) == first


def test_additions_run_only_new_work(folder):
    datasets = {"t": {"path": "t.csv"}, "u": {"path": "t.csv", "algorithms": ["cart"]}}
    write_study(folder, ALGORITHMS | {"knn": None}, datasets)
    assert refitted(planned(folder)) == {("knn", "t"), ("cart", "u")}


def test_removed_algorithm_leaves_the_report(folder):
    write_study(folder, {"bayes": BAYES})
    assert "rule train" not in snakemake(folder).stderr
    assert "cart" not in (folder / "results/report.md").read_text()


def test_new_data_under_an_old_time_stamp(folder):
    os.utime(write_table(folder / "t.csv", seed=1, rows=90), (0, 0))
    assert refitted(planned(folder)) == {("bayes", "t"), ("cart", "t")}
    snakemake(folder, "results/t/protocol.json")
    assert load(folder / "results/t/protocol.json")["rows"] == 90


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("models/naive_bayes.py", {("bayes", "t")}),
        ("models/trees/tally.py", {("cart", "t")}),
        ("report/templates/report.md.j2", set()),
    ],
)
def test_edited_source(folder, tmp_path, file, expected):
    for name in ("src", "workflow", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "Snakefile", tmp_path)
    with (tmp_path / "src/bakeoff" / file).open("a") as source:
        source.write("\n# edited\n")
    jobs = planned(folder, root=tmp_path, PYTHONPATH=str(tmp_path / "src"))
    assert refitted(jobs) == expected
    assert ("report", None, None) in jobs


def test_same_results_on_other_cores_beside_other_algorithms(finished, tmp_path):
    write_table(tmp_path / "t.csv")
    write_study(tmp_path, {"majority": None} | ALGORITHMS)
    snakemake(tmp_path, cores=1)
    for name in ALGORITHMS:
        results = (folder / f"results/{name}.json" for folder in (finished, tmp_path))
        assert without_timing(next(results)) == without_timing(next(results))


def test_a_hundred_data_sets_are_planned(folder):
    write_study(folder, None, {f"d{i}": {"path": "t.csv"} for i in range(100)})
    assert len(refitted(planned(folder))) == 1000
