"""Gathering an algorithm's records on one data set into its entry in <algorithm>.json."""

from pathlib import Path

from bakeoff.evaluation.outcome import Failure, Success
from bakeoff.evaluation.protocol import Folds, Protocol
from bakeoff.evaluation.records import FinalRun, FoldRuns, HoldoutRun
from bakeoff.evaluation.summary import summarise
from bakeoff.pipeline.records import read_records


def outcome_of(folder: Path, inputs: list[Path]) -> Success | Failure:
    """`folder` is <name>/<algorithm>. Only those of its files that are among `inputs` count."""
    own = [path for path in inputs if path.parent == folder]
    finals = read_records([folder / "train.npz"], FinalRun)
    if isinstance(finals, Failure):
        return finals
    shares = read_records([path for path in own if path.match("cv-*")], FoldRuns)
    if isinstance(shares, Failure):
        return shares
    holdouts = read_records([path for path in own if path.name == "holdout.npz"], HoldoutRun)
    if isinstance(holdouts, Failure):
        return holdouts
    return summarise(
        Protocol.load(folder.parent / "protocol.json"),
        Folds.load(folder.parent / "folds.npz"),
        finals[0],
        [run for share in shares for run in share.folds],
        holdouts[0] if holdouts else None,
        (folder / "model.npz").stat().st_size,
    )
