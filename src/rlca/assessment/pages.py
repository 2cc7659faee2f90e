"""Filling in the templates under `web/`. Every page is one file that loads nothing from the network."""

import functools
import importlib.metadata
import math
import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from rlca import __version__, wording
from rlca.state import Role, Status
from rlca.units import KNOT_MPS, NAUTICAL_MILE_M

_WEB = Path(__file__).with_name("web")
OWN_DOMAIN_M = 15.0
"""Our domain as drawn. A target's is the rest of her safe distance, so the circles touch just when she is too close."""


def _inline(name: str) -> Markup:
    """One of our scripts or style sheets, or one of uPlot's (MIT licence) from its installed package."""
    path = _WEB / name
    if name.startswith("uPlot"):
        path = Path(str(importlib.metadata.distribution("uplot-python").locate_file(f"uplot/static/{name}")))
    return Markup(path.read_text(encoding="utf-8"))


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_WEB), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    constants = {
        "knot_mps": KNOT_MPS,
        "mile_m": NAUTICAL_MILE_M,
        "own_domain_m": OWN_DOMAIN_M,
        "statuses": {status.name.lower(): int(status) for status in Status},
        "roles": [wording.ROLES[role] for role in Role],
    }
    templates.globals.update(inline=_inline, say=wording, version=__version__, constants=constants)
    return templates


def render(template: str, **values: Any) -> str:
    """A page. All text is escaped, so that a ship's name stays text."""
    return _templates().get_template(template).render(values)


def finite(value: float, digits: int = 2) -> float | None:
    """A number for JSON, which has no NaN."""
    return round(float(value), digits) if math.isfinite(value) else None


def day_colours() -> dict[str, str]:
    """The style sheet's day colours by name, so that printed figures match the pages."""
    return dict(reversed(re.findall(r"--([\w-]+): (#\w{6});", _inline("style.css"))))
