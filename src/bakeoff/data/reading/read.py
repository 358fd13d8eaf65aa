"""From a file in any of the formats to a sheet. The content, not the name, tells the format."""

import codecs
import gzip
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

import arff
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from bakeoff.data.findings import Finding, quoted
from bakeoff.data.limits import LIMITS, check_limit, check_shape
from bakeoff.data.reading.delimited import read_delimited
from bakeoff.data.reading.sheet import HEAD, Sheet, make_sheet, name_columns, skipped, table_start
from bakeoff.data.spec import Reading
from bakeoff.errors import BakeoffError, suggest

DAMAGED = (EOFError, zlib.error, zipfile.BadZipFile, CalamineError, pa.ArrowException)


def read_sheet(path: Path, reading: Reading, known: Collection[str] = ()) -> Sheet:
    """`known` holds names that only a header can contain."""
    try:
        check_limit("bytes", path.stat().st_size, str(path))
        data = path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(LIMITS["bytes"] + 1)
            check_limit("bytes", len(data), f"Unpacked, {path}")
        if data.startswith(b"PK\x03\x04"):
            sheet = _read_workbook(data, reading, known)
        elif data.startswith(b"PAR1"):
            sheet = _read_parquet(data)
        else:
            sheet = _read_text(data, reading, known)
    except OSError as error:
        raise BakeoffError(f"Cannot read {path} ({error.strerror or error}); check it.") from error
    except DAMAGED as error:
        raise BakeoffError(f"{path} is damaged or no table ({error}); save it again.") from error
    name_columns(sheet, reading.columns)
    return sheet


def _read_text(data: bytes, reading: Reading, known: Collection[str]) -> Sheet:
    used = "utf-8"
    if reading.encoding or not data.isascii():
        encodings = [reading.encoding] if reading.encoding else []
        text = UnicodeDammit(data, encodings, user_encodings=["utf-8", "windows-1252"])
        data = unicodedata.normalize("NFC", text.unicode_markup or "").encode(errors="replace")
        used = text.original_encoding or used
    if len(re.findall(rb"[\x00-\x08\x0e-\x1a]", data[:4096])) > max(2, len(data[:4096]) // 50):
        raise BakeoffError(
            "The file is binary; give delimited text, ARFF, XLSX or Parquet, or set encoding."
        )
    for old, new in ((b"\r\n", b"\n"), (b"\r", b"\n"), (b"\0", b"")):
        data = data.replace(old, new) if old[:1] in data else data
    if re.match(rb"(?:\s*+%.*+)*+\s*+@relation", data, re.I):
        sheet = _read_arff(data.decode())
    else:
        sheet = read_delimited(data if data.endswith(b"\n") else data + b"\n", reading, known)
    if not codecs.lookup(used).name.startswith("utf") and used != reading.encoding:
        message = (
            f"The file is not UTF-8 and was read as {used}; if letters look wrong, set encoding."
        )
        sheet.findings.append(Finding("encoding", message))
    return sheet


def _read_arff(text: str) -> Sheet:
    # liac-arff knows no dates, and cuts the fractions off a column declared as integer.
    attribute = r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)"""
    text = re.sub(attribute + r"date\b.*", r"\1string", text, flags=re.I | re.M)
    text = re.sub(attribute + r"(?:integer|real)\b.*", r"\1numeric", text, flags=re.I | re.M)
    lines = [n for n, line in enumerate(text.split("\n"), 1) if line.lstrip()[:1] not in "%@"]
    check_shape(len(lines), len(re.findall(attribute, text, flags=re.I | re.M)))
    try:
        content = arff.loads(text)
    except (arff.ArffException, ValueError) as error:
        cause = type(error).__name__ if "%" in getattr(error, "message", "")[:-3] else error
        line = getattr(error, "line", "?")
        raise BakeoffError(f"The ARFF file is wrong at line {line} ({cause}); mend it.") from error
    columns, declared = [], {}
    for index, (name, kind) in enumerate(content["attributes"]):
        cells = [row[index] for row in content["data"]]
        columns.append(
            pa.chunked_array([cells], pa.float64())
            if kind == "NUMERIC"
            else _text(pa.chunked_array([cells], pa.string()))
        )
        if isinstance(kind, list):
            declared[name] = list(dict.fromkeys(level.strip() for level in kind if level))
    names = [name for name, _ in content["attributes"]]
    return Sheet(
        names, columns, np.array(lines[len(lines) - len(content["data"]) :]), True, declared
    )


def _read_parquet(data: bytes) -> Sheet:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data))
    check_shape(file.metadata.num_rows, file.metadata.num_columns)
    groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
    check_limit("bytes", sum(group.total_byte_size for group in groups), "Unpacked, the file")
    table, columns = file.read(use_threads=False), []
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_nested(column.type):
            raise BakeoffError(f"Column {quoted(name)} holds lists or records; flatten it.")
        if pa.types.is_boolean(column.type):
            column = pc.if_else(column, "True", "False")
        columns.append(column if pa.types.is_float64(column.type) else _text(column))
    return Sheet(table.column_names, columns, np.arange(1, len(table) + 1))


def _text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim_whitespace(column.cast(pa.string()).fill_null(""))


def _read_workbook(data: bytes, reading: Reading, known: Collection[str]) -> Sheet:
    _check_workbook_size(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if reading.sheet and reading.sheet not in book.sheet_names:
        advice = suggest(reading.sheet, book.sheet_names)
        raise BakeoffError(f"There is no sheet {quoted(reading.sheet)}; {advice}")
    pages = [
        book.get_sheet_by_name(name, load_merged_cells=False)
        for name in book.sheet_names
        if reading.sheet in (None, name)
    ]
    page = max(pages, key=lambda page: page.height * page.width)
    check_shape(page.height, page.width)
    offset = reading.skip_lines or 0
    rows = [list(map(_cell_text, row)) for row in page.to_python(skip_empty_area=False)[offset:]]
    if not any(map(any, rows)):
        raise BakeoffError("The workbook is empty; give a table with rows.")
    start = table_start(rows[:HEAD], reading)
    body = [
        pa.chunked_array([[row[i] for row in rows[start + 1 :]]], pa.string())
        for i in range(len(rows[0]))
    ]
    sheet = make_sheet(rows[start], body, offset + 1 + np.arange(start, len(rows)), reading, known)
    sheet.findings[:0] = skipped(rows[:start], "above")
    if sum(other.height > 2 and other.width > 1 for other in pages) > 1:
        message = f"Read the largest sheet, {quoted(page.name)}; set sheet to choose another."
        sheet.findings.append(Finding("sheet", message))
    return sheet


def _check_workbook_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as bundle:
        check_limit(
            "bytes", sum(part.file_size for part in bundle.infolist()), "Unpacked, the file"
        )
        for name in bundle.namelist():
            # The reader makes room for every cell up to the farthest one.
            with bundle.open(name) as part:
                corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d+)"', part.read(2000))
            if corner:
                columns = sum((c - 64) * 26**i for i, c in enumerate(reversed(corner[1])))
                check_shape(int(corner[2]), columns)


def _cell_text(cell: object) -> str:
    if not isinstance(cell, float):
        return unicodedata.normalize("NFC", str(cell)).strip()
    text = repr(cell).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.2340 is never 1,234
