"""The command line. Numeric libraries are imported only by the command that needs them."""

import io
import json
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from bakeoff.errors import BakeoffError, suggest
from bakeoff.files import as_typed, require_file, table_name

if TYPE_CHECKING:
    from bakeoff.config import Study
    from bakeoff.data.profile import Profile

app = typer.Typer(
    help="Which classifier is best on this table, how sure can I be, and why?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
Source = Annotated[
    Path,
    Argument(
        metavar="FILE",
        help="A table (delimited text, ARFF, JSON, a workbook or Parquet, packed or not) "
        "or a study.yaml.",
    ),
]
Target = Annotated[
    str | None,
    Option(
        metavar="COL", help="The class column: a name, or a position from 1. Default: the last."
    ),
]


@app.command()
def run(
    source: Source,
    target: Target = None,
    algorithms: Annotated[
        str | None, Option(metavar="A,B", help="Run only these. Default: all.")
    ] = None,
    folds: Annotated[int | None, Option(help="Folds of the cross-validation. Default: 10.")] = None,
    repeats: Annotated[
        int | None, Option(help="Its repeats. Default: 10, fewer on large tables.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The output folder. Default: results.")
    ] = None,
    cores: Annotated[int | None, Option(min=1, help="Default: all.")] = None,
    profile: Annotated[
        str | None, Option(help="A Snakemake profile for a cluster: slurm, or a folder.")
    ] = None,
) -> None:
    """Compare the classifiers on a table and write a report."""
    from bakeoff.pipeline.workers import SCHEDULING, Workers

    typed = {"--target": target, "--algorithms": algorithms, "--folds": folds, "--repeats": repeats}
    command = ["bakeoff", "run", as_typed(source)]
    for option, value in typed.items():
        if value is not None:
            command += [option, str(value)]
    with Workers.start() as workers:  # they warm up while this process does its own imports
        workers.warm(SCHEDULING)
        from bakeoff.pipeline.closing import closing_lines
        from bakeoff.pipeline.launch import launch
        from bakeoff.pipeline.progress import show_progress

        study = _study(source, target, algorithms, folds=folds, repeats=repeats)
        study.results = str(out or study.results)
        with show_progress() as show:
            failures = launch(study, shlex.join(command), cores, profile, show, workers)
    for failure in failures:
        print(f"Error: {failure}", file=sys.stderr)
    print(*closing_lines(Path(study.results)), sep="\n")
    raise typer.Exit(1 if failures else 0)


@app.command()
def inspect(
    source: Source,
    target: Target = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, for programs.")] = False,
) -> None:
    """Show how a table is read and what the checks find. Trains nothing."""
    from bakeoff.data.prepare import prepare

    study = _study(source, target)
    profiles = {}
    for name, dataset in study.datasets.items():
        if dataset.url:
            raise BakeoffError(f"{name} is a download; run the study, then read its dataset.json.")
        profiles[name] = prepare(dataset, study.seed)[1]
    if as_json:
        content = {name: profile.as_json() for name, profile in profiles.items()}
        shown = content if len(content) > 1 else content[name]
        print(json.dumps(shown, indent=1, ensure_ascii=False))
    else:
        print("\n\n".join(_describe(name, profile) for name, profile in profiles.items()))


@app.command()
def predict(
    results: Annotated[Path, Argument(metavar="DIR", help="The output folder of a run.")],
    file: Annotated[Path, Argument(metavar="NEW_FILE", help="Rows with the same feature columns.")],
    algorithm: Annotated[str | None, Option(metavar="NAME", help="Default: the winner.")] = None,
    dataset: Annotated[
        str | None, Option(metavar="NAME", help="Default: the study's first.")
    ] = None,
) -> None:
    """Print CSV with each row's class, its probabilities and, for a tree, the rule that fired."""
    from bakeoff.serving.predict import predict

    for finding in predict(results, file, algorithm, dataset, sys.stdout):
        print(f"Note: {finding.message}", file=sys.stderr)


@app.command()
def init(
    table: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A table of yours. Default: Car Evaluation.")
    ] = None,
    target: Target = None,
) -> None:
    """Write a commented study.yaml into this folder."""
    from bakeoff.starter import write_starter

    print(f"Wrote {' and '.join(write_starter(table, target))}. Next: bakeoff run study.yaml")


def _study(source: Path, target: str | None, only: str | None = None, **cv: int | None) -> "Study":
    """The study for a table or a study file, with the options applied."""
    from bakeoff.config import read_study, validate

    require_file(source)
    if source.suffix.lower() in (".yaml", ".yml"):
        study = validate(read_study(source))
    else:
        study = validate({"datasets": {table_name(source): {"path": str(source.absolute())}}})
    content = study.model_dump()
    content["cv"] |= {key: value for key, value in cv.items() if value is not None}
    if target is not None:
        for dataset in content["datasets"].values():
            dataset["target"] = target
    if only is not None:
        _keep_only([name.strip() for name in only.split(",")], content)
    return validate(content)


def _keep_only(names: list[str], study: dict[str, Any]) -> None:
    """Cut a study's content down to these algorithms, and the data sets that have one of them."""
    from bakeoff.models.registry import DEFAULT_ALGORITHMS

    known = DEFAULT_ALGORITHMS | study["algorithms"]
    for name in names:
        if name not in known:
            raise BakeoffError(f"There is no algorithm {name!r}; {suggest(name, known)}")
        for member in known[name].get("members") or []:
            if member not in names:
                raise BakeoffError(f"{name} combines {member}; add that to --algorithms.")
    study["algorithms"] = {name: known[name] for name in names}
    for dataset_name, dataset in list(study["datasets"].items()):
        allowed = dataset["algorithms"] or names
        dataset["algorithms"] = [name for name in names if name in allowed]
        if not dataset["algorithms"]:
            del study["datasets"][dataset_name]


def _describe(name: str, profile: "Profile") -> str:
    from bakeoff.data.findings import listed, quoted

    classes = listed([f"{quoted(label)} {size:,}" for label, size in profile.classes.items()], 30)
    lines = [
        f"{name}: {profile.rows:,} rows",
        f"Target {quoted(profile.target)}: {classes}",
        "",
    ]
    lines.append(f"{'kind':12} {'missing':>8}  used  column")
    for column in profile.columns:
        used = "yes" if column.used else "no"
        lines.append(f"{column.kind:12} {column.missing:8,}  {used:4}  {column.name}")
    return "\n".join([*lines, "", *(f"- {f.message}" for f in profile.findings)]).rstrip()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except (BakeoffError, OSError) as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: The table does not fit in memory; use a part of it.")
