"""Numbers as people write them: 1,234.5 and 1.234,5, with a unit or a currency sign."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BLANKS = ("", "?")  # missing in any column
_WORDS = ("NA", "N/A", "NaN", "null", "None", "nil", "missing", "n.a.", "-", "--", "–", "—", ".")
_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#NULL!", "#NUM!", "#REF!", "#NAME?")
MISSING_WORDS = frozenset(  # missing in a numeric column
    case(word)
    for word in (*BLANKS, *_WORDS, *_SPREADSHEET_ERRORS, "<NA>", "\\N")
    for case in (str, str.lower, str.upper, str.title)
)

_UNIT = r"^[$€£¥₹] ?| ?(?:[$€£¥₹%]|°?[^\d\s.,+()-]{1,6})$"
_EXPONENT = r"(?:[eE][+-]?\d+)?$"
_WHOLE = r"[1-9]\d{0,2}(?:(?: \d{3})+|(?:'\d{3})+|(?:[%s]\d{3})+)|\d+"  # one kind of separator
_WITH_POINT = rf"^[+-]?(?:(?:{_WHOLE % ','})(?:\.\d*)?|\.\d+){_EXPONENT}"
_WITH_COMMA = rf"^[+-]?(?:(?:{_WHOLE % '.'})(?:,\d+)?|,\d+){_EXPONENT}"
_TWO_READINGS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_NUMBER_LIKE = re.compile(r"[(+−-]?[$€£¥₹]? ?[+−-]?[.,]?\d[\d.,'\s]*([eE][+-]?\d+)?\)? ?\D{0,7}")


def is_missing_word(cell: str) -> bool:
    return cell in MISSING_WORDS


def looks_numeric(cell: str) -> bool:
    return _NUMBER_LIKE.fullmatch(cell) is not None


@dataclass
class Numbers:
    """A column read as numbers, before it is known what 1,234 and 1.234 mean in this file."""

    values: np.ndarray  # NaN for missing and for words; a cell with two readings has its point one
    strays: np.ndarray  # rows with a word
    unclear: np.ndarray  # rows with two readings
    marks: set[str]  # the decimal marks that its other cells prove
    missing_words: set[str]
    unit: str = ""

    def with_mark(self, mark: str, cells: pa.ChunkedArray) -> np.ndarray:
        if mark == "," and len(self.unclear):
            has_comma = np.asarray(pc.match_substring(cells.take(self.unclear), ","))
            as_read = self.values[self.unclear]
            self.values[self.unclear] = np.where(
                has_comma, as_read / 1000, np.round(as_read * 1000)
            )
        return self.values


def parse_numbers(cells: pa.ChunkedArray, also_missing: list[str]) -> Numbers:
    nothing = np.zeros(0, int)
    if cells.type == pa.float64():
        return Numbers(_as_array(cells), nothing, nothing, set(), set())
    if not also_missing and (plain := _plain(cells, set())):
        return plain
    is_missing = pc.is_in(cells, pa.array([*MISSING_WORDS, *also_missing]))
    words = set(cells.filter(is_missing).unique().to_pylist())
    cells = pc.if_else(is_missing, None, cells)
    return _plain(cells, words) or _spelled(cells, words)


def _as_array(numbers: pa.ChunkedArray) -> np.ndarray:
    return np.require(numbers.to_numpy(), requirements=["W"])


def _plain(cells: pa.ChunkedArray, missing_words: set[str]) -> Numbers | None:
    """The quick way, for a column that holds only what a program would write."""
    try:
        cells[:1000].cast(pa.float64())  # a cast that fails is slow, so try a few first
        values = _as_array(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    if np.isnan(values).sum() > cells.null_count and not missing_words:
        return None  # NaN is written out, and is to be noted as a word for missing
    rows, marks = np.zeros(0, int), set()
    for part in (cells[:1000], cells):  # the first cells mostly prove that the point is decimal
        rows = np.flatnonzero(pc.match_substring(part, ".").fill_null(False))
        if (
            len(rows)
            and not pc.all(
                pc.match_substring_regex(part.take(rows), _TWO_READINGS), min_count=0
            ).as_py()
        ):
            rows, marks = rows[:0], {"."}
            break
    return Numbers(values, rows[:0], rows, marks, missing_words)


def _spelled(cells: pa.ChunkedArray, missing_words: set[str]) -> Numbers:
    """Works on the distinct cells."""
    encoded = cells.dictionary_encode().combine_chunks()
    text, unit = encoded.dictionary, ""
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = pc.utf8_normalize(text, "NFKC")
        text = pc.replace_substring(pc.replace_substring(text, "−", "-"), "’", "'")
    sample = [cell for cell in text[:200].to_pylist() if looks_numeric(cell)]
    units = [match[0].strip() for cell in sample if (match := re.search(_UNIT, cell.lstrip("(-")))]
    if len(set(units)) == 1 and len(units) > max(0.8 * len(sample), 2):
        unit = units[0]
        text = pc.utf8_trim_whitespace(pc.replace_substring(text, unit, ""))
    if pc.any(pc.starts_with(text, "(")).as_py():  # an accountant's negative
        text = pc.replace_substring_regex(text, r"^\((.*)\)$", r"-\1")

    def matching(pattern: str) -> np.ndarray:
        return np.asarray(pc.match_substring_regex(text, pattern))

    point, comma, unclear = matching(_WITH_POINT), matching(_WITH_COMMA), matching(_TWO_READINGS)
    values = np.full(len(text) + 1, np.nan)
    for fits, thousands in ((point, ", '"), (comma & ~point, ". '")):
        digits = text.filter(fits)
        for sign in thousands:
            digits = pc.replace_substring(digits, sign, "")
        values[:-1][fits] = pc.replace_substring(digits, ",", ".").cast(pa.float64())
    codes = encoded.indices.fill_null(len(text)).to_numpy()
    strays = np.flatnonzero(np.append(~point & ~comma, False)[codes])
    marks = {mark for mark, proof in ((".", point & ~comma), (",", comma & ~point)) if proof.any()}
    unclear_rows = np.flatnonzero(np.append(unclear, False)[codes])
    return Numbers(values[codes], strays, unclear_rows, marks, missing_words, unit)
