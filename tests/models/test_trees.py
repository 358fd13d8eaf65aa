import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive_splits import every_split, gini
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier
from support import car, mixed, read

from bakeoff import C45, CART, ID3
from bakeoff.models.trees.nodes import BY_CODE, LEAF

# Li Hang, Statistical Learning Methods, table 5.1
LOAN = pd.DataFrame(
    {
        "age": ["young"] * 5 + ["middle"] * 5 + ["old"] * 5,
        "job": list("nnyynnnynnnnyyn"),
        "house": list("nnnynnnyyyyynnn"),
        "credit": list("fggfffggeeeggef"),
    }
)
APPROVED = list("nnyynnnyyyyyyyn")
WEKA = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def has_gain(X, y, gain):
    """Does ID3 split the root just below this minimum gain, and not just above it?"""
    sizes = [ID3(min_gain=gain + step).fit(X, y).facts()["nodes"] for step in (-6e-4, 6e-4)]
    return sizes[0] > 1 == sizes[1]


@pytest.mark.parametrize(
    ("name", "gain"), [("age", 0.083), ("job", 0.324), ("house", 0.420), ("credit", 0.363)]
)
def test_loan_gains(name, gain):
    assert has_gain(LOAN[[name]], APPROVED, gain)


def test_weather_gains(real_data):
    path = real_data / "classic/weather.nominal.arff"
    gains = {"outlook": 0.2467, "temperature": 0.0292, "humidity": 0.1518, "windy": 0.0481}
    for name, gain in gains.items():
        data, _ = read(path, ignore=[other for other in gains if other != name])
        assert has_gain(data.table, data.target.labels, gain)


@pytest.mark.parametrize("model", [ID3(), C45(), CART(ccp_alpha=0)])
def test_loan_tree(model):
    assert set(model.fit(LOAN, APPROVED).rules()) == {
        "IF house = y THEN y",
        "IF house = n AND job = y THEN y",
        "IF house = n AND job = n THEN n",
    }


def test_id3_on_the_course_split():
    X, y = car()
    model = ID3().fit(X[:1350], y[:1350])
    assert model.score(X[:1350], y[:1350]) == 1
    assert 258 <= (model.predict(X[1350:]) == y[1350:]).sum() <= 266


def test_value_without_a_branch_gets_the_classes_of_its_node():
    X = pd.DataFrame({"a": list("xxzz"), "b": list("pqrp")})
    model = ID3().fit(pd.concat([X, X[2:], X[2:]]), ["yes"] + ["no"] * 7)
    np.testing.assert_allclose(model.predict_proba(pd.DataFrame({"a": ["x"], "b": ["r"]})), 0.5)


def test_c45_on_car():
    facts = C45().fit(*car(ordered=False)).facts()
    assert (facts["leaves"], facts["nodes"]) == (131, 182)


J48_SIZES = {
    "weather.nominal.arff": (5, 8),
    "weather.numeric.arff": (5, 8),
    "iris.data": (5, 9),
    "vote.arff": (6, 11),
    "tic-tac-toe.data": (95, 142),
    "soybean.arff": (61, 93),
    "kr-vs-kp.arff": (31, 59),
    "splice.arff": (184, 229),
    "diabetes.arff": (20, 39),
    "segment.arff": (39, 77),
    "credit-g.arff": (103, 140),
    "hypothyroid.arff": (15, 29),
}


def with_every_column(path, **settings):
    names = [column.name for column in read(path)[1].columns]
    return read(path, keep=names, **settings)[0]


@pytest.mark.parametrize("name", J48_SIZES)
def test_c45_has_the_size_of_j48(name, real_data):
    data = with_every_column(real_data / "classic" / name)
    facts = C45().learn(data.table, data.target).facts()
    assert (facts["leaves"], facts["nodes"]) == J48_SIZES[name]


def test_c45_on_credit_a(real_data):
    """The ARFF version declares a value of column 4 that no row has, which J48 gives a leaf."""
    frame = pd.read_csv(real_data / "classic/crx.data", header=None, na_values="?")
    frame[3] = pd.Categorical(frame[3], ["u", "y", "l", "t"])
    facts = C45().fit(frame.iloc[:, :15], frame[15]).facts()
    assert (facts["leaves"], facts["nodes"]) == (30, 42)


def in_preorder(model, index=0):
    """Each branch as J48 prints it: column, threshold or value, and a leaf's rows."""
    node = model.tree_.nodes[index]
    column = model.columns_[node["column"]]
    for branch in range(node["n_children"]):
        child = node["first_child"] + branch
        is_leaf = model.tree_.nodes[child]["column"] == LEAF
        test = column.levels[branch] if node["route"] == BY_CODE else node["threshold"]
        yield column.name, test, model.tree_.counts[child].sum() if is_leaf else None
        if not is_leaf:
            yield from in_preorder(model, child)


