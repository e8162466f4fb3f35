"""The Browser guide, generated from the shipped queries."""

from html import escape
from typing import Any

from graphrec.store.queries import Query, shipped_queries

FIRST = ("recommend_items", "communities", "recommend_community", "explain")


def guide_parameters() -> str:
    """One Cypher map with an example value for every parameter of every query."""
    queries = shipped_queries().values()
    return _literal({name: value for query in queries for name, value in query.examples.items()})


def guide_html() -> str:
    queries = shipped_queries()
    ordered = [queries[name] for name in dict.fromkeys([*FIRST, *queries])]
    contents = "".join(f"<li>{escape(query.summary)}</li>" for query in ordered)
    welcome = _slide(
        "graphrec",
        "<p>Each slide has one query. Click its play button to run it, or its text to edit it first.</p>"
        "<p>The parameters are already set. To choose another user, change them:</p>"
        + _code(f":param {guide_parameters()}"),
        f"<ol>{contents}</ol>",
    )
    slides = "".join([welcome, *map(_query_slide, ordered)])
    return f'<article class="guide"><carousel>{slides}</carousel></article>'


def _query_slide(query: Query) -> str:
    return _slide(
        query.name.replace("_", " ").capitalize(), f"<p>{escape(query.summary)}</p>", _code(query.text)
    )


def _slide(title: str, left: str, right: str) -> str:
    return (
        f'<slide class="row-fluid"><div class="col-sm-3"><h3>{escape(title)}</h3>{left}</div>'
        f'<div class="col-sm-9">{right}</div></slide>'
    )


def _code(text: str) -> str:
    return f'<figure><pre class="code runnable">{escape(text.strip())}</pre></figure>'


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return "null" if value is None else repr(value)
