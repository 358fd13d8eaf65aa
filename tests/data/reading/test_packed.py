"""Packed files, and formats that are refused by their names."""

import bz2
import gzip
import io
import lzma
import os
import pickle
import sqlite3
import tarfile
import tracemalloc
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file
from support import findings, read
from tables import SIZE, TREES, as_csv, as_xlsx, as_zip, assert_is_trees

from bakeoff import BakeoffError
from bakeoff.data import limits
from bakeoff.data.reading import packed

CSV = as_csv(TREES).encode()
PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zip": lambda data: as_zip({"t/trees.csv": data, "t/": "", "__MACOSX/t/._trees.csv": "x"}),
    "gzip_in_a_zip": lambda data: as_zip({"trees.csv.gz": gzip.compress(data)}),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_packed(packer, file):
    for content in (CSV, as_xlsx(TREES)):
        assert_is_trees(read(file(PACKERS[packer](content)))[0])


@pytest.mark.parametrize("packer", PACKERS)
def test_cut_short(packer, file):
    with pytest.raises(BakeoffError, match="damaged"):
        read(file(PACKERS[packer](CSV)[:-30]))


def test_zip_of_several_files(file):
    data, profile = read(file(as_zip({"README.txt": "Trees", "trees.csv": CSV})))
    assert_is_trees(data)
    assert "'trees.csv'" in findings(profile, "member")[0]
    path = file(as_zip({"a/shrubs.csv": "x,y\n", "a/trees.csv": CSV}))
    with pytest.raises(BakeoffError, match=r"2 files .*shrubs.* name it as member"):
        read(path)
    assert_is_trees(read(path, member="trees.csv")[0])


@pytest.mark.parametrize("packer", PACKERS)
def test_past_the_limit_is_refused_before_it_fills_memory(packer, file, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "bytes", 12 << 20)
    monkeypatch.setattr(packed, "BYTES_IN_MEMORY", 1 << 20)
    path = file(PACKERS[packer](bytes(16 << 20)))
    tracemalloc.start()
    try:
        with pytest.raises(BakeoffError, match="Unpacked"):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 8 << 20
    finally:
        tracemalloc.stop()


def test_workbook_past_the_limit(file, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "bytes", 10_000)
    with pytest.raises(BakeoffError, match="Unpacked"):
        read(file(as_zip({"xl/workbook.xml": "0" * 100_000})))


def test_parquet_whose_dictionary_expands_past_the_limit(file):
    text = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int8), ["x" * 500_000])
    pq.write_table(pa.table({"a": text, "y": text}), buffer := io.BytesIO(), store_schema=False)
    with pytest.raises(BakeoffError, match="Unpacked"):
        read(file(buffer.getvalue()))


def write_tar(path):
    with tarfile.open(path, "w:gz") as bundle:
        bundle.addfile(tarfile.TarInfo("trees.csv"))


def write_sqlite(path):
    with closing(sqlite3.connect(path)) as connection:
        TREES.to_sql("trees", connection)


def write_libsvm(matrix):
    return lambda path: dump_svmlight_file(matrix, np.sign(SIZE), str(path), comment="trees")


def through_file(write):
    def save(path):
        with path.open("wb") as opened:
            write(opened)

    return save


FOREIGN = [
    ("tar", write_tar),
    ("SQLite", write_sqlite),
    ("Feather", TREES.to_feather),
    ("ORC", TREES.to_orc),
    ("Stata", TREES.to_stata),
    ("Stata", lambda path: TREES.to_stata(path, version=118)),
    ("HTML", TREES.to_html),
    ("XML", lambda path: TREES.to_xml(path, parser="etree")),
    ("pickle", lambda path: path.write_bytes(pickle.dumps(TREES))),
    ("Zstandard", lambda path: path.write_bytes(pa.compress(CSV, "zstd", asbytes=True))),
    ("NumPy", through_file(lambda opened: np.save(opened, SIZE))),
    ("NumPy", through_file(lambda opened: np.savez(opened, SIZE))),
    ("MATLAB", through_file(lambda opened: savemat(opened, {"size": SIZE}))),
    ("Word", lambda path: path.write_bytes(as_zip({"word/document.xml": ""}))),
    ("LIBSVM", write_libsvm(np.c_[SIZE, SIZE + 9])),
    ("LIBSVM", write_libsvm(np.c_[SIZE > 0, SIZE > 1].astype(float))),
]


@pytest.mark.parametrize(("name", "write"), FOREIGN, ids=[name for name, _ in FOREIGN])
def test_other_formats_are_refused_by_name(name, write, tmp_path):
    write(tmp_path / "table")
    with pytest.raises(BakeoffError, match=f"{name}.*, which bakeoff does not read; "):
        read(tmp_path / "table")


@pytest.mark.parametrize("name", ["PAR1", "ORC", "BZh9", "[m]", "{x}", "<5", "CDF", "% done", "X"])
def test_a_header_may_begin_like_a_signature(name, file):
    assert read(file(CSV.replace(b"size", name.encode())))[1].columns[0].name == name


def test_file_name_that_is_not_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.csv")
    try:
        path.write_bytes(CSV)
    except OSError:
        pytest.skip("this file system allows no such name")
    assert_is_trees(read(path)[0])
