"""Delimited text: finding the separator and the table, then parsing it with Arrow."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from bakeoff.data.limits import check_shape
from bakeoff.data.parallel import each
from bakeoff.data.reading.sheet import HEAD, Sheet, make_sheet, ragged, skipped, table_start
from bakeoff.data.spec import Reading
from bakeoff.errors import BakeoffError

SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " "}  # the earlier wins a tie
BLOCK = 1 << 21  # bytes, and so the longest row


def read_delimited(data: bytes, reading: Reading, known: Collection[str]) -> Sheet:
    """`data` is UTF-8, and each of its lines ends with a line feed."""
    as_array = np.frombuffer(data, np.uint8)
    blocks = (as_array[start : start + BLOCK] for start in range(0, len(data), BLOCK))
    n_lines = sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)
    check_shape(n_lines, 1)
    offset = reading.skip_lines or 0
    head = [line.decode() for line in islice(io.BytesIO(data), offset, offset + HEAD)]
    separator = SEPARATORS[reading.separator] if reading.separator else _separator(head, known)
    if separator == " ":
        words = pc.ascii_split_whitespace(
            pc.ascii_trim_whitespace(pa.array(data.split(b"\n"), "string"))
        )
        data = "\n".join(pc.binary_join(words, " ").to_pylist()).encode()
    elif re.search(padded_quote := f'{re.escape(separator)} +"', "".join(head)):
        data = re.sub(padded_quote.encode(), f'{separator}"'.encode(), data)  # Arrow would miss it

    rows, ends = _parse(head, separator)
    if not any(cell.strip() for row in rows for cell in row):
        raise BakeoffError("The file is empty; give a table with rows.")
    start = table_start(rows, reading)
    width = _usual_width(rows[start + 1 :])[0] or len(rows[start])
    if len(rows) == start + 3 and len(rows[start]) in map(len, rows[start + 1 :]):
        width = len(rows[start])
    check_shape(n_lines, width)
    above = offset + ends[start]
    columns, lines, footer = _parse_body(data, separator, width, above, n_lines)
    if b" " in data or (separator != "\t" and b"\t" in data) or not data.isascii():
        columns = each(pc.utf8_trim_whitespace, columns)
    sheet = make_sheet(rows[start], columns, np.append(above, lines), reading, known)
    sheet.separator = separator
    sheet.findings[:0] = skipped(rows[:start], "above") + skipped(footer, "below")
    return sheet


def _parse(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """Rows, and the line on which each ends."""
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    numbered = [(row, reader.line_num) for row in reader]
    return [row for row, _ in numbered], [end for _, end in numbered]


def _usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The commonest number of fields, and the share of the rows that have it."""
    widths = Counter(len(row) for row in rows if "".join(row).strip())
    if not widths:
        return 0, 0.0
    width = max(widths, key=lambda width: (widths[width], width))
    return width, widths[width] / widths.total()


def _separator(head: list[str], known: Collection[str]) -> str:
    if head and head[0].strip().strip('"') in known:
        return ","  # a file of one column
    fits: dict[str, float] = {}
    for separator in SEPARATORS.values():
        width, share = _usual_width(_parse(head, separator)[0])
        if width > 1 and not (separator == " " and max(fits.values(), default=0) >= 0.3):
            fits[separator] = share
    return max(fits, key=lambda separator: fits[separator], default=",")


def _parse_body(
    data: bytes, separator: str, width: int, above: int, n_lines: int
) -> tuple[list[pa.ChunkedArray], np.ndarray, list[list[str]]]:
    """Below the first `above` lines: columns of text, each row's line, and any footer."""
    body = pa.py_buffer(data)[sum(map(len, islice(io.BytesIO(data), above))) :]
    if not body.size:
        return [pa.chunked_array([], pa.string())] * width, np.zeros(0, int), []
    names, odd = [str(index) for index in range(width)], []  # odd rows have another width

    def note(row: pyarrow.csv.InvalidRow) -> str:
        odd.append(row)
        return "skip" if row.number else "error"  # with threads, rows have no number

    def parse(use_threads: bool) -> list[pa.ChunkedArray]:
        odd.clear()
        layout = {"delimiter": separator, "newlines_in_values": b'"' in data}
        return pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(column_names=names, use_threads=use_threads, block_size=BLOCK),
            pyarrow.csv.ParseOptions(ignore_empty_lines=False, invalid_row_handler=note, **layout),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, "string")
            ),
        ).columns

    try:
        columns = parse(use_threads=body.size > BLOCK)
    except pa.ArrowInvalid:
        columns = parse(use_threads=False)
    is_row = np.ones(len(columns[0]) + len(odd), bool)
    is_row[[row.number - 1 for row in odd]] = False
    spans = np.ones(len(is_row), int)  # lines that each row takes
    if len(is_row) < n_lines - above:
        spans[is_row] += sum(pc.count_substring(column, "\n").to_numpy() for column in columns)
    lines = above + 1 + np.cumsum(spans) - spans
    row_lines = lines[is_row]
    for row in np.flatnonzero(spans[is_row] > 1)[:1000]:
        _refuse_open_quote([c[row].as_py() for c in columns], separator, row_lines[row])

    last_row, footer = np.flatnonzero(is_row).max(initial=-1), []
    for row in odd:
        if row.text.strip(separator + ' \t"'):
            if row.number <= last_row or row.actual_columns > 1 or "\n" in row.text.strip():
                raise ragged(lines[row.number - 1], row.actual_columns, width)
            footer.append([row.text])
    return columns, row_lines, footer


def _refuse_open_quote(cells: list[str], separator: str, line: int) -> None:
    """A stray quote would swallow the rows below it without a word."""
    for cell in cells:
        if any(part.count(separator) == len(cells) - 1 > 0 for part in cell.split("\n")[1:-1]):
            raise BakeoffError(f"Line {line} opens a quote and does not close it; mend that row.")
