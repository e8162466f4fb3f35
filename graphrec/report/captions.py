"""The words inside the map's circles, for the page and the plot alike."""

from textwrap import wrap
from typing import Any

from graphrec.report.findings import Findings

MAP_WIDTH = 1000
"""Sizes here are in thousandths of the map's width."""

_LETTER = 0.55
_LEAST_FOR_TITLE = 22
LINE_HEIGHT = 1.18


def captions(findings: Findings) -> list[tuple[list[str], float]]:
    """Each circle's lines and font size: its number and, where there is room, its most telling titles."""
    pairs = zip(findings.map["communities"], findings.cards, strict=True)
    return [_caption(circle["radius"] * MAP_WIDTH, card) for circle, card in pairs]


def first_title(card: dict[str, Any]) -> str:
    return plain(card["favourites"][0]["title"] if card["favourites"] else card["label"])


def plain(text: str) -> str:
    """Without the control characters that no font draws and SVG forbids."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _caption(radius: float, card: dict[str, Any]) -> tuple[list[str], float]:
    number = str(card["community"])
    if radius < _LEAST_FOR_TITLE:
        return [number], min(12, radius, 2.25 * radius / len(number))
    longest_word = max(map(len, first_title(card).split()), default=1)
    size = min(20, 5.6 + radius / 10, max(6, 1.74 * radius / (_LETTER * longest_word)))
    letters, room = int(1.75 * radius / (_LETTER * size)), int(1.55 * radius / (LINE_HEIGHT * size)) - 1
    lines = wrap(first_title(card), letters, max_lines=min(room, 3), placeholder="…", break_on_hyphens=False)
    if len(lines) == 1:
        # Beside a wrapped title, nobody could tell where the next begins.
        more = (plain(movie["title"]) for movie in card["favourites"][1:3])
        lines += [title for title in more if len(title) <= letters][: max(room - 2, 0)]
    return [number, *lines], size
