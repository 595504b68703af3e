"""The report: one HTML file that needs nothing else."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from ppiaudit.omissions import counted
from ppiaudit.report.changes import Changes
from ppiaudit.report.drawing import image
from ppiaudit.report.results import Results

REPORT = "report.html"


@dataclass(frozen=True)
class Page:
    """What there is to say about a run, in its report and on the terminal.

    `cautions` are what a reader must know before trusting the figures. Each of `headlines` is a small table for the
    terminal, header first. The template knows each of `figures` by its function's name. `sections` follow the
    page, as a study's jobs do.
    """

    template: str
    title: str
    finding: Sequence[str]
    cautions: Sequence[str]
    headlines: Sequence[Sequence[Sequence[str]]]
    figures: Sequence[Callable[[Any], Figure]] = ()
    context: Mapping[str, Any] = field(default_factory=dict)
    sections: Mapping[str, tuple[Results, "Page"]] = field(default_factory=dict)
    changes: Changes | None = None


def write_report(folder: Path, results: Results, page: Page) -> None:
    loader = PackageLoader("ppiaudit.report")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["counted"] = counted

    def section(results: Results, page: Page) -> Markup:
        html = environment.get_template(page.template).render(
            page=page,
            results=results,
            manifest=results.manifest,
            options=results.manifest.get("options"),
            images={draw.__name__: image(draw, results) for draw in page.figures},
            **page.context,
        )
        return Markup(html)

    sections = [
        ("top", section(results, page)),
        *((f"job-{name}", section(*job)) for name, job in page.sections.items()),
    ]
    html = environment.get_template("document.html").render(title=page.title, sections=sections)
    (folder / REPORT).write_text(html, encoding="utf-8")
