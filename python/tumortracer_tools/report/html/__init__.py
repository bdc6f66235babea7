"""The HTML pages. Each is one file that needs no network."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from tumortracer_tools import wording
from tumortracer_tools.features.findings.drawing import WIDTH, Box
from tumortracer_tools.report.content import today
from tumortracer_tools.report.layout import sections
from tumortracer_tools.report.layout.blocks import Report, is_called
from tumortracer_tools.taxonomy import site_name, type_name
from tumortracer_tools.version import __version__

from .cohort_view import cohort_view


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {
        "outline": _outline,
        "block_type": lambda block: type(block).__name__,
        "site_name": site_name,
        "type_name": type_name,
        "amount": wording.amount,
        "counted": wording.counted,
        "wider_answers": wording.wider_answers,
    }
    environment.globals |= {"version": __version__, "today": today, "notice": wording.RESEARCH_USE}
    return environment


def _outline(boxes: Sequence[Box]) -> str:
    """Many boxes as one SVG path."""
    return "".join(f"M{x:.2f} {y:.1f}h{w:.2f}v{h:.1f}h-{w:.2f}z" for x, y, w, h in boxes)


def tumour_page(report: Report, in_folder: bool = False) -> str:
    """A page in a report folder links to that folder's cohort page."""
    page = templates().get_template("tumour.html")
    return page.render(
        report=report,
        called=is_called(report),
        sections=sections(report),
        width=WIDTH,
        in_folder=in_folder,
    )


def cohort_page(index: dict[str, Any]) -> str:
    return templates().get_template("cohort.html").render(index | cohort_view(index))
