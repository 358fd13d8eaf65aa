"""The largest input that is accepted."""

from bakeoff.errors import BakeoffError

LIMITS = {
    "bytes": 2_000_000_000,  # of a file, a download, or what an archive expands to
    "rows": 10_000_000,
    "columns": 20_000,
    "cells": 300_000_000,
    "classes": 1_000,
}
MOST_LEVELS = 10_000  # of a categorical column in use


def check_limit(what: str, amount: int, of: str = "The table") -> None:
    if amount > LIMITS[what]:
        raise BakeoffError(f"{of} has more than {LIMITS[what]:,} {what}, the limit; use a part.")


def check_shape(rows: int, columns: int) -> None:
    check_limit("rows", rows)
    check_limit("columns", columns)
    check_limit("cells", rows * columns)
