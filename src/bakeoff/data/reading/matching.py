"""Reading a second file, a hold-out or rows to predict, the way that the training file was read."""

from pathlib import Path

import numpy as np

from bakeoff.data.findings import Finding, listed, quoted
from bakeoff.data.profile import Layout
from bakeoff.data.reading.columns import ColumnReader
from bakeoff.data.reading.read import read_sheet
from bakeoff.data.reading.sheet import Hints, Sheet
from bakeoff.data.spec import Reading
from bakeoff.data.table import Column, Table
from bakeoff.errors import BakeoffError


def read_like(
    path: Path, columns: tuple[Column, ...], layout: Layout
) -> tuple[Table, list[Finding]]:
    """The file's cells in these `columns`. `layout` tells of the training file."""
    reading = Reading.model_validate(layout.reading or {})
    sheet = _read_with_names(path, reading, layout)
    places = _places(sheet, columns, path)
    numeric = {index for index, column in places if column.kind == "numeric"}
    text = set(range(len(sheet.names))) - numeric
    units = {
        index: layout.units[column.name] for index, column in places if column.name in layout.units
    }

    reader = ColumnReader(sheet, reading, numeric, text, with_unit=units)
    reader.missing = set(layout.missing)
    if not reader.marks and sheet.separator == layout.separator:
        reader.marks = set(layout.marks)
    _check_units(reader, units)
    cells = np.empty((len(sheet.lines), len(columns)))
    for place, (index, column) in enumerate(places):
        if index in numeric:
            cells[:, place] = reader.numeric(index).values
        else:
            cells[:, place] = _coded(reader, index, column)
    return Table(columns, cells), sheet.findings


def _read_with_names(path: Path, reading: Reading, layout: Layout) -> Sheet:
    """The sheet, with its columns called as in training."""
    names = [name for name in layout.names if not name.isdecimal()]
    # A new file may well be UTF-8 although the training file was not.
    hints = Hints(names, reading.encoding or layout.encoding)
    reading = reading.model_copy(update={"encoding": None})
    sheet = read_sheet(path, reading, hints)
    if not set(layout.names).issuperset(sheet.names):
        sheet.names = [layout.renamed.get(name, name) for name in sheet.names]
    if sheet.has_header:
        if layout.header or any(sheet.find(name) is not None for name in layout.names):
            return sheet
        # The first row only looked like a header.
        sheet = read_sheet(path, reading.model_copy(update={"header": False}), hints)
    sheet.names = _names_by_position(len(sheet.names), layout, path)
    return sheet


def _names_by_position(n_columns: int, layout: Layout, path: Path) -> list[str]:
    """Rows without a header must have the training file's columns, with or without its target."""
    features = [name for name in layout.names if name != layout.target]
    if n_columns == len(features):
        return features
    if n_columns == len(layout.names):
        return list(layout.names)
    raise BakeoffError(
        f"{path} has no header and {n_columns} columns; give the training file's "
        f"{len(features)} feature columns in their order, or add a header."
    )


def _places(sheet: Sheet, columns: tuple[Column, ...], path: Path) -> list[tuple[int, Column]]:
    found = [(sheet.find(column.name), column) for column in columns]
    if lacking := [quoted(column.name) for index, column in found if index is None]:
        raise BakeoffError(f"{path} lacks the column {listed(lacking)}, which the model needs.")
    return [(index, column) for index, column in found if index is not None]


def _check_units(reader: ColumnReader, units: dict[int, str]) -> None:
    for index, learned in units.items():
        unit = reader.numbers[index].unit
        if unit and unit.casefold() != learned.casefold():
            raise BakeoffError(
                f"Column {quoted(reader.sheet.names[index])} is in {quoted(unit)}, but the model "
                f"learned it in {quoted(learned)}; convert it."
            )


def _coded(reader: ColumnReader, index: int, column: Column) -> np.ndarray:
    parsed = reader.coded(index, column)
    if unknown := reader.unknown(index, parsed):
        message = f"Column {quoted(column.name)} has unseen values, taken as missing, in {unknown}."
        reader.sheet.findings.append(Finding("unseen", message, column.name))
    return parsed.values
