"""Assembling report.md, its linked pages, report.html and summary.json."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bakeoff.data.findings import counted, listed
from bakeoff.files import FORMAT, read_json, write_json, write_text
from bakeoff.models.registry import entry_of
from bakeoff.report import verdict, wording
from bakeoff.report.html import as_html
from bakeoff.report.markdown import Markdown, code_block, escape
from bakeoff.report.overview import Overview
from bakeoff.report.results import Results

MOST_IN_FULL = 2  # with more data sets, the explanations move to each one's own page


def write_report(study: dict[str, Any], root: Path) -> None:
    datasets = [Results.load(root, view) for view in study["datasets"]]
    overview, templates = Overview(datasets), _templates()
    if overview.is_tested:
        from bakeoff.report.rank_diagram import draw_ranks

        draw_ranks(overview.ranks, overview.critical_difference, root / "ranks.svg")
    settings = {key: study[key] for key in ("seed", "metric", "cv", "algorithms")}
    settings["datasets"] = {
        view["name"]: view["settings"]
        | (
            {}
            if len(view["algorithms"]) == len(study["algorithms"])
            else {"algorithms": view["algorithms"]}
        )
        for view in study["datasets"]
    }
    shared = {"in_full": len(datasets) <= MOST_IN_FULL, "study": study, "settings": settings}

    def render(template: str, **context: Any) -> str:
        return templates.get_template(f"{template}.md.j2").render(shared | context)

    as_yaml = yaml.safe_dump(
        settings, default_flow_style=None, allow_unicode=True, sort_keys=False, width=96
    )
    pages = {"report.md": render("report", datasets=datasets, overview=overview, as_yaml=as_yaml)}
    for results in datasets:
        folder = results.folder.name
        pages[f"{folder}/details.md"] = render("details", r=results)
        for entry in results.trees:
            pages[f"{folder}/{entry['name']}/rules.md"] = render("rules", r=results, e=entry)

    summary = {"format": FORMAT, "datasets": {r.name: verdict.as_summary(r) for r in datasets}}
    write_json(
        root / "summary.json", summary | (overview.as_summary() if overview.is_shown else {})
    )
    write_json(
        root / "study.json",
        {"format": FORMAT, **settings, "command": study["command"], "versions": study["versions"]},
    )
    write_text(root / "report.html", as_html(pages, root))
    for path, text in reversed(pages.items()):
        write_text(root / path, text)


def _templates() -> Environment:
    """Whatever a template prints is escaped, unless it is `Markdown`."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        finalize=escape,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    helpers = (
        wording.percent,
        wording.score,
        wording.interval,
        wording.seconds,
        wording.size,
        wording.count,
        wording.settings,
        counted,
        listed,
        code_block,
    )
    templates.filters |= {helper.__name__: helper for helper in helpers}
    templates.filters |= {"url": lambda path: Markdown(quote(path)), "markup": Markdown}
    templates.filters["commas"] = "{:,}".format
    templates.globals |= {
        "verdict": verdict,
        "about": entry_of,
        "metric_names": wording.METRIC_NAMES,
        "has_figure": lambda r, name: (r.folder / "figures" / f"{name}.svg").exists(),
        "tree_of": lambda r, entry: read_json(r.folder / entry["name"] / "tree.json"),
    }
    return templates
