"""Reading a second file, a hold-out or rows to predict, the way that the training file was read."""

from pathlib import Path

import numpy as np

from bakeoff.data.findings import Finding, listed, quoted
from bakeoff.data.profile import Layout
from bakeoff.data.reading.columns import ColumnReader
from bakeoff.data.reading.read import read_sheet
from bakeoff.data.reading.sheet import Sheet
from bakeoff.data.spec import Reading
from bakeoff.data.table import Column, Table
from bakeoff.errors import BakeoffError


def read_like(
    path: Path, columns: tuple[Column, ...], layout: Layout
) -> tuple[Table, list[Finding]]:
    """`layout` is the profile's account of the training file."""
    names, reading = layout.names, Reading.model_validate(layout.reading or {})
    sheet = read_sheet(path, reading, [name for name in names if not name.isdecimal()])
    if not set(names).issuperset(sheet.names):
        sheet.names = [layout.renamed.get(name, name) for name in sheet.names]
    if not sheet.has_header or not any(sheet.find(name) is not None for name in names):
        _name_by_position(sheet, layout, path)
    found = {column.name: sheet.find(column.name) for column in columns}
    if lacking := [quoted(name) for name, index in found.items() if index is None]:
        raise BakeoffError(f"{path} lacks the column {listed(lacking)}, which the model needs.")
    positions = [index for index in found.values() if index is not None]

    numeric = {i for i, column in zip(positions, columns, strict=True) if column.kind == "numeric"}
    reader = ColumnReader(sheet, reading, numeric, set(range(len(sheet.names))) - numeric)
    reader.missing = set(layout.missing)
    if not reader.marks and sheet.separator == layout.separator:
        reader.marks = set(layout.marks)
    cells = np.empty((len(sheet.lines), len(columns)))
    for place, (index, column) in enumerate(zip(positions, columns, strict=True)):
        parsed = reader.numeric(index) if index in numeric else reader.coded(index, column)
        cells[:, place] = parsed.values
        if index not in numeric and (unknown := reader.unknown(index, parsed)):
            message = (
                f"Column {quoted(column.name)} has unseen values, taken as missing, in {unknown}."
            )
            sheet.findings.append(Finding("unseen", message, column.name))
    return Table(columns, cells), sheet.findings


def _name_by_position(sheet: Sheet, layout: Layout, path: Path) -> None:
    """Rows without a header must have the training file's columns, with or without its target."""
    if sheet.has_header and layout.header:
        return
    features = [name for name in layout.names if name != layout.target]
    if sheet.has_header:  # the first row only looked like one
        vars(sheet).update(vars(read_sheet(path, Reading(header=False))))
    if len(sheet.names) not in (len(features), len(features) + 1):
        raise BakeoffError(
            f"{path} has no header and {len(sheet.names)} columns; give the training file's "
            f"{len(features)} feature columns in their order, or add a header."
        )
    sheet.names = features if len(sheet.names) == len(features) else list(layout.names)
