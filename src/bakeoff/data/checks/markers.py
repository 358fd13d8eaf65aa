"""Numbers such as -9 or 999999 that probably stand for a missing cell. They are only reported."""

import re

import numpy as np

from bakeoff.data.findings import Finding, counted, quoted
from bakeoff.data.reading.columns import Parsed

NINES = re.compile(r"-9+(\.9+)?|99+(\.9+)?|-?9{2,}[78]|-1")  # as surveys and instruments use them
SAMPLE = 2000  # cells, which clear nearly every column without a pass over the whole
FEWEST_FOR_A_RANGE = 10  # distinct values. Fewer may be a scale, or a rare event's counts
FEWEST_FOR_NINES = 3
FAR = 100  # times the range of all other values: too far even for a long tail


def marker_findings(parsed: Parsed) -> list[Finding]:
    if parsed.column.kind != "numeric" or len(parsed.known) == 0:
        return []
    known, name = parsed.known, parsed.column.name
    sample = known[:: len(known) // SAMPLE + 1]
    findings = []
    for extreme in parsed.span:
        if _stands_apart(extreme, sample) and _stands_apart(extreme, known):
            others = known[known != extreme]
            message = (
                f"Column {quoted(name)} has {extreme:.15g} in "
                f"{counted(len(known) - len(others), 'cell')}, apart from its other values "
                f"({others.min():g} to {others.max():g}). It is used as a number; if it means "
                "missing, list it under missing."
            )
            findings.append(Finding("marker", message, name))
    return findings


def _stands_apart(extreme: float, values: np.ndarray) -> bool:
    others = np.unique(values[values != extreme])
    is_nines = NINES.fullmatch(f"{extreme:.15g}") is not None
    if len(others) < (FEWEST_FOR_NINES if is_nines else FEWEST_FOR_A_RANGE):
        return False
    least, most = others[0], others[-1]
    gap = max(least - extreme, extreme - most)
    if not is_nines:
        return bool(gap > FAR * (most - least))
    is_lone_negative = extreme < 0 <= least and gap > 1  # -1 beside 0 may be one more step
    return bool(is_lone_negative or gap > most - least)
