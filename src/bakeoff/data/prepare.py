"""From a data set's description to its encoded table and its profile."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bakeoff.data.checks.labels import check_classes, class_findings
from bakeoff.data.checks.rows import find_copies, holdout_findings, merge_groups
from bakeoff.data.checks.screening import LeakTest, unusable
from bakeoff.data.dataset import Dataset
from bakeoff.data.findings import Finding, counted, listed, quoted
from bakeoff.data.parallel import each
from bakeoff.data.profile import ColumnProfile, Layout, Profile
from bakeoff.data.reading.columns import MOST_LEVELS, ColumnReader, Parsed
from bakeoff.data.reading.matching import read_like
from bakeoff.data.reading.read import read_sheet
from bakeoff.data.simulate import simulate
from bakeoff.data.spec import DataSpec, Holdout
from bakeoff.data.splits import draw_share
from bakeoff.data.table import Column, Table, Target
from bakeoff.errors import BakeoffError


def prepare(spec: DataSpec, seed: int) -> tuple[Dataset, Profile]:
    if spec.simulate:
        table, target = simulate(spec.simulate.classes, seed)
        everything = [Parsed(*pair) for pair in zip(table.columns, table.cells.T, strict=True)]
        name, findings = "class", list[Finding]()
        layout = Layout(names=[*(column.name for column in table.columns), name], target=name)
    else:
        source = _Source(Path(spec.path or ""), spec)
        everything, table, target = source.features, source.table(), source.target()
        name, findings, layout = source.name, source.findings, source.layout()
        copies, found = find_copies(table, spec.duplicates)
        target = replace(target, groups=merge_groups(target.groups, copies))
        findings += found
    if target.groups is not None and target.groups.min() == target.groups.max():
        raise BakeoffError("All rows form one group, so none can be held out; check group.")

    classes, counts = target.classes.tolist(), np.bincount(target.labels)
    findings += class_findings(classes, counts)
    dataset = Dataset(table, target, len(table))
    if spec.holdout:
        label = Column(name, "categorical", tuple(classes))
        dataset = _with_holdout(dataset, spec, label, layout, seed, findings)
    in_use = {column.name for column in table.columns}
    profile = Profile(
        rows=len(table),
        target=name,
        classes=dict(zip(classes, counts.tolist(), strict=True)),
        columns=[_describe(parsed, parsed.column.name in in_use) for parsed in everything],
        findings=findings,
        layout=layout,
    )
    return dataset, profile


class _Source:
    """One file, read by the study's settings and the checks."""

    def __init__(self, path: Path, spec: DataSpec) -> None:
        known = [name for name in [spec.target] if name and not name.isdecimal()]
        self.spec, self.sheet = spec, read_sheet(path, spec, () if spec.columns else known)
        sheet = self.sheet
        self.findings = sheet.findings
        if len(sheet.lines) == 0:
            raise BakeoffError(f"{path} has no rows below its header; give a table with rows.")
        if len(sheet.names) < 2:
            raise BakeoffError(f"{path} has one column only; check the file, or set separator.")
        self.at = sheet.position(spec.target, "target") if spec.target else len(sheet.names) - 1
        self.name = sheet.names[self.at]
        self.group = sheet.position(spec.group, "group") if spec.group else None
        self.orders = {sheet.position(name, "ordered"): v for name, v in spec.ordered.items()}
        self.roles = {
            role: {sheet.position(name, role) for name in getattr(spec, role)}
            for role in ("categorical", "numeric", "ignore", "keep")
        }
        declared = {sheet.position(name, "its categories") for name in sheet.declared}
        text = {*self.orders, *self.roles["categorical"]}
        if both := text & self.roles["numeric"]:
            name = quoted(sheet.names[min(both)])
            raise BakeoffError(f"Column {name} is listed as numeric and as text; choose one.")
        self.reader = ColumnReader(sheet, spec, self.roles["numeric"], {self.at, *text, *declared})
        self.labels, self.classes = self._classes()
        self.labelled = self.labels >= 0
        self.features = [self._column(i) for i in range(len(sheet.names)) if i != self.at]

    def _classes(self) -> tuple[np.ndarray, tuple[str, ...]]:
        """Labels are names: they stay exactly as written. -1 marks a row without one."""
        distinct, codes = self.reader.words(self.at)
        counts = np.bincount(codes + 1, minlength=1)[1:]
        overruled = self.at in self.roles["categorical"] or self.at in self.orders
        check_classes(self.name, distinct[:2000].to_pylist(), counts, overruled)
        words = distinct.to_pylist()
        order = self.orders.get(self.at) or self.sheet.declared.get(self.name) or []
        classes = [word for word in order if word in words]
        classes += sorted(set(words) - set(classes), key=_natural_order)
        if len(lines := self.sheet.lines[codes < 0]):
            rows = counted(len(lines), "row")
            message = f"Left out {rows} without a label: line {listed(lines.tolist())}."
            self.findings.append(Finding("unlabelled", message))
        position = np.array([*map(classes.index, words), -1], np.int32)
        return position[codes], tuple(classes)

    def _column(self, index: int) -> Parsed:
        name, reader = self.sheet.names[index], self.reader
        if index in self.orders:
            parsed = reader.coded(index, Column(name, "ordered", tuple(self.orders[index])))
            if unknown := reader.unknown(index, parsed):
                raise BakeoffError(f"The order of {quoted(name)} lacks {unknown}; add the value.")
        elif index in reader.numbers and index != self.group:
            parsed = reader.numeric(index)
        else:
            as_written = index in self.roles["categorical"] or index == self.group
            parsed = reader.categorical(index, as_written)
        return (
            parsed if self.labelled.all() else Parsed(parsed.column, parsed.values[self.labelled])
        )

    def target(self) -> Target:
        groups = None
        if self.group is not None:
            codes = self.reader.words(self.group)[1][self.labelled]
            alone = -1 - np.arange(len(codes))  # a row without a group is one of its own
            groups = np.unique(np.where(codes < 0, alone, codes), return_inverse=True)[1]
            name = self.sheet.names[self.group]
            message = (
                f"Rows with the same {quoted(name)} ({groups.max() + 1:,} groups) share a fold."
            )
            self.findings.append(Finding("group", message, name))
        return Target(self.labels[self.labelled], np.array(self.classes), groups)

    def table(self) -> Table:
        """The columns that pass the checks."""
        kept, doubted = [], []
        indices = (index for index in range(len(self.sheet.names)) if index != self.at)
        for index, parsed in zip(indices, self.features, strict=True):
            if index in self.roles["ignore"] or index == self.group:
                continue
            if index in self.roles["keep"]:
                if len(parsed.column.levels) > MOST_LEVELS:
                    name = quoted(parsed.column.name)
                    raise BakeoffError(f"{name} has over {MOST_LEVELS:,} values; do not keep it.")
                kept.append(parsed)
            elif finding := unusable(parsed):
                self.findings.append(finding)
            else:
                kept.append(parsed)
                doubted.append(parsed)
        kept = self._without_leaks(kept, doubted)
        if not kept:
            reasons = [finding.message.rstrip(".") for finding in self.findings if finding.column]
            raise BakeoffError(
                f"No usable feature is left ({listed(reasons, 3) or 'all are ignored'}); "
                "add columns of numbers or categories, or list one under keep."
            )
        cells = np.empty((len(kept[0].values), len(kept)))

        def fill(start: int) -> None:  # a block at a time stays in the cache
            rows = slice(start, start + 8192)
            cells[rows] = np.array([parsed.values[rows] for parsed in kept]).T

        each(fill, range(0, len(cells), 8192))
        return Table(tuple(parsed.column for parsed in kept), cells)

    def _without_leaks(self, kept: list[Parsed], doubted: list[Parsed]) -> list[Parsed]:
        test = LeakTest(self.labels[self.labelled])
        recoding = {parsed.column.name for parsed in doubted if test.recodes(parsed)}
        if len(recoding) == len(kept):
            recoding = set()  # nothing else to learn from: keep them, under suspicion
        for parsed in doubted:
            if (name := parsed.column.name) in recoding:
                message = f"Column {quoted(name)} only recodes the target and is left out."
                self.findings.append(Finding("leak", message, name))
            elif finding := test.suspicion(parsed):
                self.findings.append(finding)
        return [parsed for parsed in kept if parsed.column.name not in recoding]

    def layout(self) -> Layout:
        """What it takes to read another file like this one."""
        return Layout(
            names=self.sheet.names,
            renamed=self.sheet.renamed if self.sheet.has_header else {},
            target=self.name,
            header=self.sheet.has_header,
            separator=self.sheet.separator,
            marks=[self.spec.decimal] if self.spec.decimal else sorted(self.reader.marks),
            missing=sorted(self.reader.missing),
            reading=self.spec.model_dump(include={"encoding", "missing"}, exclude_none=True),
        )


