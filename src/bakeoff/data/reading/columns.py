"""Deciding what each column of a sheet holds, and turning its cells into numbers and codes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bakeoff.data.findings import Finding, counted, listed, quoted
from bakeoff.data.parallel import each
from bakeoff.data.reading.numbers import (
    BLANKS,
    Numbers,
    is_missing_word,
    looks_numeric,
    parse_numbers,
)
from bakeoff.data.reading.sheet import Sheet
from bakeoff.data.spec import Reading
from bakeoff.data.table import LARGEST_NUMBER, Column
from bakeoff.errors import BakeoffError

MOST_LEVELS = 10_000


@dataclass
class Parsed:
    """A column with its cells. Past MOST_LEVELS, `column.levels` is only a sample."""

    column: Column
    values: np.ndarray  # float64, as in Table.cells

    @cached_property
    def known(self) -> np.ndarray:
        missing = np.isnan(self.values)
        return self.values[~missing] if missing.any() else self.values

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.known.min()), float(self.known.max())


def spelling(word: str) -> str:
    """What is left when letter case, width, spacing and a closing full stop are set aside."""
    if re.fullmatch(r"[+-]?\d+\.0*", word):
        return word.partition(".")[0]
    return " ".join(unicodedata.normalize("NFKC", word).casefold().split()).removesuffix(".")


class ColumnReader:
    """Reads the numeric columns together, since they tell each other how the file writes things."""

    def __init__(
        self, sheet: Sheet, reading: Reading, numeric: Collection[int], text: Collection[int]
    ) -> None:
        """The columns at `numeric` and `text` have their kind given; the others' cells decide."""
        self.sheet, self.reading, self.findings = sheet, reading, sheet.findings
        self.numbers: dict[int, Numbers] = {}
        self.encoded: dict[int, pa.DictionaryArray] = {}

        def parse(index: int) -> Numbers | None:
            if index in numeric or (index not in text and _could_be_numbers(sheet.columns[index])):
                return parse_numbers(sheet.columns[index], reading.missing or [])
            self._encode(index)
            return None

        for index, numbers in enumerate(each(parse, range(len(sheet.columns)))):
            if numbers and (index in numeric or self._is_numeric(index, numbers)):
                self.numbers[index] = numbers
        self.marks = set().union(*(numbers.marks for numbers in self.numbers.values()))
        used = [word for numbers in self.numbers.values() for word in numbers.missing_words]
        self.missing = {*BLANKS, *used} if reading.missing is None else {"", *reading.missing}

    def _is_numeric(self, index: int, numbers: Numbers) -> bool:
        if (n_strays := len(numbers.strays)) == 0:
            return (
                self.sheet.columns[index].type != pa.string() or not np.isnan(numbers.values).all()
            )
        if n_strays >= len(known := numbers.values[~np.isnan(numbers.values)]):
            return False
        n_words = len(self.sheet.columns[index].take(numbers.strays).unique())
        if len(np.unique(known[:10_000])) > 20:
            is_numeric = n_words <= 2 or n_strays <= 0.05 * len(known)
        else:  # among a few numbers, a word that recurs is one more category, such as 5more
            is_numeric = n_strays == 1 or (n_strays <= 0.02 * len(known) and n_strays < 3 * n_words)
        if not is_numeric and n_strays < 0.1 * len(known):
            where = self._cells_at(index, numbers.strays)
            advice = "list it under numeric to treat them as missing"
            self._note("mixed", index, f"is read as categories because of {where}; {advice}.")
        return is_numeric

    def numeric(self, index: int) -> Parsed:
        numbers, cells = self.numbers[index], self.sheet.columns[index]
        values = numbers.with_mark(self._mark(index) if len(numbers.unclear) else ".", cells)
        huge = np.flatnonzero((values > LARGEST_NUMBER) | (values < -LARGEST_NUMBER))
        values[huge] = np.nan
        if len(strays := np.union1d(numbers.strays, huge)):
            where = f"{counted(len(strays), 'cell')} as missing: {self._cells_at(index, strays)}"
            self._note("stray_text", index, f"is numeric, so it counts {where}.")
        if numbers.unit:
            self._note("unit", index, f"is read as numbers, without {quoted(numbers.unit)}.")
        return Parsed(Column(self.sheet.names[index], "numeric"), values)

    def _mark(self, index: int) -> str:
        """The decimal mark of a column whose cells, such as 1,234, can be read in two ways."""
        numbers, cells = self.numbers[index], self.sheet.columns[index]
        if self.reading.decimal:
            return self.reading.decimal
        for marks in (numbers.marks, self.marks):
            if len(marks) == 1:
                return next(iter(marks))
        has_comma = pc.any(pc.match_substring(cells.take(numbers.unclear), ",")).as_py()
        if self.sheet.separator == "," or not (has_comma or self.sheet.separator == ";"):
            return "."
        raise BakeoffError(
            f"In column {quoted(self.sheet.names[index])}, "
            f"{self._cells_at(index, numbers.unclear[:1])} may have a decimal mark or a thousands "
            "separator; set decimal to '.' or ',' in the study file."
        )

    def words(self, index: int) -> tuple[pa.Array, np.ndarray]:
        """The distinct cells that are not missing, and each row's position among them, or -1."""
        cells = self._encode(index)
        declared = self.sheet.declared.get(self.sheet.names[index], [])
        missing = pa.array(self.missing - set(declared), pa.string())
        known = ~np.asarray(pc.is_in(cells.dictionary, missing))
        codes = cells.indices.to_numpy()
        if not known.all():
            codes = np.where(known, np.cumsum(known, dtype=np.int32) - 1, -1).take(codes)
        return cells.dictionary.filter(known), codes

    def _encode(self, index: int) -> pa.DictionaryArray:
        if index not in self.encoded:
            cells = self.sheet.columns[index].cast(pa.string()).fill_null("")
            self.encoded[index] = cells.dictionary_encode().combine_chunks()
        return self.encoded[index]

    def categorical(self, index: int, as_written: bool) -> Parsed:
        name, (distinct, codes) = self.sheet.names[index], self.words(index)
        if len(distinct) > MOST_LEVELS:
            sample = tuple(distinct[: MOST_LEVELS + 1].to_pylist())
            return Parsed(Column(name, "categorical", sample), np.where(codes < 0, np.nan, codes))
        words = distinct.to_pylist()
        if name in self.sheet.declared:
            return self.coded(index, Column(name, "categorical", tuple(self.sheet.declared[name])))
        if not as_written:
            words = self._one_spelling(index, words, codes)
        column = Column(name, "categorical", tuple(sorted(set(words))))
        return Parsed(column, _codes_of(words, column).take(codes))

    def coded(self, index: int, column: Column) -> Parsed:
        """Cells as the levels of a column that is already defined; any other is missing."""
        distinct, codes = self.words(index)
        return Parsed(column, _codes_of(distinct.to_pylist(), column)[codes])

    def unknown(self, index: int, parsed: Parsed) -> str:
        """The cells that `coded` did not know, in words; empty if there are none."""
        rows = np.flatnonzero(np.isnan(parsed.values) & (self.words(index)[1] >= 0))
        return f"{counted(len(rows), 'cell')} ({self._cells_at(index, rows)})" if len(rows) else ""

    def _one_spelling(self, index: int, words: list[str], codes: np.ndarray) -> list[str]:
        """Male, male and MALE become the commonest of them. Short codes such as Aa stay apart."""
        if len(set(map(spelling, words))) == len(words):
            return words
        families, counts = defaultdict(list), np.bincount(codes + 1)[1:]
        for word in (words[position] for position in np.argsort(-counts, kind="stable")):
            key = spelling(word)
            families[key if len(key) > 2 or key == "no" or key.isdigit() else word].append(word)
        merged = {word: family[0] for family in families.values() for word in family[1:]}
        if merged:
            pairs = listed([f"{quoted(word)} as {quoted(main)}" for word, main in merged.items()])
            advice = "list it under categorical to keep them apart"
            self._note("spelling", index, f"reads {pairs}; {advice}.")
        return [merged.get(word, word) for word in words]

    def _cells_at(self, index: int, rows: np.ndarray) -> str:
        cells, lines = self.sheet.columns[index], self.sheet.lines
        shown = [f"{quoted(str(cells[row].as_py()))} on line {lines[row]}" for row in rows[:3]]
        return listed(shown + [""] * (len(rows) - 3), 3)

    def _note(self, code: str, index: int, predicate: str) -> None:
        name = self.sheet.names[index]
        self.findings.append(Finding(code, f"Column {quoted(name)} {predicate}", name))


def _could_be_numbers(cells: pa.ChunkedArray) -> bool:
    if cells.type != pa.string():
        return True
    sample = [cells[row].as_py() for row in range(0, len(cells), len(cells) // 60 + 1)]
    known = [cell for cell in sample if not is_missing_word(cell)]
    return len(known) < 5 or 3 * sum(map(looks_numeric, known)) > len(known)


def _codes_of(words: list[str], column: Column) -> np.ndarray:
    """Each word's code, and a last NaN for position -1."""
    exact = {level: code for code, level in enumerate(column.levels)}
    alike = {spelling(level): code for level, code in exact.items()}
    found = (exact[word] if word in exact else alike.get(spelling(word), np.nan) for word in words)
    return np.array([*found, np.nan])
