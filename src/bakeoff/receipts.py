"""Receipts: for each job of a run, what it was made from and what it wrote.

A job's receipt is written last, so a job without one did not finish. Paths in a receipt are
relative to the results folder, and checksums are SHA-256.
"""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ValidationError

from bakeoff.errors import BakeoffError
from bakeoff.files import sha256, write_text

STATE = ".bakeoff"  # the folder that bakeoff keeps for itself among the results
RECEIPTS = f"{STATE}/receipts"
Status = Literal["ok", "failed", "timed_out"]


def _inside(path: str) -> str:
    """Runs move and remove the files that receipts name, and a folder may come from a stranger."""
    if Path(path).is_absolute() or ".." in Path(path).parts:
        raise ValueError("leads out of the results folder")
    return path


Inside = Annotated[str, AfterValidator(_inside)]


class Receipt(BaseModel):
    fingerprint: str  # of the job's settings, data files, code and libraries
    inputs: dict[str, str]  # the checksum of each output of another job that it read
    outputs: dict[Inside, str]  # the checksum of each file that it wrote
    log: Inside
    status: Status = "ok"
    reason: str | None = None  # why it failed
    seconds: float = 0.0  # without imports and compilation

    def write(self, path: Path) -> None:
        write_text(path, self.model_dump_json(indent=1))


def receipt_path(root: Path, job: str) -> Path:
    return root / RECEIPTS / f"{job}.json"


def read_receipt(path: Path) -> Receipt | None:
    """A damaged receipt counts as none."""
    try:
        return Receipt.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def read_receipts(root: Path) -> dict[str, Receipt]:
    """All the receipts of a results folder, by the job's name."""
    receipts = {}
    for path in sorted((root / RECEIPTS).rglob("[!.]*.json")):
        if receipt := read_receipt(path):
            job = path.relative_to(root / RECEIPTS).with_suffix("")
            receipts[job.as_posix()] = receipt
    return receipts


def has_checksum(path: Path, checksum: str | None) -> bool:
    return path.is_file() and sha256(path) == checksum


def check_results(root: Path, *files: Path) -> None:
    """Refuse a results folder whose report and other files are not of one study.

    Those of `files` that exist must also be, byte for byte, what the study wrote. A folder of
    format 1 has no receipts, and passes.
    """
    if not (root / RECEIPTS).is_dir():
        return
    receipts = read_receipts(root)
    if "report" not in receipts:
        raise BakeoffError(f"{root} holds no finished study; run the study again to finish it.")
    written: dict[str, str] = {}
    for receipt in receipts.values():
        written |= receipt.outputs
    for receipt in receipts.values():
        if not receipt.inputs.items() <= written.items():
            raise BakeoffError(
                f"{root} holds a mixture of studies, as its last run did not reach the report; "
                "run the study again."
            )
    for file in files:
        if file.exists() and not has_checksum(file, written.get(file.relative_to(root).as_posix())):
            raise BakeoffError(f"{file} is damaged or of another study; run the study again.")