def assert_same_tree_as_j48(path, options, **settings):
    if not (WEKA.exists() and shutil.which("java")):
        pytest.skip("Weka is not installed")
    command = ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-t", path, "-no-cv", *options]
    printed = subprocess.check_output(command, text=True).split("------\n")[1].split("\nNumber")[0]
    lines = re.findall(r"^[| ]*(.+?) (<=|>|=) (.+?)(?:: .+ \(([\d.]+)[/\d.]*\))?$", printed, re.M)
    data = with_every_column(path)
    ours = list(in_preorder(C45(**settings).learn(data.table, data.target)))
    assert len(ours) == len(lines) > 0
    for (name, test, rows), (their_name, sign, value, their_rows) in zip(ours, lines, strict=True):
        assert name == their_name
        assert test == (value if sign == "=" else pytest.approx(float(value), abs=1e-6))
        assert rows == (pytest.approx(float(their_rows), abs=0.006) if their_rows else None)


VARIANTS = [
    ([], {}),
    (["-U"], {"prune": False}),
    (["-S", "-M", "5"], {"subtree_raising": False, "min_rows": 5}),
]


@pytest.mark.parametrize("name", [name for name in J48_SIZES if name.endswith("arff")])
def test_whole_tree_is_that_of_j48(name, real_data):
    assert_same_tree_as_j48(real_data / "classic" / name, [])


@pytest.mark.parametrize(("options", "settings"), VARIANTS)
def test_whole_tree_with_many_missing_cells(options, settings, tmp_path):
    X, y = mixed(rows=3000, classes=4, missing=0.2)
    kinds = ["numeric", "numeric", "{red,green,blue}", "{round,flat,long,odd}", "{S,M,L}"]
    header = [f"@attribute {name} {kind}" for name, kind in zip(X, kinds, strict=True)]
    rows = X.assign(y=y).to_csv(header=False, index=False, na_rep="?")
    path = tmp_path / "mixed.arff"
    path.write_text(
        "\n".join(["@relation r", *header, "@attribute y {k0,k1,k2,k3}", "@data", rows])
    )
    assert_same_tree_as_j48(path, options, **settings)


@given(st.integers(0, 9999), st.integers(15, 300), st.integers(2, 5), st.sampled_from([0, 0.2]))
def test_cart_finds_the_split_of_a_naive_search(seed, rows, classes, missing):
    X, y = mixed(seed, rows, classes, missing)
    for name in X:
        stops = CART(ccp_alpha=0, max_depth=1).fit(X[[name]], y).stops(X[[name]])
        if stops.any():
            best = min(gini(y, left) for left in every_split(X[name]))
            assert gini(y, stops == 1) == pytest.approx(best)


def test_cart_orders_many_categories_exactly_for_two_classes():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame({"c": rng.choice(list("abcdefghijk"), 300)}), rng.integers(2, size=300)
    stops = CART(ccp_alpha=0, max_depth=1).fit(X, y).stops(X)
    assert gini(y, stops == 1) == pytest.approx(min(gini(y, left) for left in every_split(X["c"])))


@pytest.mark.parametrize("seed", range(3))
def test_pruning_path_is_that_of_scikit_learn(seed):
    X, y = make_classification(
        2000, 6, n_informative=4, n_redundant=0, n_classes=3, flip_y=0.2, random_state=seed
    )
    X = X.astype(np.float32)  # what scikit-learn splits on; large leaves avoid tied splits
    theirs = DecisionTreeClassifier(min_samples_leaf=30, random_state=0)
    alphas = theirs.cost_complexity_pruning_path(X, y).ccp_alphas[1:]
    np.testing.assert_allclose(CART(ccp_alpha=0, min_rows=30).fit(X, y).pruning_path(), alphas)
    alpha = alphas[-8:-6].mean()
    expected = theirs.set_params(ccp_alpha=alpha).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(
        CART(ccp_alpha=alpha, min_rows=30).fit(X, y).predict_proba(X), expected
    )


def test_cart_prunes_noise_by_default():
    rng = np.random.default_rng(0)
    X = rng.random((1000, 3))
    assert CART().fit(X, (X[:, 0] > 0.5) ^ (rng.random(1000) < 0.2)).facts()["leaves"] == 2


def holds(test, row):
    """One printed condition, read as a person would."""
    if test.startswith("("):
        return any(holds(part, row) for part in test[1:-1].split(" or "))
    if match := re.fullmatch(r"(\w+) is (missing|known)", test):
        return pd.isna(row[match[1]]) == (match[2] == "missing")
    if match := re.fullmatch(r"(\w+) (?:= (.+)|in \{(.+)\})", test):
        return row[match[1]] in (match[2] or match[3]).split(", ")
    if match := re.fullmatch(r"(\w+) > (\S+)", test):
        return row[match[1]] > float(match[2])
    low, name, high = re.fullmatch(r"(?:(\S+) < )?(\w+) <= (\S+)", test).groups()
    return float(low or "-inf") < row[name] <= float(high)


@pytest.mark.parametrize("model", [ID3(), C45(), CART(ccp_alpha=0)])
@pytest.mark.parametrize("table", ["car", "mixed"])
def test_printed_rules_give_the_predictions(model, table):
    X, y = car() if table == "car" else mixed(rows=900)
    model.fit(X[::5], y[::5])
    X = X[1::3].dropna() if isinstance(model, C45) else X[1::3]  # C4.5 blends branches instead
    rules = [re.fullmatch("IF (.+) THEN (.+)", rule).groups() for rule in model.rules()]
    for row, predicted in zip(X.to_dict("records"), model.predict(X), strict=True):
        fired = [
            label for tests, label in rules if all(holds(t, row) for t in tests.split(" AND "))
        ]
        assert fired == [predicted]
