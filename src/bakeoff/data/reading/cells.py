"""Whole columns of text at once."""

import unicodedata
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Typed cells as a sheet holds text: trimmed, with composed accents, and empty for null."""
    text = trimmed(cells.cast(pa.string()).fill_null(""))
    if pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        return text
    distinct = text.unique()  # Arrow's own NFC takes accents apart in version 20
    composed = [unicodedata.normalize("NFC", word) for word in distinct.to_pylist()]
    return pc.take(pa.array(composed), pc.index_in(text, distinct))


def empty_column(n_rows: int) -> pa.ChunkedArray:
    return pa.chunked_array([pa.repeat("", n_rows)])


def trimmed(text: pa.ChunkedArray) -> pa.ChunkedArray:
    if any(part.min() <= ord(" ") for part in _raw_bytes(text)):
        return pc.utf8_trim_whitespace(text)
    return text


def may_hold(text: pa.ChunkedArray, character: str) -> bool:
    return any(ord(character) in part for part in _raw_bytes(text))


def _raw_bytes(text: pa.ChunkedArray) -> Iterator[np.ndarray]:
    """Far quicker to search than cell by cell. Bytes beyond ASCII are negative."""
    for chunk in text.chunks:
        _validity, _offsets, characters = chunk.buffers()
        if characters:
            yield np.frombuffer(characters, np.int8)
