"""The page's map and cards."""

import json
from math import pi, sqrt
from typing import Any

from graphrec.report.captions import LINE_HEIGHT, caption
from graphrec.report.findings import Family, Findings, colour_of, stands_out
from graphrec.report.markup import Html, tag
from graphrec.report.summary import counted, user_name

CIRCLES_AREA, LARGEST_RADIUS = 190_000, 100
"""In pixels: of all circles together, and of the largest."""

SMALLEST_FONT, PHONE_WIDTH = 11, 310
"""A family that is wider than this is shrunk on a phone, so its captions start larger."""


def map_html(findings: Findings) -> Html:
    """A panel for each family, all at one scale. Each circle links to its card."""
    radii = [circle["radius"] for circle in findings.map["communities"]]
    scale = min(sqrt(CIRCLES_AREA / sum(pi * radius**2 for radius in radii)), LARGEST_RADIUS / max(radii))
    panels = (
        tag(
            "div.family",
            tag("p", tag("b.badge", family.number), family.label),
            _family_svg(findings, family, scale),
            style=f"--colour:{colour_of(family.number)}",
        )
        for family in findings.families
        if family.cards
    )
    return tag("figure", panels, id="map")


def _family_svg(findings: Findings, family: Family, scale: float) -> Html:
    circles = {card["community"]: findings.map["communities"][card["community"] - 1] for card in family.cards}
    at = {
        number: [round(circle[key] * scale, 1) for key in ("x", "y", "radius")]
        for number, circle in circles.items()
    }
    left, top = (min(place[axis] - place[2] for place in at.values()) - 3 for axis in (0, 1))
    width = max(x + radius for x, _, radius in at.values()) + 3 - left
    height = max(y + radius for _, y, radius in at.values()) + 3 - top
    most = max((overlap["shared"] for overlap in findings.map["overlaps"]), default=1)
    lines, discs = [], []
    for overlap in findings.map["overlaps"]:
        ends = overlap["source"], overlap["target"]
        if all(end in at for end in ends):
            (x1, y1, _), (x2, y2, _) = (at[end] for end in ends)
            thickness, named = round(0.6 + 4.5 * overlap["shared"] / most, 1), f"{ends[0]} {ends[1]}"
            lines.append(tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke_width=thickness, data_ends=named))
    for card, (x, y, radius) in zip(family.cards, at.values(), strict=True):
        words, size = caption(card, radius, SMALLEST_FONT * max(1, width / PHONE_WIDTH))
        discs.append(
            tag(
                "a",
                tag("title", f"{card['label']} ({counted(card['size'], 'member')})"),
                tag("circle", cx=x, cy=y, r=radius),
                _words(words, size, x, y),
                href=f"#community-{card['community']}",
                data_number=card["community"],
            )
        )
    box = f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}"
    return tag("svg", lines, discs, viewBox=box, width=round(width), aria_label=f"Family {family.number}")


def _words(lines: list[str], size: float, x: float, y: float) -> Html:
    top = y + size * (0.35 - LINE_HEIGHT * (len(lines) - 1) / 2)
    spans = (
        tag("tspan", line, x=x, y=round(top + row * size * LINE_HEIGHT, 1)) for row, line in enumerate(lines)
    )
    return tag("text", spans, font_size=round(size, 1))


def card_html(card: dict[str, Any]) -> Html:
    movies = [
        tag(
            "li",
            tag("span", movie["title"], " ", tag("small", movie["year"]), title=movie["title"]),
            tag("b", f"{movie['share']:.0%}"),
            style=f"--share:{movie['share']:.0%}",
        )
        for movie in card["favourites"]
    ]
    genres = [
        tag("span.chip", f"{g['name']} {g['share']:.0%} ", tag("small", f"vs {g['overall']:.0%}"))
        for g in card["genres"]
        if stands_out(g["share"], g["overall"])
    ]
    stars = [
        tag("span.chip", f"{row['name']} {row['mean']:.1f} ", tag("small", f"vs {row['overall']:.1f}"))
        for row in card["stars"]
    ]
    central = [
        tag("span.chip", user_name(member["userId"]), " ", tag("small", f"{member['degree']:.3f}"))
        for member in card["central"]
    ]
    rules = [
        tag(
            "p",
            f"{r['antecedent']} → {r['consequent']} ",
            tag(
                "small", f"{r['people']} of {r['people'] / r['confidence']:.0f} people, lift {r['lift']:.1f}"
            ),
        )
        for r in card["rules"]
    ]
    sections = {
        "Their mean stars, against everyone's": stars,
        "Favourite movies, liked by": movies and tag("ol", movies),
        "Genres of their likes, against everyone's": genres,
        "Who they are": _people(card["demographics"]),
        "Central members, by degree": central,
        "Who liked one also liked": rules,
    }
    facts = [counted(card["size"], "member"), card["parent"] and f"a niche of community {card['parent']}"]
    return tag(
        "article.card",
        tag("p.kicker", tag("b.badge", card["community"]), " · ".join(filter(None, facts))),
        tag("h3", card["label"]),
        (tag("div", tag("h4", heading), content) for heading, content in sections.items() if content),
        id=f"community-{card['community']}",
        style=f"--colour:{colour_of(card['family'])}",
        data_members=json.dumps(card["members"], separators=(",", ":")),
        data_closest=json.dumps(card["closest"], separators=(",", ":")),
    )


def _people(demographics: dict[str, Any]) -> list[Html]:
    age = demographics["medianAge"]
    genders, occupations = (
        ", ".join(f"{entry['share']:.0%} {entry['name']}" for entry in demographics[trait][:2])
        for trait in ("genders", "occupations")
    )
    first = " · ".join(filter(None, [None if age is None else f"Median age {age:.0f}", genders]))
    return [tag("p", line) for line in (first, occupations) if line]
