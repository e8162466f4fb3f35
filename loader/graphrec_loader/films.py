"""The rows of any movie table, in one form."""

from typing import TYPE_CHECKING, Any, NamedTuple

from graphrec_loader.tables.cells import plain_values
from graphrec_loader.titles.parsing import parse_title

if TYPE_CHECKING:
    import pandas as pd


class Film(NamedTuple):
    movie_id: str
    title: str
    year: int | None
    other_titles: list[str]
    imdb_id: str | None
    tmdb_id: str | None


def films_of(movies: pd.DataFrame) -> list[Film]:
    """Rows in one form, even from someone else's graph, whose titles may be raw and columns absent."""
    films = []
    names = ("movieId", "title", "year", "otherTitles", "imdbId", "tmdbId")
    for movie_id, raw, year, others, imdb, tmdb in zip(*(values(movies, x) for x in names), strict=True):
        title, inner_year = "" if raw is None else str(raw), None
        others = [] if others is None else [others] if isinstance(others, str) else list(others)
        if "(" in title or "," in title:
            title, inner_year, inner_others = parse_title(title)
            others += inner_others
        year = int(digits) if (digits := bare_number(year)) else inner_year
        films.append(Film(str(movie_id), title, year, others, bare_number(imdb), bare_number(tmdb)))
    return films


def values(movies: pd.DataFrame, column: str) -> list[Any]:
    """A column as a list, with None for whatever is missing."""
    if column not in movies:
        return [None] * len(movies)
    return plain_values(movies[column])


def bare_number(value: object) -> str | None:
    """The digits of an id or a year, however it is held: "tt0133093", "0133093" and 133093.0 agree."""
    if value is None:
        return None
    digits = str(value).strip().removeprefix("tt").removesuffix(".0").lstrip("0")
    return digits if digits.isdecimal() and len(digits) < 20 else None
