"""The report as one HTML file that needs no other."""

from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files

import pandas as pd

from graphrec.report.communities import card_html, map_html
from graphrec.report.findings import Clusterings, Family, Findings, colour_of
from graphrec.report.markup import Html, tag
from graphrec.report.plots import MEASURES
from graphrec.report.summary import counted, summary_html

OPENING = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="graphrec">'
OPEN_CARDS = 4
"""A screen shows this many of a family's cards until asked for more. page.css has the number too."""

REFIT = "Fitted anew for this page, on today's ratings; these are not the stored communities."
_MEDIA = {"png": "image/png", "svg": "image/svg+xml"}


def report_html(
    findings: Findings, wide: Mapping[str, bytes], narrow: Mapping[str, bytes], file_format: str
) -> str:
    """`wide` and `narrow` are the plots, as drawn for a large screen and for a phone."""
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"

    def address(content: bytes) -> str:
        return f"data:{_MEDIA[file_format]};base64,{b64encode(content).decode()}"

    images = {
        name: tag(
            "picture",
            tag("source", media="screen and (max-width: 800px)", srcset=address(narrow[name])),
            tag("img", src=address(wide[name]), alt=f"{name} plot"),
        )
        for name in narrow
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
        tag("main", _warning(findings), sections, (tag("p.note", reason) for reason in findings.left_out)),
        tag("script", Html(script)),
    ]
    return OPENING + "\n".join(parts) + "</html>\n"


def _warning(findings: Findings) -> Html | None:
    text = (
        "These communities are stale: the data has changed since they were found. Counts, rules and the "
        "opening's shares are of today's ratings. To renew the rest, run graphrec build and report."
    )
    return tag("p.stale", text) if findings.is_stale else None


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
            tag("p", "Made on ", tag("time", f"{findings.made_at:%Y-%m-%d at %H:%M %Z}")),
        ),
        tag("dl", (tag("div", tag("dt", name), tag("dd", value)) for name, value in figures.items())),
    )


def _communities(findings: Findings, images: Mapping[str, Html]) -> list[Html | None]:
    if not findings.cards:
        return [
            _section("No communities", "This grouping has none. Try graphrec communities with a lower --k.")
        ]
    note = "Each panel is a family and each circle a community, with area for members."
    if findings.map["overlaps"]:
        note += " Lines join those of a family that share members."
    if len(findings.cards) < findings.map["total"]:
        note += f" These are the {len(findings.cards)} largest of {findings.map['total']:,}."
    stage = tag("div.stage", map_html(findings), tag("aside", id="chosen"))
    heat_note = "Red pairs are alike and blue pairs opposite. The strip shows each one's family."
    return [
        tag("section", tag("h2", "What stands out"), summary_html(findings), id="findings"),
        _section("The map", f"{note} Click a circle.", stage),
        _section(
            "The communities",
            "By family, largest first. Favourites are the movies that most set a community apart.",
            tag("input", id="search", type="search", placeholder="Find a user, movie, genre or occupation"),
            tag("output", id="found"),
            (_family_cards(family) for family in findings.families if family.cards),
        ),
        _section("Which are alike", heat_note, tag("figure", images["similarity"]))
        if "similarity" in images
        else None,
    ]


def _family_cards(family: Family) -> Html:
    more = len(family.cards) - OPEN_CARDS
    return tag(
        "div.shelf",
        tag(
            "h3", tag("b.badge", family.number), family.label, " ", tag("small", counted(family.size, "user"))
        ),
        tag("div.cards", map(card_html, family.cards)),
        tag("button", f"Show the other {more:,}") if more > 0 else None,
        id=f"family-{family.number}",
        style=f"--colour:{colour_of(family.number)}",
    )


def _rules(rules: pd.DataFrame) -> Html | None:
    if rules.empty:
        return None
    names = {"antecedent": "Who liked", "consequent": "Also liked"}
    names |= {name: name.capitalize() for name in ("people", "support", "confidence", "lift")}
    note = "People is how many users liked both. Lift is how much likelier the first makes the second."
    return _section("Movies that go together", note, _table(rules, names))


def _sizes(findings: Findings, images: Mapping[str, Html]) -> Html | None:
    notes = {
        "sweep": "Clique communities by k. A small k joins nearly everyone; a large k leaves many out.",
        "silhouette": "Clusters by count. A higher silhouette means a cleaner split.",
    }
    figures = [
        tag("figure", images[name], tag("figcaption", notes[name])) for name in notes if name in images
    ]
    return _section("How many groups are there?", REFIT, tag("div.pair", figures)) if figures else None


def _methods(found: Clusterings, images: Mapping[str, Html]) -> list[Html]:
    return [
        _section(
            "Eight ways to cluster",
            f"Users by {found.on}, along the two main directions. Each method was asked for {found.count} "
            f"clusters; mean shift and affinity propagation find their own number. {REFIT}",
            tag("figure", images["scatter"]),
        ),
        _section(
            "Which way is best?",
            "Each was refitted on 80% of a user's ratings. nDCG scores its top ten on the other 20%, where "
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
