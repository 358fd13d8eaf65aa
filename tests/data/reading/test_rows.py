"""Every row of a file is used or reported, and a setting can overrule each decision."""

import csv
import io
import re

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import findings, read
from tables import ROWS, TREES, WRITERS, as_csv, as_xlsx, cells, kinds, with_columns

from bakeoff import BakeoffError
from bakeoff.data.reading.matching import read_like

NAMES = ["size", "note", "count", "kind"]
SIZES = st.integers(-999, 999).map(lambda number: str(number / 10))
NOTES = ["plain", "Total", "Average", "a, b", "two\nlines", '5" nail', "it's", "NA", ""]
LABELS = ["oak", "elm", "oak", "elm", "NA", "?", ""]
ANCHORS = [["1.5", "plain", "1", "oak"], ["2.5", "other", "2", "elm"]] * 3  # so that it is a table
ABOVE = [["Our trees"], ["Exported:", "today"], ["Measures", "", "Counts", ""]]
UNITS = ["cm", "", "pieces", ""]
BELOW = [["123.4", "Total", "56", ""], ["Source: our survey"]]


def rows_with(notes):
    cell_kinds = (SIZES, st.sampled_from(notes), st.sampled_from("123?"), st.sampled_from(LABELS))
    return st.lists(st.tuples(*cell_kinds).map(list), max_size=25).flatmap(
        lambda rows: st.permutations(rows + ANCHORS)
    )


def some_of(rows):
    return st.tuples(*[st.booleans()] * len(rows)).map(
        lambda chosen: [row for row, is_chosen in zip(rows, chosen, strict=True) if is_chosen]
    )


def as_text(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def reported(profile):
    """The rows that the user is told of, counted from the messages."""
    said = " ".join(finding.message for finding in profile.findings)
    return sum(map(int, re.findall(r"(?:Left out|Skipped) (\d+) (?:row|line)", said)))


many = settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])


@many
@given(
    rows=rows_with(NOTES),
    above=some_of(ABOVE),
    inside=some_of([UNITS, NAMES]),
    below=some_of(BELOW),
    has_header=st.booleans(),
    form=st.sampled_from([",", ";", "\t", "xlsx"]),
)
def test_rows_in_equals_rows_used_plus_rows_reported(
    rows, above, inside, below, has_header, form, file
):
    grid = [*above, NAMES, *inside, *rows, *below] if has_header else rows
    if form == "xlsx":
        pd.DataFrame(map(pd.Series, grid)).to_excel(
            buffer := io.BytesIO(), index=False, header=False
        )
    data, profile = read(file(buffer.getvalue() if form == "xlsx" else as_text(grid, form)))
    assert len(grid) == profile.layout.header + len(data.table) + reported(profile)
    if profile.layout.header == has_header:
        assert len(data.table) == sum(row[-1] in ("oak", "elm") for row in rows)
    else:
        assert findings(profile, "header")


@many
@given(rows=rows_with(["plain", "Total", "NA"]), form=st.sampled_from(["arff", "parquet", "jsonl"]))
def test_the_same_for_formats_with_types(rows, form, file):
    frame = pd.DataFrame(rows, columns=NAMES).replace({"": None, "?": None}).astype({"size": float})
    data, profile = read(file(WRITERS[form](frame)))
    assert len(rows) == len(data.table) + reported(profile)


@many
@given(rows=rows_with(["plain", '"', '"big', 'tall"', "'", "'s"]), separator=st.sampled_from(",\t"))
def test_the_same_or_an_error_with_its_line_when_quotes_are_stray(rows, separator, file):
    try:
        data, profile = read(file("".join(separator.join(row) + "\n" for row in [NAMES, *rows])))
    except BakeoffError as error:
        assert re.match(r"Line \d+ ", str(error))
    else:
        assert len(rows) == len(data.table) + reported(profile)


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    ("row", "cells_of_row"), [(0, ["tall", "rare", "ash"]), (ROWS - 1, [9.5, "Total", "ash"])]
)
def test_keep_lines_overrules_units_and_totals(write, row, cells_of_row, file):
    frame = with_columns(owner=["Shell", "BP"]).astype(object)
    frame.loc[row] = cells_of_row
    path = file(write(frame))
    _, profile = read(path)
    assert profile.rows == ROWS - 1
    assert f"line {row + 2}. List a line under keep_lines" in findings(profile, "skipped_lines")[0]
    assert read(path, keep_lines=[row + 2])[1].rows == ROWS


def test_row_that_shares_a_category_is_data(file):
    frame = with_columns(rating=["Good", "Poor"], age=[30, 40, 50]).astype(object)
    frame.loc[0, ["size", "age"]] = "withheld"
    frame.loc[ROWS - 1, "rating"] = "Average"
    assert read(file(as_csv(frame)))[1].rows == ROWS


def test_doubtful_header_is_reported(file):
    path = file("7,ash\n" + as_csv(TREES, header=False))
    assert "set header to false" in findings(read(path)[1], "header")[0]
    assert read(path, header=False)[1].rows == ROWS + 1


def test_sparse_first_row_is_no_title(file):
    text = as_csv(with_columns(a=[1, 2], b=[3, 4, 5]), header=False)
    _, profile = read(file("60,,,oak\n" + text))
    assert profile.rows == ROWS + 1


@pytest.mark.parametrize("above", [",X1,Y", "X1,X2,Y", "Measures,,"])
def test_names_on_the_second_line(above, file):
    path = file(f"{above}\n{as_csv(with_columns(age=[21, 70, 43]))}")
    data, profile = read(path, target="kind")
    assert (list(kinds(data)), profile.rows) == (["size", "age"], ROWS)
    assert above.strip(",").replace(",", " ") in findings(profile, "skipped_lines")[0]


def test_names_on_the_first_of_two_lines(file):
    _, profile = read(file(f",X1,Y\n{as_csv(with_columns(age=[21, 70, 43]))}"), target="Y")
    assert (profile.target, profile.rows) == ("Y", ROWS)


def test_a_label_is_not_taken_for_the_targets_name(file):
    with pytest.raises(BakeoffError, match="no column 'oak'"):
        read(file(as_csv(with_columns(shade=["dark", "pale"]).drop(columns="size"))), target="oak")


def test_line_that_tells_excel_the_separator(file):
    data, _ = read(file("sep=;\n" + as_csv(TREES, sep=";", decimal=",")))
    assert cells(data, "size") == TREES["size"].tolist()


def test_new_rows_below_a_line_that_the_study_skipped(file):
    path = file("exported,2024-01-01,by Ann\n" + as_csv(with_columns(age=[21, 70])))
    data, profile = read(path, skip_lines=1)
    assert (read_like(path, data.table.columns, profile.layout)[0].cells == data.table.cells).all()
