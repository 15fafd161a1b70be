"""HTML from the templates in ``static``, with all of the user's text escaped."""

import base64
import io
from datetime import date
from functools import cache
from typing import Any

import jinja2
import pandas as pd
import sklearn

from .. import __version__
from ..scene import Scene, count
from ..scene.formatting import truncate_label
from ..scene.palette import build_css_variables
from . import panels, text
from .core.evaluation import score_subgroups
from .core.project import Project
lazy from ..renderers.matplotlib import render_figure


def render_macro(name: str, *arguments: Any) -> str:
    """Render one macro of ``parts.html``."""
    return str(getattr(_get_environment().get_template("parts.html").module, name)(*arguments))


def render_record(project: Project) -> str:
    """Return the deployment record: one self-contained page."""
    experiment, comparison = project.experiment, project.require_comparison()
    template = _get_environment().get_template("record.html")
    return template.render(
        evaluation=project.require_evaluation(),
        evaluations=project.evaluations,
        experiment=experiment,
        spec=experiment.spec,
        table=experiment.table,
        metric=experiment.metric,
        comparison=comparison,
        subgroups=score_subgroups(experiment, comparison, project.model).to_dict("index"),
        test_scene=panels.build_test_scene(project),
        comparison_scene=panels.build_comparison_scene(project),
        css_variables=build_css_variables(),
        today=date.today(),
        versions=f"Heldout {__version__} and scikit-learn {sklearn.__version__}",
    )


@cache
def _get_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "static"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(text=text, count=count)
    environment.filters.update(cell=_format_cell, short=truncate_label, image=_to_data_url)
    return environment


def _format_cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.10g}" if isinstance(value, float) else truncate_label(value)


def _to_data_url(scene: Scene) -> str:
    """Return the scene's main panel as the data URL of an SVG image."""
    main_panel = Scene("", "", [[next(scene.panels())]])
    render_figure(main_panel).savefig(stream := io.BytesIO(), format="svg")
    return "data:image/svg+xml;base64," + base64.b64encode(stream.getvalue()).decode()
