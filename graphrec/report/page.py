"""The report as one HTML file that needs no other."""

from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files

import pandas as pd

from graphrec.report.communities import card_html, map_svg
from graphrec.report.findings import Clusterings, Findings
from graphrec.report.markup import Html, tag
from graphrec.report.plots import MEASURES

OPENING = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="graphrec">'
OPEN_CARDS = 8
_MEDIA = {"png": "image/png", "svg": "image/svg+xml"}


def report_html(findings: Findings, plots: Mapping[str, bytes], file_format: str) -> str:
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    images = {
        name: tag(
            "img", src=f"data:{_MEDIA[file_format]};base64,{b64encode(content).decode()}", alt=f"{name} plot"
        )
        for name, content in plots.items()
        if name != "map"
    }
    sections = [*_communities(findings, images), _rules(findings.rules), _sizes(findings, images)]
    if findings.clusterings:
        sections += _methods(findings.clusterings, images)
    parts = [
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("title", f"The audience of {findings.source}"),
        tag("style", Html(style)),
        _header(findings),
        tag("main", sections, (tag("p.note", reason) for reason in findings.left_out)),
        tag("script", Html(script)),
    ]
    return OPENING + "\n".join(parts) + "</html>\n"


def _section(title: str, note: str, *content: object) -> Html:
    return tag("section", tag("h2", title), tag("p.note", note), content)


def _header(findings: Findings) -> Html:
    figures = {name: f"{findings.counts[name]:,}" for name in ("users", "movies", "ratings")}
    figures |= {
        "communities": f"{findings.map['total']:,}",
        "in a community": f"{findings.map['coverage']:.0%}",
    }
    settings = [f"{key} = {findings.made_by[key]}" for key in ("k", "count") if key in findings.made_by]
    return tag(
        "header",
        tag(
            "div",
            tag("h1", f"The audience of {findings.source}"),
            tag("p", ", ".join([f"Grouping {findings.map['grouping']}", *settings])),
        ),
        tag("dl", (tag("div", tag("dt", name), tag("dd", value)) for name, value in figures.items())),
    )


def _communities(findings: Findings, images: Mapping[str, Html]) -> list[Html | None]:
    if not findings.cards:
        return [
            _section("No communities", "This grouping has none. Try graphrec communities with a lower --k.")
        ]
    cards = [card_html(card, findings.colour(card)) for card in findings.cards]
    note = "Area shows members, colour the dominant genre, and alike communities lie together."
    if findings.map["overlaps"]:
        note += " Lines join those that share members."
    if len(cards) < findings.map["total"]:
        note += f" These are the {len(cards)} largest of {findings.map['total']:,}."
    legend = (tag("li", genre, style=f"--colour:{colour}") for genre, colour in findings.legend.items())
    drawing = tag("figure", map_svg(findings), tag("ul.legend", legend))
    rest = cards[OPEN_CARDS:]
    heat_note = "Red pairs are alike and blue pairs opposite. The strip shows each one's dominant genre."
    return [
        _section("The map", f"{note} Click a circle.", tag("div.stage", drawing, tag("aside", id="chosen"))),
        _section(
            "The communities",
            "Largest first. Favourites are the movies that most set a community apart from everyone.",
            tag("input", id="search", type="search", placeholder="Find a movie, genre, occupation or user"),
            tag("output", id="found"),
            tag("div.cards", cards[:OPEN_CARDS], id="cards"),
            rest and tag("details", tag("summary", f"The other {len(rest):,}"), tag("div.cards", rest)),
        ),
        _section("Which are alike", heat_note, tag("figure", images["similarity"]))
        if len(cards) > 1
        else None,
    ]


def _rules(rules: pd.DataFrame) -> Html | None:
    if rules.empty:
        return None
    names = {"antecedent": "Who liked", "consequent": "Also liked"}
    names |= {name: name.capitalize() for name in ("support", "confidence", "lift")}
    note = "Among all users. Lift is how many times likelier the second like is, given the first."
    return _section("Movies that go together", note, _table(rules, names))


def _sizes(findings: Findings, images: Mapping[str, Html]) -> Html | None:
    notes = {
        "sweep": "Clique communities by k. A small k joins nearly everyone; a large k leaves many out.",
        "silhouette": "Clusters by count. A higher silhouette means a cleaner split.",
    }
    figures = [
        tag("figure", images[name], tag("figcaption", notes[name])) for name in notes if name in images
    ]
    return (
        tag("section", tag("h2", "How many groups are there?"), tag("div.pair", figures)) if figures else None
    )


def _methods(found: Clusterings, images: Mapping[str, Html]) -> list[Html]:
    return [
        _section(
            "Eight ways to cluster",
            f"Users by {found.on}, along the two main directions. Each method was asked for {found.count} "
            "clusters; mean shift and affinity propagation find their own number.",
            tag("figure", images["scatter"]),
        ),
        _section(
            "Which way is best?",
            "Each was fitted on 80% of every user's ratings. nDCG scores its top ten on the other 20%, where "
            f"popular movies (the dotted line) reach {found.popular_ndcg:.3f}. Orange marks the best.",
            tag("figure", images["comparison"]),
            _table(found.table, {"method": "Method", "clusters": "Clusters"} | MEASURES),
        ),
    ]


def _table(table: pd.DataFrame, headings: Mapping[str, str]) -> Html:
    kinds = [".number" * pd.api.types.is_numeric_dtype(table[name]) for name in headings]
    rows = (
        tag("tr", (tag(f"td{kind}", _cell(row[name])) for name, kind in zip(headings, kinds, strict=True)))
        for row in table.to_dict("records")
    )
    head = tag("tr", (tag(f"th{kind}", text) for text, kind in zip(headings.values(), kinds, strict=True)))
    return tag("figure", tag("table", head, rows))


def _cell(value: object) -> object:
    return None if pd.isna(value) else f"{value:,.3f}" if isinstance(value, float) else value
