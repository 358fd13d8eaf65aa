"""What a format declares is believed."""

import datetime
import decimal
import io
import json
import re
import subprocess
import uuid
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt
from support import findings, read
from tables import (
    KIND,
    ROWS,
    SIZE,
    TREES,
    WRITERS,
    as_arff,
    as_csv,
    as_zip,
    assert_is_trees,
    cells,
    kinds,
    labels,
    with_columns,
)

from bakeoff import BakeoffError

ARFF = as_arff(TREES)
HEADER, BODY = ARFF.split("@data\n")
WEKA = Path("/usr/share/java/weka.jar")
WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")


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


def test_a_setting_without_meaning_is_reported(file):
    _, profile = read(file(TREES.to_parquet()), separator=";")
    assert "Parquet, which has no use for separator" in findings(profile, "setting")[0]


# Parquet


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


# ARFF

ARFF_FORMS = {
    "comments": HEADER.replace("\n", " % note, {a}\n")
    + "@data\n% no row\n"
    + BODY.replace("\n", " % x\n"),
    "no_space_before_the_values": ARFF.replace("kind {", "kind{"),
    "tabs": HEADER + "@data\n" + BODY.replace(",", "\t"),
    "spaces": HEADER + "@DATA\n" + BODY.replace(",", " "),
    "integer_with_a_range": ARFF.replace("numeric", "INTEGER [-9,9]"),
    "quoted_cells": HEADER + "@data\n" + as_csv(TREES, header=False, quoting=1),
    "spare_commas": HEADER + "@data\n" + BODY.replace(",", ",,", 1).replace("\n", ",\n", 1),
    "sparse": HEADER + "@data\n" + "".join(f"{{0 {s}, 1 {k}}}\n" for s, k in TREES.to_numpy()),
}


@pytest.mark.parametrize("form", ARFF_FORMS)
def test_forms_of_arff(form, file):
    assert_is_trees(read(file(ARFF_FORMS[form]))[0])


def test_a_spare_comma_is_named(file):
    assert "line 5" in findings(read(file(ARFF_FORMS["spare_commas"]))[1], "spare_comma")[0]


def test_arff_types_and_escapes(file):
    text = r"""@relation r
        @attribute 'it\'s n' numeric
        @attribute town string
        @attribute year date 'yyyy'
        @attribute y {"a, \"b\"",'50%','?',NA}
        @data
        1,10001,2001,'a, "b"'
        ?,90210,2002,'50%'
        3,?,2001,'?'
        4,10001,2003,NA
        5,10001,2003,?
    """
    data, profile = read(file(text))
    assert kinds(data) == {"it's n": "numeric", "town": "categorical"}
    assert cells(data, "town") == ["10001", "90210", None, "10001"]
    assert labels(data) == list(profile.classes) == ['a, "b"', "50%", "?", "NA"]
    assert "year" in findings(profile, "time")[0]


def test_arff_weights(file):
    text = HEADER + "@data\n1,oak,{2}\n2,elm\n{0 3} {0.5}\n4,oak,{0}\n{0 5, 1 elm},{3}\n6,?,{9}\n"
    data, profile = read(file(text))
    assert data.target.weights.tolist() == [2, 1, 0.5, 3]
    assert cells(data, "size") == [1, 2, 3, 5]
    assert "1 row with a weight of 0: line 8" in findings(profile, "weights")[0]
    data, _ = read(file(text), weights=False)
    assert (data.target.weights, len(data.table)) == (None, 5)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,oak,3", "line 5: it has 3 values for 2 attributes"),
        ("1,ash", "line 5: 'ash' is not among the declared values of 'kind'"),
        ("big,oak", "line 5: the value of 'size', 'big', is no number"),
        ("{7 1}", "line 5: '7' is no attribute's index"),
        ("{0 1", "line 5: a sparse row"),
        ("1,oak,{-1}", "weight on line 5"),
    ],
)
def test_wrong_arff_names_line_and_cause(row, cause, file):
    with pytest.raises(BakeoffError, match=re.escape(cause)):
        read(file(f"{HEADER}@data\n{row}\n{BODY}"))


@pytest.mark.skipif(not WEKA_EXAMPLES.is_dir(), reason="needs Weka and its examples")
@pytest.mark.parametrize("name", ["supermarket", "labor"])
def test_arff_as_weka_reads_it(name):
    path = WEKA_EXAMPLES / f"{name}.arff"
    command = ["java", "-cp", WEKA, "weka.core.Instances", path]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    missing = re.findall(r" (Nom|Num) +(?:\d+% +){3}(\d+) /", summary)[:-1]
    _, profile = read(path)
    assert f"Num Instances:  {profile.rows}\n" in summary
    assert [
        ("Num" if c.kind == "numeric" else "Nom", str(c.missing)) for c in profile.columns
    ] == missing


