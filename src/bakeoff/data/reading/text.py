"""From bytes in any encoding to UTF-8 with plain line ends."""

import codecs
import io
import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import islice

from bakeoff.errors import BakeoffError

BYTE_ORDER_MARKS = {  # UTF-32's begins with UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
SAMPLE_LINES = 5000  # from which the encoding is told
BLOCK_BYTES = 1 << 16
FAULTS_IN_UTF8 = 0.2  # for each valid letter. In a code page, most letters are faults
LEAST_CONFIDENCE = 0.01  # below this chardet has seen only a sign or two, such as £ or °
COMMONEST_CODE_PAGE = "windows-1252"
CONTROL_CHARACTERS = re.compile(rb"[\x00-\x08\x0e-\x1a]")
HEAD_BYTES = 4096
CONTROLS_IN_TEXT = 0.02  # as a share of the bytes. Random bytes have 0.09


@dataclass(frozen=True)
class Text:
    data: bytes  # UTF-8, each line ended by a line feed
    first_line: int = 1  # its number in the file
    guessed: str | None = None  # the file's encoding, if that had to be guessed

    def head(self, n_lines: int) -> list[bytes]:
        return list(islice(io.BytesIO(self.data), n_lines))

    def start_of(self, line: int) -> int:
        """The position of a line, counted from 0."""
        return sum(map(len, self.head(line)))

    def below(self, n_lines: int) -> "Text":
        rest = self.data[self.start_of(n_lines) :]
        return replace(self, data=rest, first_line=self.first_line + n_lines)


def decode(data: bytes, given: str | None, likely: str | None) -> Text:
    """`given` is the study's encoding. `likely` is believed unless the file is Unicode."""
    guessed = None
    if given or not data.isascii():
        encoding = given or _unicode_encoding(data) or likely
        if encoding is None:
            _refuse_binary(data)
            encoding = guessed = _guess_code_page(data)
        data = unicodedata.normalize("NFC", _decoded(data, encoding)).encode()
        data = data.removeprefix(codecs.BOM_UTF8)
    _refuse_binary(data)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in data:  # fixed-width exports pad with it
        data = data.replace(b"\0", b"")
    if not data.endswith(b"\n"):
        data += b"\n"
    return Text(data, guessed=guessed)


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        line = 1 + len(re.findall(r"\r\n?|\n", before))
        raise BakeoffError(
            f"Line {line} is not {encoding} (it has the byte {data[error.start]:#04x}); "
            "mend that line, or set encoding to the one that the file has."
        ) from None


def _sample(data: bytes) -> bytes:
    """The first lines that have letters beyond ASCII, however far down they stand."""
    stream = io.BytesIO(data)
    lines: list[bytes] = []
    while len(lines) < SAMPLE_LINES and (block := stream.read(BLOCK_BYTES) + stream.readline()):
        if not block.isascii():
            lines += [line for line in block.splitlines(keepends=True) if not line.isascii()]
    return b"".join(lines)


def _unicode_encoding(data: bytes) -> str | None:
    """A few faults do not make UTF-8 a code page, in which every other accent would be garbled."""
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    sample = _sample(data)
    valid = sample.decode(errors="ignore")
    n_faults = len(sample) - len(valid.encode())
    n_letters = len(valid) - len(valid.encode("ascii", "ignore"))
    return "utf-8" if n_faults <= FAULTS_IN_UTF8 * n_letters else None


def _guess_code_page(data: bytes) -> str:
    """chardet sees each word once: a table's numbers and repeats are unlike any language."""
    import chardet

    words = dict.fromkeys(re.split(rb'[,;"\s]', _sample(data)))
    prose = b"".join(word + b" " for word in words if not word.isascii())
    guess = chardet.detect(prose, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
    if guess["encoding"] is None or guess["confidence"] < LEAST_CONFIDENCE:
        return COMMONEST_CODE_PAGE
    return guess["encoding"].lower()


def _refuse_binary(data: bytes) -> None:
    head = data[:HEAD_BYTES]
    if len(CONTROL_CHARACTERS.findall(head)) > max(2, CONTROLS_IN_TEXT * len(head)):
        raise BakeoffError(
            "The file is binary; give delimited text, ARFF, JSON, a workbook or Parquet, "
            "or set encoding."
        )
