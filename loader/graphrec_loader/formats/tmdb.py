"""TMDB 5000 and "The Movies Dataset", from Kaggle: tables with lists of named things in their cells."""

import ast
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphrec_loader.catalogue import Catalogue, credit_table, movielens_genres
from graphrec_loader.entities import lists, original_titles, read_imdb_ids, read_tmdb_ids, read_years
from graphrec_loader.errors import InputError
from graphrec_loader.formats.folders import METADATA
from graphrec_loader.tables.files import File, FilePath, find_files, is_collection, single_file
from graphrec_loader.tables.layout import Columns
from graphrec_loader.tables.rows import read_table, text_parts
from graphrec_loader.tables.table import Table

Credit = tuple[str, str, str, str, str | None]
"""movieId, personId, name, job and role."""

_MOVIE_FILES = ("tmdb_5000_movies.csv", "tmdb_5000_movies.csv.zip", METADATA, f"{METADATA}.zip", "movies.csv")
_CREDIT_FILES = ("tmdb_5000_credits.csv", "tmdb_5000_credits.csv.zip", "credits.csv", "credits.csv.zip")
_KEYWORD_FILES = ("keywords.csv", "keywords.csv.zip")
_MOVIES = Columns.named(
    "id",
    "title",
    "genres",
    "release_date",
    optional=(
        *("original_title", "overview", "keywords", "production_companies"),
        *("runtime", "vote_average", "vote_count", "imdb_id"),
    ),
)
_CREDITS = Columns({"id": ["movie_id", "id"], "cast": ["cast"], "crew": ["crew"]}, ("id", "cast", "crew"))
_KEYWORDS = Columns.named("id", "keywords")
_WRITERS = {
    "Screenplay",
    "Writer",
    "Story",
    "Novel",
    "Author",
    "Original Story",
    "Theatre Play",
    "Adaptation",
}
_NOT_GENRES = {"TV Movie", "Foreign"}


def read_tmdb(path: FilePath) -> Catalogue:
    """Read the zip, a folder, or the movies file with the others beside it."""
    movies_file, credits_file, keywords_file = _locate(path)
    table = _one_row_a_film(read_table(movies_file, _MOVIES))
    if not len(table):
        raise InputError(f"{movies_file} lists no movies.")
    movies = _movies(table)
    tagged = _one_row_a_film(read_table(keywords_file, _KEYWORDS)) if keywords_file else table
    names = lists(_names(tagged, "keywords"), tagged.cells.index)
    keywords = pd.DataFrame({"movieId": _movie_ids(tagged), "keyword": names}).explode("keyword").dropna()
    keywords = keywords[keywords["movieId"].isin(movies["movieId"])].astype("str").reset_index(drop=True)
    notes, rows = [*table.notes, *tagged.notes], list[Credit]()
    for part in map(_one_row_a_film, text_parts(credits_file, _CREDITS)) if credits_file else ():
        for film in zip(_movie_ids(part), _entries(part, "cast"), _entries(part, "crew"), strict=True):
            rows += film_credits(*film)
        notes += part.notes
    credits = pd.DataFrame(rows, columns=["movieId", "personId", "name", "job", "role"], dtype="str")
    credits = credit_table(credits[credits["movieId"].isin(movies["movieId"])])
    if not credits_file:
        notes.append(f"There is no file of credits beside {movies_file.name}, so cast and crew are missing.")
    return Catalogue("tmdb", movies, credits, keywords, list(dict.fromkeys(notes)))


def film_genres(names: Iterable[str]) -> list[str]:
    return movielens_genres(name for name in names if name not in _NOT_GENRES)


def film_credits(movie_id: str, cast: list[dict[str, Any]], crew: list[dict[str, Any]]) -> Iterator[Credit]:
    for person in crew:
        job = str(person.get("job"))
        if job == "Director" or job in _WRITERS:
            kind = "director" if job == "Director" else "writer"
            yield movie_id, _person_id(person), person["name"].strip(), kind, None
    for person in sorted(cast, key=lambda x: x["order"] if isinstance(x.get("order"), int) else 0):
        yield movie_id, _person_id(person), person["name"].strip(), "actor", person.get("character") or None


def _locate(path: FilePath) -> tuple[File, File | None, File | None]:
    def first(names: tuple[str, ...]) -> File | None:
        file = next((files[name] for name in names if name in files), None)
        return single_file(file.path) if file and not file.member else file

    files = find_files(path, *_MOVIE_FILES)
    if not files and is_collection(place := Path(path).expanduser()) and place.is_dir():
        if not (place / "archive.zip").is_file():  # The name that Kaggle gives every download.
            raise InputError(f"{path} has no {_MOVIE_FILES[0]} or {METADATA}.")
        return _locate(place / "archive.zip")
    return first(_MOVIE_FILES) or single_file(path), first(_CREDIT_FILES), first(_KEYWORD_FILES)


def _one_row_a_film(table: Table) -> Table:
    """The Movies Dataset has some films twice, and a few rows that a line break has cut in two."""
    ids = read_tmdb_ids(table, "id")
    table.tolerate(table.is_missing("id"), "id", "is not a TMDB id such as 603.")
    return table.where(ids.notna() & ~ids.duplicated())


def _movie_ids(table: Table) -> pd.Series:
    return "tmdb" + read_tmdb_ids(table, "id")


def _movies(table: Table) -> pd.DataFrame:
    index, runtimes = table.cells.index, table.optional_numbers("runtime", whole=True)
    return pd.DataFrame(
        {
            "movieId": _movie_ids(table),
            "title": table.text("title").fillna(table.text("original_title")),
            "year": read_years(table, "release_date"),
            "otherTitles": original_titles(table, "original_title", "title"),
            "genres": lists(list(map(film_genres, _names(table, "genres"))), index),
            "imdbId": read_imdb_ids(table, "imdb_id"),
            "tmdbId": read_tmdb_ids(table, "id"),
            "tmdbRating": table.optional_numbers("vote_average").where(lambda rating: rating > 0),
            "votes": table.optional_integers("vote_count"),
            "runtime": runtimes.where(runtimes.between(1, 1e6)).round().astype("Int64"),
            "plot": table.text("overview"),
            "companies": lists(_names(table, "production_companies"), index),
        }
    ).reset_index(drop=True)


def _person_id(person: dict[str, Any]) -> str:
    return f"tmdb{person.get('id', person['name'])}"


def _names(table: Table, column: str) -> list[list[str]]:
    return [list(dict.fromkeys(entry["name"].strip() for entry in cell)) for cell in _entries(table, column)]


def _entries(table: Table, column: str) -> list[list[dict[str, Any]]]:
    """Each cell's list of named things."""
    cells = [_named_things(text) for text in table.raw(column).tolist()]
    table.tolerate(np.array([cell is None for cell in cells]), column, "is not a list of names.")
    return [cell or [] for cell in cells]


def _named_things(text: str) -> list[dict[str, Any]] | None:
    # TMDB 5000 has JSON, and The Movies Dataset has lists as Python prints them.
    parse = ast.literal_eval if text.startswith("[{'") else json.loads
    try:
        return [entry for entry in parse(text or "[]") if entry["name"].strip()]
    except ValueError, SyntaxError, TypeError, KeyError, AttributeError, RecursionError, MemoryError:
        return None
