"""What the report of a study holds: each job's finding, and then each job's own report."""

from collections.abc import Mapping

from ppiaudit.report.page import Page
from ppiaudit.report.results import Results


def study_page(title: str, jobs: Mapping[str, tuple[Results, Page]], failed: Mapping[str, str]) -> Page:
    pages = {name: page for name, (_, page) in jobs.items()}
    return Page(
        "study.html",
        title,
        [f"{name}: {' '.join(page.finding)}" for name, page in pages.items()],
        [
            *(f"{name} failed, and has no results in this run: {message}" for name, message in failed.items()),
            *(f"{name}: {caution}" for name, page in pages.items() for caution in page.cautions),
        ],
        [
            [[f"{name}: {header[0]}", *header[1:]], *rows]
            for name, page in pages.items()
            for header, *rows in page.headlines
        ],
        sections=jobs,
    )
