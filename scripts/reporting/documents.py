"""The report as one offline HTML page and as a Markdown summary, from the templates."""

import html
import re
from pathlib import Path
from typing import Any

import jinja2
import vl_convert

from . import tables, units
from .cautions import cautions
from .charts import specification
from .comparison import comparisons
from .figures import comparison_figures, run_figures
from .looks import series_looks
from .ranking import TIE_MARGIN, verdict
from .runs import Run

TEMPLATES = Path(__file__).parent / "templates"

# Markdown's own marks, and the starts of what GitHub would turn into a link or a formula.
MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]|~$#]|:(?=//)|(?<=www)\.")


def page(runs: list[Run], title: str) -> str:
    looks = series_looks(runs)
    return _render(
        jinja2.Environment(autoescape=True),
        "report.html",
        runs,
        title=title,
        run_figures=lambda run: run_figures(run, looks),
        comparison_figures=comparison_figures,
        specification=specification,
        vega=vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;"),
    )


def summary(runs: list[Run], title: str) -> str:
    # `finalize` sees every value that the template prints, so none can miss its escaping.
    return _render(jinja2.Environment(finalize=markdown_text), "summary.md", runs, title=title)


def markdown_text(value: object) -> str:
    return MARKDOWN_MARKS.sub(r"\\\g<0>", html.escape(str(value), quote=False))


def _render(environment: jinja2.Environment, template: str, runs: list[Run], **values: Any) -> str:
    environment = environment.overlay(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    compared = comparisons(runs)
    return environment.get_template(template).render(
        runs=runs,
        comparisons=compared,
        cautions=cautions(runs, compared),
        verdict=verdict,
        tables=tables,
        counted=units.counted,
        tie_margin=f"{TIE_MARGIN:.0%}",
        **values,
    )
