"""JSON: what the format declares is believed."""

import json
import re

import pytest
from support import findings, read
from tables import (
    TREES,
    WRITERS,
    assert_is_trees,
    cells,
    labels,
)

from bakeoff import BakeoffError


def test_json_records_need_not_be_alike(file):
    records = [
        {"at": {"x": 1.125}, "y": 1},
        {"at": {"x": 2.375}, "town": "10001", "tags": ["a"], "y": 2.0},
        {"y": 2, "town": "90210", "at": {"x": None}},
    ]
    data, profile = read(file(json.dumps({"count": 3, "data": records})), decimal=",")
    assert cells(data, "at.x")[:2] == [1.125, 2.375]
    assert cells(data, "town") == [None, "10001", "90210"]
    assert labels(data) == ["1", "2", "2"]
    assert "tags" in findings(profile, "nested")[0]


def test_json_with_every_value_in_quotes(file):
    assert_is_trees(read(file(WRITERS["json"](TREES.astype(str))))[0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1, "y": 2}\n{"a": 1, "y": 2,}\n', "wrong at line 2, at "),
        (TREES.to_json(), "orient='records'"),
        (TREES.to_json(orient="values"), "orient='records'"),
        (TREES.to_json(orient="split"), "orient='records'"),
        ("[]", "no single list of records"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["comma", "columns", "values", "split", "empty", "deep"],
)
def test_wrong_json(text, cause, file):
    with pytest.raises(BakeoffError, match=re.escape(cause)):
        read(file(text))
