import os
import subprocess
import sys

import numpy as np
import pytest

from bakeoff.models.compiled.jit import kernel, vector_kernel
from bakeoff.models.compiled.vectors import exp, f32

PARTS = """
from typing import NamedTuple
import numpy as np
from bakeoff.models.compiled.jit import kernel
FACTOR = 2
OFFSET = 30
TABLE = np.array([400])
class Pair(NamedTuple):
    first: int; second: int
class Nest(NamedTuple):
    pair: Pair
@kernel
def helper():
    return 5000
"""
MAIN = """
import parts
from parts import FACTOR, TABLE, Nest, Pair, helper
from bakeoff.models.compiled.jit import kernel
@kernel
def by_name():
    return FACTOR
@kernel
def by_module():
    return parts.OFFSET
@kernel
def from_array():
    return TABLE[0]
@kernel
def from_callee():
    return helper()
@kernel
def from_record(nest: Nest):
    return nest.pair.first
@kernel
def through_a_callee():
    return by_name()
nest = Nest(Pair(first=6, second=7))
print(by_name(), by_module(), from_array(), from_callee(), from_record(nest), through_a_callee())
"""
EDITS = {
    "= 2": "= 3",
    "= 30": "= 31",
    "400": "401",
    "5000": "5001",
    "first: int; second: int": "second: int; first: int",
}


def run(folder, **environment):
    environment |= {"NUMBA_CACHE_DIR": str(folder / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, folder / "main.py"]
    return subprocess.check_output(command, env=os.environ | environment, text=True).split()


def test_the_cache_is_reused_until_something_that_a_kernel_reads_is_edited(tmp_path):
    (tmp_path / "main.py").write_text(MAIN)
    (tmp_path / "parts.py").write_text(PARTS)
    assert run(tmp_path) == ["2", "30", "400", "5000", "6", "2"]
    log = run(tmp_path, NUMBA_DEBUG_CACHE="1")
    assert "loaded" in log and "saved" not in log

    edited = PARTS
    for old, new in EDITS.items():
        edited = edited.replace(old, new)
    (tmp_path / "parts.py").write_text(edited)
    assert run(tmp_path) == ["3", "31", "401", "5001", "6", "3"]


def test_without_the_compiler_kernels_are_plain_python(tmp_path):
    (tmp_path / "parts.py").write_text(PARTS.replace("5000", "len({'not compilable': object()})"))
    (tmp_path / "main.py").write_text(MAIN)
    assert run(tmp_path, NUMBA_DISABLE_JIT="1") == ["2", "30", "400", "1", "6", "2"]


@kernel
def _is_missing(x):
    return x != x


@vector_kernel
def _asks_whether_missing(values):
    return _is_missing(values[0])


def test_an_exact_kernel_stays_exact_under_a_vector_kernel():
    assert _asks_whether_missing(np.array([np.nan]))


@pytest.mark.parametrize("function", [exp, exp.function], ids=["compiled", "plain"])
def test_exp(function):
    x = np.linspace(-60, 80, 999, dtype=f32)
    np.testing.assert_allclose([function(value) for value in x], np.exp(x, dtype=float), rtol=5e-7)
