"""Every format gives the same table, and a setting holds in each."""

import pytest
from support import findings, read
from tables import (
    TREES,
    WRITERS,
    assert_is_trees,
    kinds,
    with_columns,
)


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_gives_the_same_table(form, file):
    data, profile = read(file(WRITERS[form](TREES)))
    assert_is_trees(data)
    assert {f.code for f in profile.findings} <= {"repeats", "duplicates"}


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize("marker", ["-999", "-999.0"])
def test_missing_holds_in_every_format(form, marker, file):
    frame = with_columns(whole=[-999, 1, 2], fraction=[-999.0, 0.5, 1.5], word=["x", "p", "q"])
    frame.loc[0, "kind"] = "x"
    _, profile = read(file(WRITERS[form](frame)), missing=[marker, "x"])
    assert [column.missing for column in profile.columns] == [0, 19, 19, 19]
    assert profile.columns[3].levels == ["p", "q"]
    assert set(profile.classes) == {"oak", "elm"}


@pytest.mark.parametrize("form", WRITERS)
def test_kinds_and_names_can_be_set_in_every_format(form, file):
    path = file(WRITERS[form](with_columns(a=[1, 2, 3], b=["10", "20"], c=["lo", "hi"])))
    order = {"C": ["lo", "hi"]}
    data, _ = read(path, columns=[*"SABCK"], categorical=["A"], numeric=["B"], ordered=order)
    assert kinds(data) == {"S": "numeric", "A": "categorical", "B": "numeric", "C": "ordered"}


@pytest.mark.parametrize("form", WRITERS)
def test_accents_are_composed_in_every_format(form, file):
    _, profile = read(file(WRITERS[form](with_columns(town=["Nin\u0303o", "Ni\xf1o", "Port"]))))
    assert profile.columns[1].levels == ["Ni\xf1o", "Port"]


def test_a_setting_without_meaning_is_reported(file):
    _, profile = read(file(TREES.to_parquet()), separator=";")
    assert "Parquet, which has no use for separator" in findings(profile, "setting")[0]
