"""The words inside the map's circles, for the page and the plot alike."""

from textwrap import wrap
from typing import Any

LINE_HEIGHT = 1.18
_LETTER = 0.56
"""The width of a letter, in font sizes."""


def caption(card: dict[str, Any], radius: float, smallest: float) -> tuple[list[str], float]:
    """A circle's lines and font size: its number and a telling title, as far as they fit at `smallest`."""
    number, size = str(card["community"]), max(smallest, min(1.5 * smallest, radius / 4.5))
    letters, rows = int(1.65 * radius / (_LETTER * size)), int(1.6 * radius / (LINE_HEIGHT * size)) - 1
    if len(number) > letters or radius < 0.6 * size:
        return [], size
    for movie in card["favourites"][:3]:
        lines = wrap(plain(movie["title"]), letters, break_long_words=False)
        if len(lines) <= rows and all(len(line) <= letters for line in lines):
            return [number, *lines], size
    return [number], size


def plain(text: str) -> str:
    """Without the control characters that no font draws and SVG forbids."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
