"""`bakeoff init`: a study file to start from."""

import json
import re
from pathlib import Path

from bakeoff.bundle import ROOT
from bakeoff.errors import BakeoffError
from bakeoff.files import require_file, table_name, write_text

OWN_TABLE = """datasets:
  {name}:
    path: {path}
    target: {target}  # a name, or a position from 1; the default is the last column
    # ignore: [column]            leave out
    # keep: [column]              use it although a check objects
    # categorical: [column]       numbers that are names; also: numeric
    # ordered: {{column: [low, medium, high]}}
    # group: column               rows with the same value stay in one fold
    # holdout: {{fraction: 0.2}}
    # costs: {{true class: {{predicted class: 5}}}}

"""


def write_starter(table: Path | None, target: str | None) -> list[str]:
    """The default study, or its frame around the user's table. Returns the files written."""
    study = (ROOT / "config.yaml").read_text("utf-8").split("\n", 1)[1]
    files = {"study.yaml": "# Run with `bakeoff run study.yaml`.\n" + study}
    if table is None:
        files["data/car.data"] = (ROOT / "data" / "car.data").read_text("utf-8")
    else:
        require_file(table)
        entry = OWN_TABLE.format(
            name=_quoted(table_name(table)), path=_quoted(str(table)), target=_quoted(target)
        )
        files["study.yaml"] = re.sub(
            r"(?ms)^datasets:.*?(?=^#)", lambda _: entry, files["study.yaml"]
        )
    for name, text in files.items():
        if Path(name).exists() and Path(name).read_bytes() != text.encode():
            raise BakeoffError(f"{name} exists already; move it away first.")
    for name, text in files.items():
        write_text(name, text)
    return list(files)


def _quoted(text: str | None) -> str:
    """For YAML, which reads JSON's strings and its escapes for bytes that are no text."""
    return json.dumps(text, ensure_ascii=False).encode(errors="backslashreplace").decode()
