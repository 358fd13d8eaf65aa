"""Delimited text: finding the separator and the table, then parsing it with Arrow."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from bakeoff.data.limits import check_shape
from bakeoff.data.sheet import HEAD, Sheet, make_sheet, ragged, skipped, table_start
from bakeoff.data.spec import Reading
from bakeoff.errors import BakeoffError

SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " "}  # the earlier wins a tie


def read_delimited(text: str, reading: Reading, known: Collection[str]) -> Sheet:
    """`text` has line feeds for line ends."""
    offset = reading.skip_lines or 0
    if offset:
        text = "".join(text.split("\n", offset)[offset:])
    head = [line[0] for line in islice(re.finditer(r".*\n|.+", text), HEAD)]
    check_shape(text.count("\n"), 1)
    separator = SEPARATORS[reading.separator] if reading.separator else _separator(head, known)
    if separator == " ":
        words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(pa.array(text.split("\n"))))
        text = "\n".join(pc.binary_join(words, " ").to_pylist())
    elif re.search(f'{re.escape(separator)} +"', "".join(head)):  # Arrow sees no padded quote
        text = re.sub(f'{re.escape(separator)} +"', f'{separator}"', text)

    rows, ends = _parse(head, separator)
    if not any(cell.strip() for row in rows for cell in row):
        raise BakeoffError("The file is empty; give a table with rows.")
    start = table_start(rows, reading)
    width = _usual_width(rows[start + 1 :])[0] or len(rows[start])
    if len(rows) == start + 3 and len(rows[start]) in map(len, rows[start + 1 :]):
        width = len(rows[start])
    check_shape(text.count("\n"), width)
    body = "".join(text.split("\n", ends[start])[ends[start] :])
    columns, lines, footer = _parse_body(body, separator, width, offset + ends[start] + 1)
    sheet = make_sheet(rows[start], columns, np.append(offset + ends[start], lines), reading, known)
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
    fits = {}
    for separator in SEPARATORS.values():
        width, share = _usual_width(_parse(head, separator)[0])
        if width > 1 and not (separator == " " and max(fits.values(), default=0) >= 0.3):
            fits[separator] = share
    return max(fits, key=lambda separator: fits[separator], default=",")


def _parse_body(
    text: str, separator: str, width: int, first_line: int
) -> tuple[list[pa.Array], np.ndarray, list[list[str]]]:
    """Columns of text, the line of each row, and any notes below the table."""
    if not text.strip():
        return [pa.array([], pa.string())] * width, np.zeros(0, int), []
    odd = []  # rows with another number of fields

    def note(row: pyarrow.csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    names, data = [str(index) for index in range(width)], text.encode()
    table = pyarrow.csv.read_csv(
        pa.py_buffer(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=note,
        ),
        pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, "string")),
    )
    columns = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
    is_row = np.ones(len(table) + len(odd), bool)
    is_row[[row.number - 1 for row in odd]] = False
    spans = np.ones(len(is_row), int)  # lines that each row takes
    if '"' in text and len(is_row) < text.count("\n") + (not text.endswith("\n")):
        spans[is_row] += sum(pc.count_substring(column, "\n").to_numpy() for column in columns)
    lines = first_line + np.cumsum(spans) - spans
    for row in np.flatnonzero(spans[is_row] > 1)[:1000]:
        _refuse_open_quote([c[row].as_py() for c in columns], separator, lines[is_row][row])

    last_row, footer = np.flatnonzero(is_row).max(initial=-1), []
    for row in odd:
        if row.text.strip(separator + ' \t"'):
            if row.number <= last_row or row.actual_columns > 1 or "\n" in row.text.strip():
                raise ragged(lines[row.number - 1], row.actual_columns, width)
            footer.append([row.text])
    return columns, lines[is_row], footer


def _refuse_open_quote(cells: list[str], separator: str, line: int) -> None:
    """A stray quote would swallow the rows below it without a word."""
    for cell in cells:
        if any(part.count(separator) == len(cells) - 1 > 0 for part in cell.split("\n")[1:-1]):
            raise BakeoffError(f"Line {line} opens a quote and does not close it; mend that row.")
