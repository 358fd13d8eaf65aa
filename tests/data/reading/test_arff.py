"""ARFF: what the format declares is believed."""

import re
import subprocess
from pathlib import Path

import pytest
from support import findings, read
from tables import (
    TREES,
    as_arff,
    as_csv,
    assert_is_trees,
    cells,
    kinds,
    labels,
)

from bakeoff import BakeoffError

ARFF = as_arff(TREES)
HEADER, BODY = ARFF.split("@data\n")
WEKA = Path("/usr/share/java/weka.jar")
WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")

ARFF_FORMS = {
    "comments": HEADER.replace("\n", " % note, {a}\n")
    + "@data\n% no row\n"
    + BODY.replace("\n", " % x\n"),
    "no_space_before_the_values": ARFF.replace("kind {", "kind{"),
    "tabs": HEADER + "@data\n" + BODY.replace(",", "\t"),
    "spaces": HEADER + "@DATA\n" + BODY.replace(",", " "),
    "integer_with_a_range": ARFF.replace("numeric", "INTEGER [-9,9]"),
    "quoted_cells": HEADER + "@data\n" + as_csv(TREES, header=False, quoting=1),
    "spare_commas": HEADER + "@data\n" + BODY.replace(",", ",,", 1).replace("\n", ",\n", 1),
    "sparse": HEADER + "@data\n" + "".join(f"{{0 {s}, 1 {k}}}\n" for s, k in TREES.to_numpy()),
}


@pytest.mark.parametrize("form", ARFF_FORMS)
def test_forms_of_arff(form, file):
    assert_is_trees(read(file(ARFF_FORMS[form]))[0])


def test_a_spare_comma_is_named(file):
    assert "line 5" in findings(read(file(ARFF_FORMS["spare_commas"]))[1], "spare_comma")[0]


def test_arff_types_and_escapes(file):
    text = r"""@relation r
        @attribute 'it\'s n' numeric
        @attribute town string
        @attribute year date 'yyyy'
        @attribute y {"a, \"b\"",'50%','?',NA}
        @data
        1,10001,2001,'a, "b"'
        ?,90210,2002,'50%'
        3,?,2001,'?'
        4,10001,2003,NA
        5,10001,2003,?
    """
    data, profile = read(file(text))
    assert kinds(data) == {"it's n": "numeric", "town": "categorical"}
    assert cells(data, "town") == ["10001", "90210", None, "10001"]
    assert labels(data) == list(profile.classes) == ['a, "b"', "50%", "?", "NA"]
    assert "year" in findings(profile, "time")[0]


def test_arff_weights(file):
    text = HEADER + "@data\n1,oak,{2}\n2,elm\n{0 3} {0.5}\n4,oak,{0}\n{0 5, 1 elm},{3}\n6,?,{9}\n"
    data, profile = read(file(text))
    assert data.target.weights.tolist() == [2, 1, 0.5, 3]
    assert cells(data, "size") == [1, 2, 3, 5]
    assert "1 row with a weight of 0: line 8" in findings(profile, "weights")[0]
    data, _ = read(file(text), weights=False)
    assert (data.target.weights, len(data.table)) == (None, 5)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,oak,3", "line 5: it has 3 values for 2 attributes"),
        ("1,ash", "line 5: 'ash' is not among the declared values of 'kind'"),
        ("big,oak", "line 5: the value of 'size', 'big', is no number"),
        ("{7 1}", "line 5: '7' is no attribute's index"),
        ("{0 1", "line 5: a sparse row"),
        ("1,oak,{-1}", "weight on line 5"),
    ],
)
def test_wrong_arff_names_line_and_cause(row, cause, file):
    with pytest.raises(BakeoffError, match=re.escape(cause)):
        read(file(f"{HEADER}@data\n{row}\n{BODY}"))


@pytest.mark.skipif(not WEKA_EXAMPLES.is_dir(), reason="needs Weka and its examples")
@pytest.mark.parametrize("name", ["supermarket", "labor"])
def test_arff_as_weka_reads_it(name):
    path = WEKA_EXAMPLES / f"{name}.arff"
    command = ["java", "-cp", WEKA, "weka.core.Instances", path]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    missing = re.findall(r" (Nom|Num) +(?:\d+% +){3}(\d+) /", summary)[:-1]
    _, profile = read(path)
    assert f"Num Instances:  {profile.rows}\n" in summary
    assert [
        ("Num" if c.kind == "numeric" else "Nom", str(c.missing)) for c in profile.columns
    ] == missing
