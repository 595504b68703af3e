"""The figures' common style, and their conversion to images."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

WIDTH = 9.0
STYLE: Any = {
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.wspace": 0.07,
    "svg.hashsalt": "ppiaudit",
    # Users' names are text: no $ starts a formula, and the browser finds a font for any script.
    "text.parse_math": False,
    "svg.fonttype": "none",
}
# Okabe & Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GUIDE: Any = {"color": "#c8c8c8", "linewidth": 1, "zorder": 0}


def image(draw: Callable[[Any], Figure], results: object) -> str:
    """An SVG image as a data URL."""
    svg = io.BytesIO()
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(results).savefig(svg, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
