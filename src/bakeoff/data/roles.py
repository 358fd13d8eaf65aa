"""Which column plays which part. The study decides first, then what the file declares."""

from dataclasses import dataclass

from bakeoff.data.findings import quoted
from bakeoff.data.reading.sheet import Sheet
from bakeoff.data.spec import DataSpec
from bakeoff.errors import BakeoffError


@dataclass(frozen=True)
class Roles:
    """Columns by their positions in the sheet."""

    target: int
    group: int | None
    orders: dict[int, list[str]]
    categorical: set[int]
    numeric: set[int]
    ignore: set[int]
    keep: set[int]

    @property
    def text(self) -> set[int]:
        """The columns that the study says are no numbers."""
        return self.categorical | set(self.orders)


def assign_roles(sheet: Sheet, spec: DataSpec) -> Roles:
    def positions(names: list[str], role: str) -> set[int]:
        return {sheet.position(name, role) for name in names}

    roles = Roles(
        target=sheet.position(spec.target, "target") if spec.target else _default_target(sheet),
        group=sheet.position(spec.group, "group") if spec.group else None,
        orders={sheet.position(name, "ordered"): order for name, order in spec.ordered.items()},
        categorical=positions(spec.categorical, "categorical"),
        numeric=positions(spec.numeric, "numeric"),
        ignore=positions(spec.ignore, "ignore"),
        keep=positions(spec.keep, "keep"),
    )
    if both := roles.text & roles.numeric:
        name = quoted(sheet.names[min(both)])
        raise BakeoffError(f"Column {name} is listed as numeric and as text; choose one.")
    return roles


def _default_target(sheet: Sheet) -> int:
    """The column that the file marks as its class, or else the last ordinary one."""
    declared = [column.role for column in sheet.declared]
    if "target" in declared:
        return declared.index("target")
    ordinary = [index for index, role in enumerate(declared) if role is None]
    return max(ordinary, default=len(declared) - 1)
