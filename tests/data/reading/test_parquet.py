"""Parquet: what the format declares is believed."""

import datetime
import decimal
import io
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import findings, read
from tables import (
    KIND,
    ROWS,
    SIZE,
    TREES,
    WRITERS,
    assert_is_trees,
    cells,
    kinds,
    labels,
    with_columns,
)


@pytest.mark.parametrize("names", [[None], ["patient"], ["site", None]])
def test_pandas_index_is_no_feature_and_no_target(names, file):
    drawn = np.random.default_rng(0).choice(10_000, (len(names), ROWS), replace=False)
    frame = TREES.set_axis(pd.MultiIndex.from_arrays(drawn, names=names))
    data, profile = read(file(frame.to_parquet()))
    assert_is_trees(data)
    assert len(findings(profile, "identifier")) == len(names)


def test_parquet_types_and_order(file):
    frame = with_columns(
        town=["10001", "90210"], code=[30, 10], grade=[3, 1, 2], fit=["S", "L", "M"]
    )
    types = {
        "code": "category",
        "grade": pd.CategoricalDtype([1, 2, 3], ordered=True),
        "fit": pd.CategoricalDtype(["S", "M", "L"], ordered=True),
        "size": "float32",
    }
    data, _ = read(file(frame.astype(types).to_parquet(row_group_size=7)))
    assert [(column.kind, column.levels) for column in data.table.columns[1:]] == [
        ("categorical", ("10001", "90210")),
        ("categorical", ("10", "30")),
        ("ordered", ("1", "2", "3")),
        ("ordered", ("S", "M", "L")),
    ]
    assert cells(data, "fit") == frame["fit"].tolist()
    assert cells(data, "size") == SIZE.tolist()


@pytest.mark.parametrize("options", [{}, {"use_dictionary": False}])
def test_rarer_parquet_types(options, file):
    table = {
        "key": pa.array([uuid.UUID(int=2**127 + row).bytes for row in range(ROWS)], pa.uuid()),
        "tags": [[1, 2]] * ROWS,
        "place": [{"x": 1, "name": "a"}] * ROWS,
        "day": [datetime.date(2024, 1, 1 + row % 3) for row in range(ROWS)],
        "nothing": pa.nulls(ROWS),
        "price": [decimal.Decimal(row % 7) / 8 for row in range(ROWS)],
        "wait": [datetime.timedelta(seconds=row % 5) for row in range(ROWS)],
        "is_old": [True, False, None] * (ROWS // 3),
        "kind": KIND,
    }
    pq.write_table(pa.table(table), buffer := io.BytesIO(), **options)
    data, profile = read(file(buffer.getvalue()))
    assert kinds(data) == {"price": "numeric", "wait": "numeric", "is_old": "categorical"}
    assert cells(data, "price")[:3] == [0, 0.125, 0.25]
    left_out = {finding.column: finding.code for finding in profile.findings if finding.column}
    assert left_out == {
        "key": "identifier",
        "tags": "nested",
        "place": "nested",
        "day": "time",
        "nothing": "empty",
    }


@pytest.mark.parametrize("form", ["parquet", "json"])
def test_quantities_stored_as_text_are_pointed_out(form, file):
    path = file(WRITERS[form](with_columns(dose=["0.5", "1.5"])))
    data, profile = read(path)
    assert kinds(data)["dose"] == "categorical"
    assert "list it under numeric" in findings(profile, "codes")[0]
    assert cells(read(path, numeric=["dose"])[0], "dose")[:2] == [0.5, 1.5]


def test_names_that_repeat_or_hold_a_point(file):
    columns = [SIZE, [{"b": 1}] * ROWS, SIZE + 1, SIZE + 2, KIND]
    pq.write_table(pa.table(columns, ["x", "a", "a.b", "x", "kind"]), buffer := io.BytesIO())
    data, _ = read(file(buffer.getvalue()))
    assert (data.table.cells == np.c_[SIZE, SIZE + 1, SIZE + 2]).all()
    assert labels(data) == KIND.tolist()


def test_periods_and_intervals_of_pandas(file):
    month = pd.period_range("2020-01", periods=3, freq="M").repeat(ROWS // 3)
    frame = TREES.assign(month=month, band=pd.arrays.IntervalArray.from_breaks(range(ROWS + 1)))
    assert_is_trees(read(file(frame.to_parquet()), target="kind")[0])
