"""The films of a movie table, and those among them that are listed twice."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any, NamedTuple

from graphrec_loader.titles import parse_title, plain_words

if TYPE_CHECKING:
    import pandas as pd


class Film(NamedTuple):
    movie_id: str
    title: str
    year: int | None
    other_titles: list[str]
    imdb_id: str | None
    tmdb_id: str | None


def films_of(movies: "pd.DataFrame") -> list[Film]:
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


def values(movies: "pd.DataFrame", column: str) -> list[Any]:
    """A column as a list, with None for whatever is missing."""
    if column not in movies:
        return [None] * len(movies)
    return movies[column].astype(object).where(movies[column].notna(), None).tolist()


def bare_number(value: object) -> str | None:
    """The digits of an id or a year, however it is held: "tt0133093", "0133093" and 133093.0 agree."""
    if value is None:
        return None
    digits = str(value).strip().removeprefix("tt").removesuffix(".0").lstrip("0")
    return digits if digits.isdecimal() and len(digits) < 20 else None


def find_twins(movies: "pd.DataFrame") -> list[list[str]]:
    """Groups of ids with the same title and year, and no two different IMDb ids, in the table's order."""
    namesakes = defaultdict(list)
    for film in films_of(movies):
        if film.title and film.year:
            namesakes[plain_words(film.title), film.year].append(film)
    groups: list[list[str]] = []
    for films in (films for films in namesakes.values() if len(films) > 1):
        several = len({film.imdb_id for film in films} - {None}) > 1
        copies = defaultdict(list)
        for film in films:
            if film.imdb_id or not several:
                copies[film.imdb_id if several else None].append(film.movie_id)
        groups += [ids for ids in copies.values() if len(ids) > 1]
    return groups
