"""Workbooks: what the format declares is believed."""

import io

import openpyxl
import pytest
import xlwt
from support import read
from tables import (
    KIND,
    ROWS,
    TREES,
    as_zip,
    assert_is_trees,
    cells,
    kinds,
    labels,
    with_columns,
)

from bakeoff import BakeoffError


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
