"""The films that a movie table lists twice."""

from collections import defaultdict
from typing import TYPE_CHECKING

from graphrec_loader.films import films_of
from graphrec_loader.titles.parsing import plain_words

if TYPE_CHECKING:
    import pandas as pd


def find_duplicates(movies: pd.DataFrame) -> list[list[str]]:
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
