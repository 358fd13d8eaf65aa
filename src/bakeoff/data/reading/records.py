"""JSON records: a list of objects, or one object on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from bakeoff.data.findings import quoted
from bakeoff.data.limits import check_shape
from bakeoff.data.reading.cells import as_text, empty_column
from bakeoff.data.reading.sheet import Declared, Sheet
from bakeoff.data.reading.text import Text
from bakeoff.errors import BakeoffError

# A comment or a code fence is no JSON, but the file is still meant to be.
OPENING = re.compile(
    rb"""(?:\s*+(?://|```).*+)*+\s*+(?:\[\s*[\[\]{]|\{\s*(?:\}|["'].*?["']\s*:))"""
)
SPACE = re.compile(r"\s*")
NUMBERS = {int, float}

Record = dict[str, Any]


def is_json(data: bytes) -> bool:
    return OPENING.match(data) is not None


def read_records(text: Text) -> Sheet:
    """A row's line is that in the file or, in a list, its place there."""
    try:
        lines, values = zip(*_values(text), strict=True)
        records = [dict(_flattened(record)) for record in _records(values)]
    except RecursionError:
        raise BakeoffError("The JSON is nested too deeply; give a list of flat records.") from None
    # The fullest record knows best which key comes last.
    fullest = max(records, key=len)
    keys = dict.fromkeys(fullest)
    for record in records:
        keys.update(dict.fromkeys(record))
    check_shape(len(records), len(keys))

    is_list = len(values) < len(records)
    sheet = Sheet(
        list(keys), [], [], np.arange(1, len(records) + 1) if is_list else np.array(lines)
    )
    for key in keys:
        cells, declared = _column([record.get(key) for record in records])
        sheet.columns.append(cells)
        sheet.declared.append(declared)
    if Declared("numeric") not in sheet.declared:  # some writers put every value in quotes
        sheet.declared = [Declared() if d.kind == "text" else d for d in sheet.declared]
    return sheet


def _values(text: Text) -> Iterator[tuple[int, Any]]:
    """Each value at the top level, with the line on which it starts."""
    source, decoder = text.data.decode().rstrip(), json.JSONDecoder(strict=False)
    line, start, end = text.first_line, 0, 0
    while end < len(source):
        previous, start = start, SPACE.match(source, end).end()  # type: ignore[union-attr]
        line += source.count("\n", previous, start)
        try:
            value, end = decoder.raw_decode(source, start)
        except json.JSONDecodeError as error:
            found = quoted(source[error.pos :].partition("\n")[0])
            raise BakeoffError(
                f"The JSON is wrong at line {text.first_line + error.lineno - 1}, at {found} "
                f"({error.msg.lower()}); mend it. JSON allows no comments, single quotes or comma "
                "after a last item."
            ) from None
        except ValueError:
            raise BakeoffError(
                f"The JSON from line {line} has an endless number; mend it."
            ) from None
        yield line, value


def _records(values: tuple[Any, ...]) -> list[Record]:
    records = list(values)
    if len(values) == 1 and isinstance(values[0], list):
        records = values[0]
    elif len(values) == 1 and isinstance(values[0], dict):
        members = list(values[0].values())
        lists = [member for member in members if _is_records(member)]
        if len(lists) == 1:  # as in {"count": 2, "data": [...]}
            records = lists[0]
        elif lists or all(isinstance(member, list | dict) for member in members):
            records = []
    if not _is_records(records):
        raise BakeoffError(
            "The file is JSON, but holds no single list of records; save one object for each row, "
            "as pandas does with to_json(orient='records')."
        )
    return records


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The keys of an inner object become columns such as address.town."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _column(cells: list[Any]) -> tuple[pa.ChunkedArray, Declared]:
    types = set(map(type, cells)) - {type(None)}
    if list in types:
        return empty_column(len(cells)), Declared("nested")
    words = pa.chunked_array([[_word(cell) for cell in cells]], pa.string())
    if types and types <= NUMBERS:
        return words, Declared("numeric")
    return as_text(words), Declared() if types & NUMBERS else Declared("text")


def _word(cell: Any) -> str:
    """1 and 1.0 are one number in JSON, and so one label."""
    if cell is None:
        return ""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell)
