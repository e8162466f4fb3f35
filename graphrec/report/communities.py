"""The page's map and cards."""

from typing import Any

from graphrec.report.captions import LINE_HEIGHT, MAP_WIDTH, captions
from graphrec.report.findings import Findings
from graphrec.report.markup import Html, tag
from graphrec.visitors import A_VISITOR


def map_svg(findings: Findings) -> Html:
    """Each circle links to its card."""
    circles, overlaps = findings.map["communities"], findings.map["overlaps"]
    places = [(round(c["x"] * MAP_WIDTH, 1), round(c["y"] * MAP_WIDTH, 1)) for c in circles]
    most = max((overlap["shared"] for overlap in overlaps), default=1)
    lines = []
    for overlap in overlaps:
        ends = overlap["source"], overlap["target"]
        (x1, y1), (x2, y2) = (places[end - 1] for end in ends)
        width = round(0.6 + 4.5 * overlap["shared"] / most, 1)
        lines.append(
            tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke_width=width, data_ends=f"{ends[0]} {ends[1]}")
        )
    discs = [
        tag(
            "a",
            tag("title", f"{circle['label']} ({circle['size']:,} members)"),
            tag("circle", cx=x, cy=y, r=round(circle["radius"] * MAP_WIDTH, 1), fill=findings.colour(circle)),
            _words(words, size, x, y),
            href=f"#community-{circle['community']}",
            data_number=circle["community"],
        )
        for circle, (x, y), (words, size) in zip(circles, places, captions(findings), strict=True)
    ]
    box = f"0 0 {MAP_WIDTH} {findings.map['height'] * MAP_WIDTH:.0f}"
    return tag("svg", lines, discs, id="map", viewBox=box, aria_label="Map of the communities")


def _words(lines: list[str], size: float, x: float, y: float) -> Html:
    top = y + size * (0.35 - LINE_HEIGHT * (len(lines) - 1) / 2)
    spans = (
        tag("tspan", line, x=x, y=round(top + row * size * LINE_HEIGHT, 1)) for row, line in enumerate(lines)
    )
    return tag("text", spans, font_size=round(size, 1))


def card_html(card: dict[str, Any], colour: str) -> Html:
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
    ]
    central = [
        tag("span.chip", _name(member["userId"]), " ", tag("small", f"{member['degree']:.3f}"))
        for member in card["central"]
    ]
    rules = [
        tag(
            "p",
            f"{r['antecedent']} → {r['consequent']} ",
            tag("small", f"{r['confidence']:.0%}, lift {r['lift']:.1f}"),
        )
        for r in card["rules"]
    ]
    sections = {
        "Favourite movies, liked by": movies and tag("ol", movies),
        "Genres of their likes, against everyone's": genres,
        "Who they are": _people(card["demographics"]),
        "Central members, by degree": central,
        "Who liked one also liked": rules,
    }
    members = f"{card['size']:,} member{'s' * (card['size'] != 1)}"
    return tag(
        "article.card",
        tag("p.kicker", tag("b", card["community"]), " · ".join(filter(None, [members, card["genre"]]))),
        tag("h3", card["label"]),
        (tag("div", tag("h4", heading), content) for heading, content in sections.items() if content),
        id=f"community-{card['community']}",
        style=f"--colour:{colour}",
    )


def _name(user_id: str) -> str:
    return user_id if user_id == A_VISITOR else f"user {user_id}"


def _people(demographics: dict[str, Any]) -> list[Html]:
    age = demographics["medianAge"]
    genders, occupations = (
        ", ".join(f"{entry['share']:.0%} {entry['name']}" for entry in demographics[trait][:2])
        for trait in ("genders", "occupations")
    )
    first = " · ".join(filter(None, [None if age is None else f"Median age {age:.0f}", genders]))
    return [tag("p", line) for line in (first, occupations) if line]
