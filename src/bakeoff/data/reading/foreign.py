"""Formats that are known but not read. Each is refused by its name, with what to do."""

import re
from typing import NamedTuple

from bakeoff.errors import BakeoffError


class Foreign(NamedTuple):
    name: str
    signature: bytes  # a pattern for the start of the file
    remedy: str


HEAD_BYTES = 1 << 16  # enough for any signature
UNPACK = "unpack it and give the table inside"
EXPORT = "save the table as CSV or Parquet"
COPY = "copy the table into a spreadsheet and save that"


def _convert(call: str) -> str:
    return f"read it with {call} and {EXPORT}"


BINARY = (
    Foreign("a tar archive", rb"(?s).{257}ustar[\0 ][0 ][0\0]", UNPACK),
    Foreign("a 7-Zip archive", rb"7z\xbc\xaf", UNPACK),
    Foreign("a RAR archive", rb"Rar!\x1a", UNPACK),
    Foreign("packed with Zstandard", rb"\x28\xb5\x2f\xfd", UNPACK),
    Foreign("packed with LZ4", rb"\x04\x22\x4d\x18", UNPACK),
    Foreign("packed with compress (.Z)", rb"\x1f\x9d", UNPACK),
    Foreign("an SQLite database", rb"SQLite format 3\0", _convert("pandas.read_sql")),
    Foreign("a DuckDB database", rb"(?s).{8}DUCK.\0", EXPORT),
    Foreign("an Access database", rb"(?s)\0\x01\0\0Standard (Jet|ACE) DB", EXPORT),
    Foreign("Feather (Arrow)", rb"ARROW1\0|FEA1\0", _convert("pandas.read_feather")),
    Foreign("ORC", rb"ORC[\x00-\x08\x11]|ORC\n.{0,2}[\x00-\x08]", _convert("pandas.read_orc")),
    Foreign("Avro", rb"Obj\x01", EXPORT),
    Foreign("HDF5", rb"\x89HDF", _convert("pandas.read_hdf or h5py")),
    Foreign("NetCDF", rb"CDF[\x01\x02\x05]", EXPORT),
    Foreign("an SPSS file", rb"\$FL[23]@", _convert("pandas.read_spss")),
    Foreign(
        "a Stata file",
        rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\0",
        _convert("pandas.read_stata"),
    ),
    Foreign(
        "a SAS file",
        rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
        _convert("pandas.read_sas"),
    ),
    Foreign("an R data file", rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]", "save it with R's write.csv"),
    Foreign("a MATLAB file", rb"MATLAB \d\.\d MAT-file", "save it with MATLAB's writetable"),
    Foreign("a NumPy array", rb"\x93NUMPY", _convert("numpy.load")),
    Foreign("a Python pickle", rb"\x80[\x02-\x05]", f"if you trust it, load it and {EXPORT}"),
    Foreign("a PDF document", rb"%PDF-\d", COPY),
    Foreign("an RTF document", rb"\{\\rtf", COPY),
    Foreign("a picture", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", "give a table"),
)
TEXT = (
    Foreign(
        "a web page (HTML)",
        rb"(?i)\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head>|body>|table\b)",
        f"download the raw data file, or {COPY}",
    ),
    Foreign("XML", rb"\s*<\?xml|\s*<[\w:]+( [^<>]*)?>\s*<[\w:]+", _convert("pandas.read_xml")),
    Foreign(
        "a Git LFS pointer",
        rb"version https://git-lfs",
        "fetch the data itself with git lfs pull",
    ),
    Foreign(
        "in LIBSVM's format",
        rb"(#.*\n|[-+\d.,]+ *\n)*+[-+\d.,]+([ \t]+(qid|\d+):[-+.\deE]++)++\s*?(#.*)?(\n|$)",
        _convert("sklearn.datasets.load_svmlight_file"),
    ),
    Foreign("a Matrix Market file", rb"%%MatrixMarket", _convert("scipy.io.mmread")),
)


def refuse_foreign_binary(data: bytes) -> None:
    _refuse(BINARY, data)


def refuse_foreign_text(data: bytes) -> None:
    _refuse(TEXT, data)


def _refuse(formats: tuple[Foreign, ...], data: bytes) -> None:
    for form in formats:
        if re.match(form.signature, data[:HEAD_BYTES]):
            raise refusal(form.name, form.remedy)


def refusal(name: str, remedy: str) -> BakeoffError:
    return BakeoffError(f"The file is {name}, which bakeoff does not read; {remedy}.")
