from support import read
from tables import as_csv, with_columns

from bakeoff.data.profile import Profile

RELEASED = {  # dataset.json as version 0.1.0 writes it for the file below
    "rows": 60,
    "target": "kind",
    "classes": {"elm": 33, "oak": 27},
    "columns": [
        {"name": "size", "kind": "numeric", "missing": 0, "used": False},
        {"name": "age", "kind": "numeric", "missing": 20, "used": True, "range": [1.5, 2.0]},
        {"name": "bark", "kind": "categorical", "missing": 0, "used": True, "levels": ["a", "b"]},
    ],
    "findings": [
        {
            "code": "repeats",
            "message": "Repeats of an earlier row's features: 54 rows. "
            "They are split freely, as the study asks.",
            "column": None,
            "alarm": False,
        }
    ],
    "layout": {
        "names": ["size", "age", "bark", "kind"],
        "renamed": {},
        "target": "kind",
        "header": True,
        "separator": ",",
        "marks": ["."],
        "missing": ["", "?", "NA"],
        "reading": {},
    },
}


def test_profile_is_written_and_read_as_released(file):
    path = file(as_csv(with_columns(age=[1.5, 2, "NA"], bark=["a", "b"])))
    _, profile = read(path, ignore=["size"], duplicates="apart")
    assert profile.as_json() == RELEASED
    assert Profile.model_validate(RELEASED) == profile
