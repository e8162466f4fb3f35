"""The TMDB 5000 files: a table of movies and one of credits, with JSON in their cells."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from graphrec_loader.catalogue import Catalogue, credit_table, movielens_genres
from graphrec_loader.entities import lists, original_titles, read_imdb_ids, read_tmdb_ids, read_years
from graphrec_loader.errors import InputError
from graphrec_loader.tables.files import File, FilePath, find_files, is_collection, single_file
from graphrec_loader.tables.layout import Columns, quote
from graphrec_loader.tables.rows import read_table, text_parts
from graphrec_loader.tables.table import Table

_MOVIE_FILES = ("tmdb_5000_movies.csv", "tmdb_5000_movies.csv.zip", "movies.csv")
_CREDIT_FILES = ("tmdb_5000_credits.csv", "tmdb_5000_credits.csv.zip", "credits.csv")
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
    """Read the zip, a folder, or the movies file with the credits file beside it."""
    movies_file, credits_file = _locate(path)
    table = read_table(movies_file, _MOVIES)
    table = table.where(~_movie_ids(table).duplicated())
    if not len(table):
        raise InputError(f"{movies_file} lists no movies.")
    movies = _movies(table)
    keywords = pd.DataFrame({"movieId": movies["movieId"], "keyword": lists(_names(table, "keywords"))})
    keywords = keywords.explode("keyword").dropna().astype("str").reset_index(drop=True)
    rows = [
        row for part in (text_parts(credits_file, _CREDITS) if credits_file else ()) for row in _credits(part)
    ]
    credits = pd.DataFrame(rows, columns=["movieId", "personId", "name", "job", "role"], dtype="str")
    credits = credit_table(credits[credits["movieId"].isin(movies["movieId"])])
    notes = [] if credits_file else [f"There is no {_CREDIT_FILES[0]}, so cast and crew are missing."]
    return Catalogue("tmdb", movies, credits, keywords, notes)


def _locate(path: FilePath) -> tuple[File, File | None]:
    def first(names: tuple[str, ...]) -> File | None:
        file = next((files[name] for name in names if name in files), None)
        return single_file(file.path) if file and not file.member else file

    files = find_files(path, *_MOVIE_FILES)
    if not files and is_collection(place := Path(path).expanduser()) and place.is_dir():
        if not (place / "archive.zip").is_file():  # The name that Kaggle gives every download.
            raise InputError(f"{path} has no {_MOVIE_FILES[0]}.")
        return _locate(place / "archive.zip")
    return first(_MOVIE_FILES) or single_file(path), first(_CREDIT_FILES)


def _movie_ids(table: Table) -> pd.Series:
    ids = read_tmdb_ids(table, "id")
    table.refuse(ids.isna(), "id", "is not a TMDB id such as 603.")
    return "tmdb" + ids


def _movies(table: Table) -> pd.DataFrame:
    index, votes, runtimes = table.cells.index, table.integers("vote_count"), table.numbers("runtime")
    genres = [movielens_genres(x for x in names if x not in _NOT_GENRES) for names in _names(table, "genres")]
    return pd.DataFrame(
        {
            "movieId": _movie_ids(table),
            "title": table.text("title"),
            "year": read_years(table, "release_date"),
            "otherTitles": original_titles(table, "original_title", "title"),
            "genres": lists(genres, index),
            "imdbId": read_imdb_ids(table, "imdb_id"),
            "tmdbId": read_tmdb_ids(table, "id"),
            "tmdbRating": table.numbers("vote_average").where(lambda rating: rating > 0),
            "votes": votes,
            "runtime": runtimes.where(runtimes.between(1, 1e6)).round().astype("Int64"),
            "plot": table.text("overview"),
            "companies": lists(_names(table, "production_companies"), index),
        }
    ).reset_index(drop=True)


def _credits(table: Table) -> Iterator[tuple[str, str, str, str, str | None]]:
    for movie_id, cast, crew in zip(
        _movie_ids(table), _entries(table, "cast"), _entries(table, "crew"), strict=True
    ):
        for person in crew:
            job = str(person.get("job"))
            if job == "Director" or job in _WRITERS:
                kind = "director" if job == "Director" else "writer"
                yield movie_id, _person_id(person), person["name"].strip(), kind, None
        for person in sorted(cast, key=lambda x: x["order"] if isinstance(x.get("order"), int) else 0):
            yield (
                movie_id,
                _person_id(person),
                person["name"].strip(),
                "actor",
                person.get("character") or None,
            )


def _person_id(person: dict[str, Any]) -> str:
    return f"tmdb{person.get('id', person['name'])}"


def _names(table: Table, column: str) -> list[list[str]]:
    return [list(dict.fromkeys(entry["name"].strip() for entry in cell)) for cell in _entries(table, column)]


def _entries(table: Table, column: str) -> Iterator[list[dict[str, Any]]]:
    """Each cell's list of named things."""
    for line, text in table.raw(column).items():
        try:
            entries = [entry for entry in json.loads(text or "[]") if entry["name"].strip()]
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise table.error(line, f"{column} {quote(text)} is not a JSON list of names.") from None
        yield entries
