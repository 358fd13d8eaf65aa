"""Columns that can teach nothing, judged without the classes."""

from bakeoff.data.checks.identifiers import as_identifier
from bakeoff.data.checks.times import as_time
from bakeoff.data.findings import Finding, left_out
from bakeoff.data.reading.columns import Parsed
from bakeoff.data.reading.sheet import Declared


def unusable(parsed: Parsed, declared: Declared, has_header: bool) -> Finding | None:
    name = parsed.column.name
    return (
        _as_declared(name, declared)
        or _as_constant(parsed)
        or as_time(parsed)
        or as_identifier(parsed, has_header)
    )


def _as_declared(name: str, declared: Declared) -> Finding | None:
    if declared.kind == "nested":
        return left_out("nested", name, "holds lists or records")
    if declared.role == "index":
        return left_out("identifier", name, "is the table's index")
    if declared.role == "meta":
        return left_out("meta", name, "is marked in the file as no feature")
    if declared.kind == "time":
        return left_out("time", name, "holds dates or times")
    return None


def _as_constant(parsed: Parsed) -> Finding | None:
    name = parsed.column.name
    if len(parsed.known) == 0:
        return left_out("empty", name, "is empty")
    least, most = parsed.span
    if least < most:
        return None
    if len(parsed.values) - len(parsed.known) <= 1:  # one missing cell teaches nothing either
        return left_out("constant", name, "has one value only")
    if parsed.column.kind == "numeric":
        return left_out("constant", name, "has one value wherever it is filled")
    return None  # a tick or nothing, as in a shopping basket
