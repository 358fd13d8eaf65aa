"""A file's cells before their meaning is known, and the rows around them that are not data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bakeoff.data.findings import Finding, counted, listed, quoted
from bakeoff.data.reading.numbers import is_missing_word, looks_numeric
from bakeoff.data.spec import Reading
from bakeoff.errors import BakeoffError, suggest

TOTALS = re.compile(r"((grand )?totals?|sum|summe|gesamt|average|mean|合计|总计|итого):?", re.I)
HEAD = 200  # rows from which the layout is worked out


@dataclass
class Sheet:
    names: list[str]
    columns: list[pa.ChunkedArray]  # trimmed text, or float64 where the format has types
    lines: np.ndarray  # where each row stands in the file, from 1
    has_header: bool = True
    declared: dict[str, list[str]] = field(default_factory=dict)  # ARFF's categories
    renamed: dict[str, str] = field(default_factory=dict)  # by `columns`
    separator: str = ""
    findings: list[Finding] = field(default_factory=list)

    def keep_rows(self, mask: np.ndarray) -> None:
        if not mask.all():
            self.columns = [column.filter(mask) for column in self.columns]
            self.lines = self.lines[mask]

    def find(self, name: str) -> int | None:
        """A column by its name, as written or loosely."""
        if name in self.names:
            return self.names.index(name)
        matches = [i for i, known in enumerate(self.names) if loose(known) == loose(name)]
        return matches[0] if len(matches) == 1 else None

    def position(self, name: str, role: str) -> int:
        """A column by its name, or by its position from 1."""
        if (found := self.find(name)) is not None:
            return found
        if name.isdecimal() and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        advice = suggest(name, self.names)
        if not self.has_header:
            advice = f"the file has no header, so give a position from 1 to {len(self.names)}."
        raise BakeoffError(f"There is no column {quoted(name)} for {role}; {advice}")


def loose(name: str) -> str:
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())


def table_start(rows: Sequence[Sequence[str]], reading: Reading) -> int:
    """How many rows stand above the table: titles, export details, headings of column groups."""
    if reading.skip_lines is not None:
        return 0
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = np.median([count for count in filled[-HEAD // 2 :] if count] or [0])
    width = max(filled[len(filled) // 2 :], default=0)
    for index, (row, count) in enumerate(zip(rows[:-1], filled, strict=False)):
        is_last_of_block = filled[index + 1] == 0
        if count >= max(min(usual, 2), 1) and not (is_last_of_block and count < usual - 1):
            above_names = count < width - 1 and filled[index + 1] >= width - 1 and (
                not any(map(looks_numeric, rows[index + 1]))
                and any(map(looks_numeric, rows[-1]))
            )  # fmt: skip
            is_detail = count <= 2 < usual - 1 or (count < usual and row[0].endswith(":"))
            if not (above_names or is_detail):
                return index
    return next((index for index, count in enumerate(filled) if count), 0)


def skipped(rows: Sequence[Sequence[str]], where: str) -> list[Finding]:
    texts = [text for row in rows if (text := " ".join(row).strip())]
    if not texts:
        return []
    message = f"Skipped {counted(len(texts), 'line')} {where} the table, from {quoted(texts[0])}."
    return [Finding("skipped_lines", message)]


def make_sheet(
    first: list[str],
    columns: list[pa.ChunkedArray],
    lines: np.ndarray,
    reading: Reading,
    known: Collection[str],
) -> Sheet:
    """From the first row, which may be a header, and the rest. `known` names mark a header."""
    first = [unicodedata.normalize("NFC", cell).strip() for cell in first]
    in_use = [_filled(column[:HEAD]).any() or _filled(column).any() for column in columns]
    has_cells = np.zeros(len(lines) - 1, bool)
    for column in columns:
        if not has_cells.all():
            has_cells |= _filled(column)
    while len(first) > len(columns) and not first[-1]:
        first.pop()
    if len(first) == len(columns) - 1:
        # A separator ends each row, or else, as R writes tables, the rows have labels.
        labelled = in_use[-1] and pc.count_distinct(columns[0]).as_py() >= len(columns[0]) - 1
        first = ["", *first] if labelled else first if in_use[-1] else [*first, ""]
    if len(first) != len(columns):
        raise ragged(lines[0], len(first), len(columns))

    kept = [index for index in range(len(first)) if first[index] or in_use[index]]
    sheet = Sheet([first[index] for index in kept], [columns[index] for index in kept], lines[1:])
    sheet.keep_rows(has_cells)
    sheet.has_header = _is_header(sheet, known) if reading.header is None else reading.header
    if sheet.has_header:
        _drop_other_rows(sheet)
    else:
        pairs = zip(sheet.names, sheet.columns, strict=True)
        sheet.columns = [pa.chunked_array([[cell], *column.chunks]) for cell, column in pairs]
        sheet.names, sheet.lines = [""] * len(kept), np.append(lines[0], sheet.lines)
    return sheet


def _filled(column: pa.ChunkedArray) -> np.ndarray:
    return pc.binary_length(column).to_numpy() > 0


def ragged(line: int, found: int, expected: int) -> BakeoffError:
    return BakeoffError(
        f"Line {line} has {counted(found, 'field')} where the other rows have {expected}; "
        "mend that ragged row, or set separator or skip_lines."
    )


def _numeric_columns(sheet: Sheet) -> list[bool]:
    samples = [column[:HEAD].to_pylist() for column in sheet.columns]
    known = [[cell for cell in cells if not is_missing_word(cell)] for cells in samples]
    return [3 * sum(map(looks_numeric, cells[:30])) > 2 * len(cells[:30]) for cells in known]


def _is_header(sheet: Sheet, known: Collection[str]) -> bool:
    """A word above numbers speaks for a header; a value that recurs in its column against."""
    votes, numeric = 0.0, _numeric_columns(sheet)
    for cell, column, is_numeric in zip(sheet.names, sheet.columns, numeric, strict=True):
        if is_missing_word(cell):
            continue
        if is_numeric:
            votes += -1 if looks_numeric(cell) else 2
        elif pc.index(column[:20_000], cell).as_py() >= 0:
            votes -= 1
        elif 2 * len(column[:HEAD].unique()) <= len(column[:HEAD]):
            votes += 1
    steps = np.diff([int(cell) for cell in sheet.names if cell.isdecimal()])
    counts_up = len(steps) >= 2 and bool((steps == 1).all())  # names such as 0, 1, 2, or years
    last_is_new = (
        len(sheet.lines) > 10 and sheet.names[-1] not in sheet.columns[-1][:2000].to_pylist()
    )
    is_named = not {loose(name) for name in known}.isdisjoint(map(loose, sheet.names))
    return votes >= 0 or is_named or (counts_up and last_is_new)


def _drop_other_rows(sheet: Sheet) -> None:
    """Leave out a row of units, repeats of the header, and a last row of totals."""
    if len(sheet.lines) < 4:
        return
    numeric, reasons = np.flatnonzero(_numeric_columns(sheet)), {}
    top, bottom = ([column[row].as_py() for column in sheet.columns] for row in (0, -1))
    words = sum(not is_missing_word(top[index]) for index in numeric)
    only_dashes = not "".join(top).strip("-")
    if (words >= 2 or only_dashes) and not any(looks_numeric(top[index]) for index in numeric):
        reasons[0] = "units"
    for cell, column in zip(bottom, sheet.columns, strict=True):
        if TOTALS.fullmatch(cell) and pc.index(column, cell).as_py() == len(column) - 1:
            reasons[len(column) - 1] = "totals"
    repeats = np.flatnonzero(pc.equal(sheet.columns[-1], sheet.names[-1]))
    for name, column in zip(sheet.names, sheet.columns, strict=True):
        if len(repeats):
            repeats = repeats[np.asarray(pc.equal(column.take(repeats), name))]
    reasons |= dict.fromkeys(
        repeats.tolist() if len(repeats) < len(sheet.lines) / 4 else [], "names"
    )

    for reason in dict.fromkeys(reasons.values()):
        lines = [sheet.lines[row] for row in reasons if reasons[row] == reason]
        message = f"Left out line {listed(lines)}, which holds {reason} and not data."
        sheet.findings.append(Finding("skipped_lines", message))
    is_data = np.ones(len(sheet.lines), bool)
    is_data[list(reasons)] = False
    sheet.keep_rows(is_data)


def name_columns(sheet: Sheet, given: list[str] | None) -> None:
    """Give every column a name of its own."""
    if given is not None:
        if len(given) != len(sheet.names):
            raise BakeoffError(
                f"columns lists {len(given)} names, but the file has {len(sheet.names)} columns; "
                "give one name for each."
            )
        sheet.renamed = renamed = dict(zip(sheet.names, given, strict=True))
        sheet.declared = {renamed[name]: levels for name, levels in sheet.declared.items()}
        sheet.names = list(given)
    seen: Counter[str] = Counter()
    for index, name in enumerate(sheet.names):
        name = " ".join(name.split()) or f"column {index + 1}"
        seen[name] += 1
        sheet.names[index] = name if seen[name] == 1 else f"{name} (column {index + 1})"