# Workbooks


def workbook(frame):
    book = openpyxl.Workbook()
    for row in [list(frame), *frame.to_numpy().tolist()]:
        book.active.append(row)
    return book


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_hidden_sheet_is_read_only_by_name(state, file):
    book = workbook(TREES)
    old = book.create_sheet("old")
    old.sheet_state = state
    for row in [["x", "y"], *[[1.5, "p"], [2.5, "q"]] * ROWS]:
        old.append(row)
    path = file(saved(book))
    assert_is_trees(read(path)[0])
    assert set(read(path, sheet="old")[1].classes) == {"p", "q"}


def test_merged_cell_fills_its_range(file):
    book = workbook(with_columns(spring=[None], autumn=[None]))
    page = book.active
    page.insert_rows(1)
    page["A1"], page["B3"], page["B33"], page["C33"] = "Our trees", "N", "S", "E"
    page.append(["Source: our survey"])
    for cells_range in ("A1:D1", "B3:C32", "B33:B62", "C33:C62", "A63:D63"):
        page.merge_cells(cells_range)
    data, _ = read(file(saved(book)))
    assert cells(data, "spring") == ["N"] * 30 + ["S"] * 30
    assert cells(data, "autumn") == ["N"] * 30 + ["E"] * 30
    assert labels(data) == KIND.tolist()


def test_names_merged_with_the_headings_above_them(file):
    book = workbook(with_columns(low=[1.5, 2], high=[4, 5.5, 6]))
    page = book.active
    page.insert_rows(1)
    page["A1"], page["B1"], page["D1"] = "size", "Readings", "kind"
    for cells_range in ("A1:A2", "B1:C1", "D1:D2"):
        page.merge_cells(cells_range)
    data, profile = read(file(saved(book)))
    assert (list(kinds(data)), profile.target, profile.rows) == (
        ["size", "low", "high"],
        "kind",
        ROWS,
    )


def test_far_style_is_no_cell_but_a_far_value_is(file):
    book = workbook(TREES)
    book.active["XFD1048576"].font = openpyxl.styles.Font(bold=True)
    assert_is_trees(read(file(saved(book)))[0])
    book.active["XFD1048576"] = 1
    with pytest.raises(BakeoffError, match="cells, the limit"):
        read(file(saved(book)))


def test_xls(file):
    book = xlwt.Workbook()
    page = book.add_sheet("trees")
    for row, values in enumerate([list(TREES), *TREES.to_numpy().tolist()]):
        for column, value in enumerate(values):
            page.write(row, column, value)
    assert_is_trees(read(file(saved(book)))[0])


def test_ods(file):
    def cell(value):
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in [list(TREES), *TREES.to_numpy().tolist()]
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="trees">{rows}</table:table>',
    }
    assert_is_trees(read(file(as_zip(members)))[0])


# Orange

ORANGE_ROWS = "".join(
    f"{kind}\t{size}\t{row % 3}\t{row % 2}\n" for row, (size, kind) in enumerate(TREES.to_numpy())
)


@pytest.mark.parametrize(
    "header",
    [
        "kind\tsize\tplot\tnote\nd\tc\td\tc\nclass\t\t\tmeta\n",
        "kind\tsize\tplot\tnote\noak elm\tcontinuous\t0 1 2\tstring\nc\t\t\tignore\n",
        "cD#kind\tsize\tD#plot\tmS#note\n",
    ],
)
def test_orange_header(header, file):
    data, profile = read(file(header + ORANGE_ROWS))
    assert kinds(data) == {"size": "numeric", "plot": "categorical"}
    assert labels(data) == KIND.tolist()
    assert "note" in findings(profile, "meta")[0]


def test_orange_weights_and_empty_flags(file):
    text = "w\tx\ty\nc\tc\td\n{}\n2\t1.5\tp\n3\t2.5\tq\n"
    assert read(file(text.format("weight")))[0].target.weights.tolist() == [2, 3]
    assert list(kinds(read(file(text.format("")))[0])) == ["w", "x"]


def test_letters_that_orange_uses_can_be_data(file):
    assert read(file("a,y\nc,d\nm,c\nc,c\nm,d\n"))[1].rows == 4


# JSON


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
        ('{"a": 1, "y": 2}\n{"a": 1, "y": 2,}\n', "wrong at line 2"),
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
