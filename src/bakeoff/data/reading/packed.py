"""Packed files: gzip, bzip2, xz, and a zip that holds a table."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from bakeoff.data.findings import Finding, counted, listed, quoted
from bakeoff.data.limits import check_limit
from bakeoff.data.reading.foreign import COPY, refusal
from bakeoff.errors import BakeoffError, suggest

ZIP = (b"PK\x03\x04", b"PK\x05\x06")  # the second is an empty one
STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
MOST_LAYERS = 3  # a gzipped table in a zip has two, and a zip can be made to hold itself
BLOCK_BYTES = 1 << 20
BYTES_IN_MEMORY = 1 << 27  # the rest waits on disk until the whole is known to be within the limit
WORKBOOK_PARTS = re.compile(r"xl/workbook\.\w+|content\.xml")
DOCUMENT_PARTS = re.compile(r"word/document\.xml|ppt/presentation\.xml")
CLUTTER = re.compile(r"/$|(^|/)(\.[^./]|__MACOSX/|Thumbs\.db$)")  # folders, and what systems add
NOTES = re.compile(r"(^|/)(read.?me|licen[cs]e|index$)[^/]*$|\.(names|md|pdf|docx?|html?)$", re.I)


def unpack(data: bytes, member: str | None, name: str) -> tuple[bytes, list[Finding]]:
    """The table inside `data`, which need not be packed. A workbook stays whole."""
    findings: list[Finding] = []
    for _ in range(MOST_LAYERS + 1):
        if opener := _stream_opener(data):
            data = _read_within_limit(opener(io.BytesIO(data)), name)
        elif data.startswith(ZIP):
            bundle = zipfile.ZipFile(io.BytesIO(data))
            if any(map(WORKBOOK_PARTS.fullmatch, bundle.namelist())):
                unpacked_size = sum(part.file_size for part in bundle.infolist())
                check_limit("bytes", unpacked_size, f"Unpacked, {name}")
                return data, findings
            if member is None:
                member = _only_table(bundle)
                if len(_files(bundle)) > 1:
                    message = f"Read {quoted(member)} in the zip; set member to choose another."
                    findings.append(Finding("member", message))
            data = _read_within_limit(open_member(bundle, member, name), name)
            member = None
        else:
            return data, findings
    raise BakeoffError(f"{name} is packed more than {MOST_LAYERS} times; unpack it.")


def open_member(bundle: zipfile.ZipFile, member: str, name: str) -> IO[bytes]:
    """A member of the zip called `name`, by its path or its base name."""
    paths = bundle.namelist()
    if member in paths:
        matches = [member]
    else:
        matches = [path for path in paths if PurePosixPath(path).name == member]
    if len(matches) != 1:
        raise BakeoffError(
            f"The zip at {name} has {len(matches)} members called {member!r}; "
            f"{suggest(member, matches or paths)}"
        )
    check_limit("bytes", bundle.getinfo(matches[0]).file_size, f"Unpacked, {name}")
    try:
        return bundle.open(matches[0])
    except RuntimeError as error:
        raise BakeoffError(
            f"The zip at {name} has a password or a rare kind of packing; unpack it."
        ) from error
    except ValueError as error:  # its list of members points outside the file
        raise zipfile.BadZipFile(error) from error


def copy_within_limit(source: IO[bytes], destination: IO[bytes], name: str) -> None:
    while block := source.read(BLOCK_BYTES):
        check_limit("bytes", destination.tell() + len(block), name)
        destination.write(block)


def _stream_opener(data: bytes) -> Callable[[IO[bytes]], Any] | None:
    for signature, opener in STREAMS.items():
        if re.match(signature, data):
            return opener
    return None


def _read_within_limit(source: IO[bytes], name: str) -> bytes:
    with source, SpooledTemporaryFile(BYTES_IN_MEMORY) as spool:
        copy_within_limit(source, spool, f"Unpacked, {name}")
        spool.seek(0)
        return spool.read()


def _files(bundle: zipfile.ZipFile) -> list[str]:
    return [path for path in bundle.namelist() if not CLUTTER.search(path)]


def _only_table(bundle: zipfile.ZipFile) -> str:
    files = _files(bundle)
    if any(map(DOCUMENT_PARTS.fullmatch, files)):
        raise refusal("a Word or PowerPoint document", COPY)
    tables = [path for path in files if not NOTES.search(path)] or files
    if not tables:
        raise BakeoffError("The zip is empty; give a table with rows.")
    if all(path.endswith(".npy") for path in tables):
        raise refusal("a NumPy archive", "read it with numpy.load and save the table as CSV")
    if len(tables) > 1:
        raise BakeoffError(
            f"The zip holds {counted(len(tables), 'file')} ({listed([*map(quoted, tables)])}); "
            "unpack the table, or name it as member in the study file."
        )
    return tables[0]
