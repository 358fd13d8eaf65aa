"""A file as people save it reads like the clean one."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import findings, read

from bakeoff import BakeoffError
from bakeoff.data import limits

rng = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "price": (rng.random(40) * 3000).round(2),
        "weight": rng.integers(900, 9000, 40) // 500 * 500,
        "région": rng.choice(["Café €", "Niño", "a, b", "NA"], 40),
        "y": rng.choice(["yes", "no"], 40),
    }
)
CLEAN = FRAME.to_csv(index=False)
LINES = CLEAN.splitlines(keepends=True)


def spelled(spell, sep):
    numbers = {
        "price": FRAME["price"].map("{:,.2f}".format),
        "weight": FRAME["weight"].map("{:,}".format),
    }
    return FRAME.assign(**{k: v.map(spell) for k, v in numbers.items()}).to_csv(
        index=False, sep=sep
    )


FORMS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf16": CLEAN.encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no_last_line_end": CLEAN.rstrip(),
    "semicolons": FRAME.to_csv(index=False, sep=";"),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "spaces": FRAME.to_csv(index=False, sep="|", quoting=2).replace("|", "   "),
    "padded": FRAME.to_csv(index=False, sep="|", quoting=2).replace("|", " , "),
    "decimal_comma": FRAME.to_csv(index=False, sep=";", decimal=","),
    "thousands_commas": spelled(str, ","),
    "thousands_points": spelled(lambda cell: cell.translate({44: ".", 46: ","}), ";"),
    "thousands_spaces": spelled(lambda cell: cell.translate({44: "\u202f", 46: ","}), ";"),
    "currency": spelled("${}".format, ","),
    "title": "Sales, by region\n\n" + CLEAN,
    "padded_title": "Sales,,,\n,,,\n" + CLEAN,
    "details": "Exported:,2024-01-31\nBy:,someone\n" + CLEAN,
    "empty_rows": "".join([*LINES[:5], "\n,,,\n  \n", *LINES[5:], ",,,\n\n"]),
    "empty_columns": "".join(f",{line.rstrip()},,\n" for line in LINES),
    "separator_ends_rows": LINES[0] + "".join(f"{line.rstrip()},\n" for line in LINES[1:]),
    "units": "".join([LINES[0], "EUR,g,,\n", *LINES[1:]]),
    "header_again": "".join([*LINES[:20], LINES[0], *LINES[20:]]),
    "totals": CLEAN + "1,2,Total,\n",
    "footer": CLEAN + "Source: our shop\n",
    "letter_case": CLEAN.replace("Niño", "NIÑO", 1),
    "decomposed": CLEAN.replace("é", "e\u0301"),
}


def assert_is_frame(data):
    assert [column.name for column in data.table.columns] == list(FRAME)[:3]
    np.testing.assert_allclose(data.table.cells[:, :2], FRAME[["price", "weight"]], rtol=1e-14)
    levels = np.array(data.table.columns[2].levels)
    assert levels[data.table.cells[:, 2].astype(int)].tolist() == FRAME["région"].tolist()
    assert data.target.classes[data.target.labels].tolist() == FRAME["y"].tolist()


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_text(form, file):
    assert_is_frame(read(file(FORMS[form]))[0])


@pytest.mark.parametrize("form", ["title", "units", "header_again", "totals", "footer"])
def test_no_line_is_dropped_in_silence(form, file):
    assert findings(read(file(FORMS[form]))[1], "skipped_lines")


def test_other_formats(tmp_path):
    FRAME.astype({"région": "category"}).to_parquet(tmp_path / "t.parquet")
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"Notes": ["read me"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, index=False, startrow=2, startcol=1)
    header = "% note\n@RELATION r\n@attribute price integer\n@attribute weight real\n"
    header += "@attribute région {'Café €',Niño,'a, b',NA}\n@attribute y {yes,no}\n@data\n"
    (tmp_path / "t.arff").write_text(header + FRAME.to_csv(header=False, index=False, quoting=2))
    for name in ("t.parquet", "t.xlsx", "t.arff"):
        assert_is_frame(read(tmp_path / name)[0])


def test_sparse_arff(file):
    text = "@relation r\n@attribute a numeric\n@attribute y {p,q}\n@data\n{0 2}\n{1 q}\n"
    data, profile = read(file(text))
    assert data.table.cells.tolist() == [[2], [0]]
    assert profile.classes == {"p": 1, "q": 1}


def test_without_a_header(file):
    for text in (CLEAN, FRAME[["région", "y"]].to_csv(index=False)):
        assert read(file(text.partition("\n")[2]))[1].rows == read(file(text))[1].rows == 40


def test_numbers_for_names(file):
    text = FRAME.set_axis(range(4), axis=1).to_csv(index=False)
    assert read(file(text))[1].rows == 40


def test_ambiguous_number_names_the_setting(file):
    path = file("a;y\n1.234;p\n5.678;q\n")
    with pytest.raises(BakeoffError, match=r"'1\.234' on line 2 .* set decimal"):
        read(path)
    assert [read(path, decimal=mark)[0].table.cells[0, 0] for mark in ".,"] == [1.234, 1234]


def test_labels_are_names(file):
    text = "x,y\n" + "".join(
        f"{i % 5},{label}\n" for i, label in enumerate(["0", "1", "01", "True"] * 3)
    )
    assert set(read(file(text))[1].classes) == {"0", "1", "01", "True"}


def test_na_is_a_value_unless_numbers_use_it(file):
    data, profile = read(file("region,y\nNA,None\nEU,Mild\n"))
    assert (data.table.columns[0].levels, set(profile.classes)) == (
        ("EU", "NA"),
        {"None", "Mild"},
    )
    _, profile = read(file("n,region,y\n1,NA,a\nNA,EU,b\n2,US,a\n"))
    assert [column.missing for column in profile.columns] == [1, 1]


@pytest.mark.parametrize("cell", ["?", " ", "n/a", "#DIV/0!", "NaN"])
def test_missing_number(cell, file):
    column = read(file(CLEAN + f"{cell},1000,Niño,no\n"))[1].columns[0]
    assert (column.kind, column.missing) == ("numeric", 1)


@pytest.mark.parametrize("cell", ["about 12", "inf", "1e200"])
def test_stray_word_is_reported_with_its_line(cell, file):
    _, profile = read(
        file("Title\n\n" + CLEAN + f'5,1000,"two\nlines",no\n\n{cell},1000,Niño,no\n')
    )
    assert profile.columns[0].kind == "numeric"
    assert f"'{cell}' on line 47" in findings(profile, "stray_text")[0]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        ("\n \n", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        (bytes(range(256)) * 9, {}, "binary"),
        (gzip.compress(CLEAN.encode())[:-20], {}, "damaged"),
        (b"PK\x03\x04 not a workbook", {}, "damaged"),
        (b"PAR1 not a table", {}, "damaged"),
        ("@relation r\n@attribute a numeric\n@data\n1,2%\n", {}, "wrong at line 4"),
        ("".join([*LINES[:9], "1,2\n", *LINES[9:]]), {}, "Line 10 has 2 fields"),
        (CLEAN + "1,2,3,4,5\n", {}, "Line 42 has 5 fields"),
        ('a,y\n1,p\n2,"q\n3,p\n4,q\n5,p\n', {}, "Line 3 opens a quote"),
        (CLEAN, {"target": "prize"}, "did you mean 'price'"),
        (CLEAN, {"target": "price"}, "looks continuous"),
        (CLEAN, {"columns": ["a"]}, "lists 1 names"),
        (CLEAN, {"ordered": {"région": ["Niño"]}}, "order of 'région' lacks"),
        (CLEAN, {"holdout": {"first": 40}}, "no test rows"),
        ("a,y\n1,p\n2,p\n", {}, "only one class"),
        ("a,y\n1,p\n1,q\n", {}, "No usable feature"),
    ],
)
def test_bad_input(content, options, cause, file):
    with pytest.raises(BakeoffError, match=re.escape(cause)):
        read(file(content), **options)


@pytest.mark.parametrize(
    ("what", "most"), [("rows", 10), ("columns", 3), ("cells", 50), ("classes", 1)]
)
def test_limits(what, most, file, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, what, most)
    with pytest.raises(BakeoffError, match=f"more than {most} {what}"):
        read(file(CLEAN))


def test_long_file_with_a_late_surprise(file):
    text = "n,c,y\n" + "1.5,ab,p\n2.5,cd,q\n3.5,ab,q\n" * 100_000
    assert "line 300002" in findings(read(file(text + "oops,ab,p\n"))[1], "stray_text")[0]
    with pytest.raises(BakeoffError, match="Line 300002 has 2"):
        read(file(text + "1,2\n"))


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from([*',,,;\t\n\n\n" ?-', "1", "2,5", "1.234", "a", "NA", "é", "$5", "(3)"]),
        max_size=40,
    )
)
def test_any_text_is_read_or_refused(file, pieces):
    try:
        data, profile = read(file("".join(pieces)))
    except BakeoffError as error:
        assert "\n" not in str(error)
    else:
        assert len(data.table) == sum(profile.classes.values())
