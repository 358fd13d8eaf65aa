"""Orange: what the format declares is believed."""

import pytest
from support import findings, read
from tables import (
    KIND,
    TREES,
    kinds,
    labels,
)

ORANGE_ROWS = "".join(
    f"{kind}\t{size}\t{row % 3}\t{row % 2}\n" for row, (size, kind) in enumerate(TREES.to_numpy())
)


@pytest.mark.parametrize(
    "header",
    [
        "kind\tsize\tplot\tnote\nd\tc\td\tc\nclass\t\t\tmeta\n",
        "kind\tsize\tplot\tnote\noak elm\tcontinuous\t0 1 2\tstring\nc\t\t\tignore\n",
        "cD#kind\tsize\tD#plot\tmS#note\n",
    ],
)
def test_orange_header(header, file):
    data, profile = read(file(header + ORANGE_ROWS))
    assert kinds(data) == {"size": "numeric", "plot": "categorical"}
    assert labels(data) == KIND.tolist()
    assert "note" in findings(profile, "meta")[0]


def test_orange_weights_and_empty_flags(file):
    text = "w\tx\ty\nc\tc\td\n{}\n2\t1.5\tp\n3\t2.5\tq\n"
    assert read(file(text.format("weight")))[0].target.weights.tolist() == [2, 3]
    assert list(kinds(read(file(text.format("")))[0])) == ["w", "x"]


def test_letters_that_orange_uses_can_be_data(file):
    assert read(file("a,y\nc,d\nm,c\nc,c\nm,d\n"))[1].rows == 4