def _natural_order(label: str) -> tuple[int, str]:
    return (int(label) if label.removeprefix("-").isdecimal() else 2**63), label


def _describe(parsed: Parsed, used: bool) -> ColumnProfile:
    column, known = parsed.column, parsed.known
    missing = len(parsed.values) - len(known)
    facts = ColumnProfile(name=column.name, kind=column.kind, missing=missing, used=used)
    if used and column.kind == "numeric" and len(known):
        facts.range = parsed.span
    elif used:
        facts.levels = list(column.levels)
    return facts


def _with_holdout(
    data: Dataset,
    spec: DataSpec,
    label: Column,
    layout: Layout,
    seed: int,
    findings: list[Finding],
) -> Dataset:
    holdout, table, target = spec.holdout, data.table, data.target
    assert isinstance(holdout, Holdout)
    if holdout.path:
        extra, found = read_like(Path(holdout.path), (*table.columns, label), layout)
        for finding in found:
            message = finding.message
            if finding.column == label.name:
                message = message.replace("taken as missing", "whose rows are left out")
            findings.append(replace(finding, message=f"Hold-out file: {message}"))
        cells = extra.cells[~np.isnan(extra.cells[:, -1])]
        if unlabelled := len(extra) - len(cells):
            message = f"Left out {counted(unlabelled, 'hold-out row')} without a known label."
            findings.append(Finding("unlabelled", message))
        table = Table(table.columns, np.concatenate((table.cells, cells[:, :-1])))
        groups = target.groups
        if groups is not None:
            groups = np.append(groups, groups.max() + 1 + np.arange(len(cells)))
        target = Target(
            np.append(target.labels, cells[:, -1].astype(np.int32)), target.classes, groups
        )
    if holdout.fraction:
        rng = np.random.default_rng([seed, 1])
        held_out = draw_share(target.labels, target.groups, holdout.fraction, rng)
    else:
        held_out = np.arange(len(table)) >= (holdout.first or data.n_rows)
    if held_out.all() or not held_out.any():
        raise BakeoffError(
            f"The holdout leaves no training or no test rows of {len(table):,}; change it."
        )
    groups = find_copies(table, spec.duplicates)[0] if holdout.path else target.groups
    findings += holdout_findings(table, label, target.labels, held_out, groups)
    return Dataset(table, target, data.n_rows, held_out)
