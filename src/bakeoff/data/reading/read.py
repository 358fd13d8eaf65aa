"""From a file in any of the formats to a sheet. The content, not the name, tells the format."""

import lzma
import zipfile
import zlib
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError

from bakeoff.data.findings import Finding, listed, one_line
from bakeoff.data.limits import check_limit
from bakeoff.data.reading.arff import is_arff, read_arff
from bakeoff.data.reading.delimited import read_delimited
from bakeoff.data.reading.foreign import refuse_foreign_binary, refuse_foreign_text
from bakeoff.data.reading.packed import unpack
from bakeoff.data.reading.parquet import is_parquet, read_parquet
from bakeoff.data.reading.records import is_json, read_records
from bakeoff.data.reading.sheet import Hints, Sheet
from bakeoff.data.reading.text import decode
from bakeoff.data.reading.workbook import is_workbook, read_workbook
from bakeoff.data.spec import Reading
from bakeoff.errors import BakeoffError

DAMAGE = (
    EOFError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    CalamineError,
    pa.ArrowException,
)
# The settings that mean something only in some formats. All others hold in every format.
TEXT_SETTINGS = {"encoding", "skip_lines"}
GRID_SETTINGS = {"header", "skip_lines", "keep_lines"}
DELIMITED_SETTINGS = TEXT_SETTINGS | GRID_SETTINGS | {"separator", "quote"}
WORKBOOK_SETTINGS = GRID_SETTINGS | {"sheet"}


def read_sheet(path: Path, reading: Reading, hints: Hints) -> Sheet:
    try:
        check_limit("bytes", path.stat().st_size, str(path))
        data, findings = unpack(path.read_bytes(), reading.member, str(path))
        refuse_foreign_binary(data)
        if is_workbook(data):
            sheet = read_workbook(data, reading, hints)
            findings += _idle_settings(reading, WORKBOOK_SETTINGS, "a workbook")
        elif is_parquet(data):
            sheet = read_parquet(data)
            findings += _idle_settings(reading, set(), "Parquet")
        else:
            sheet = _read_text(data, reading, hints)
    except DAMAGE as error:
        cause = one_line(str(error))
        raise BakeoffError(f"{path} is damaged or no table ({cause}); save it again.") from error
    except OSError as error:
        cause = one_line(error.strerror or str(error))
        raise BakeoffError(f"Cannot read {path} ({cause}); check it.") from error
    sheet.findings[:0] = findings
    sheet.name_columns(reading.columns)
    return sheet


def _read_text(data: bytes, reading: Reading, hints: Hints) -> Sheet:
    text = decode(data, reading.encoding, hints.encoding).below(reading.skip_lines or 0)
    refuse_foreign_text(text.data)
    if is_arff(text.data):
        sheet = read_arff(text)
        sheet.findings += _idle_settings(reading, TEXT_SETTINGS, "ARFF")
    elif is_json(text.data):
        sheet = read_records(text)
        sheet.findings += _idle_settings(reading, TEXT_SETTINGS, "JSON")
    else:
        sheet = read_delimited(text, reading, hints)
        sheet.findings += _idle_settings(reading, DELIMITED_SETTINGS, "delimited text")
    if text.guessed:
        sheet.encoding = text.guessed
        message = (
            f"The file is not UTF-8 and was read as {text.guessed}; "
            "if letters look wrong, set encoding."
        )
        sheet.findings.append(Finding("encoding", message))
    return sheet


def _idle_settings(reading: Reading, in_force: set[str], form: str) -> list[Finding]:
    others = (DELIMITED_SETTINGS | WORKBOOK_SETTINGS) - in_force
    idle = list(reading.model_dump(include=others, exclude_defaults=True))
    if not idle:
        return []
    return [Finding("setting", f"The file is {form}, which has no use for {listed(idle)}.")]
