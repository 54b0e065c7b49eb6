"""Joins the content, the page and the chart library into one file that asks the network for nothing."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

import orjson

from reviewlens.report.content import Content

SCRIPTS = (
    *("dom", "address", "plotly"),
    *("timeline", "graph", "keywords", "lists"),
    *("review", "heat"),
    "main",
)


def render(content: Content) -> str:
    """Only the two scripts that are named by their hashes may run."""
    from plotly.offline import get_plotlyjs  # type: ignore[import-untyped, unused-ignore]

    library: str = get_plotlyjs()
    script = "\n".join(['"use strict";', *(_part(f"{name}.js") for name in SCRIPTS)])
    # Plotly styles its elements inline, and paints a heat map as a data: image.
    policy = (
        f"default-src 'none'; script-src {_source(library)} {_source(script)}; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return Template(_part("index.html")).substitute(
        policy=policy,
        title=escape(content.title),
        style=_part("style.css"),
        # With no "<" in it, nothing in the data can close its element or open a comment.
        data=orjson.dumps(content).decode().replace("<", "\\u003c"),
        library=library,
        script=script,
    )


def _part(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def _source(script: str) -> str:
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"
