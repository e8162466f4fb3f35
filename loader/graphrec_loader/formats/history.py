"""One person's export from Letterboxd, IMDb or MovieLens.org, or from graphrec itself."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from graphrec_loader.assemble import outside_stars
from graphrec_loader.entities import lists, original_titles, read_imdb_ids, read_tmdb_ids, read_years
from graphrec_loader.errors import InputError
from graphrec_loader.tables.files import File, FilePath, find_files, is_collection, single_file
from graphrec_loader.tables.layout import Columns, find_layout
from graphrec_loader.tables.rows import read_table
from graphrec_loader.tables.table import Table
from graphrec_loader.tables.times import known_times, read_times
from graphrec_loader.titles.parsing import parse_title

MAX_ROWS = 100_000

_LETTERBOXD_FILES = ("ratings.csv", "watched.csv", "watchlist.csv")
_LETTERBOXD = Columns(
    {
        "title": ["Name"],
        "year": ["Year"],
        "address": ["Letterboxd URI"],
        "rating": ["Rating"],
        "date": ["Date"],
        "watchedDate": ["Watched Date"],
    },
    required=("title", "year", "address"),
)
_IMDB = Columns(
    {
        "imdbId": ["Const"],
        "title": ["Title"],
        "originalTitle": ["Original Title"],
        "year": ["Year"],
        "type": ["Title Type"],
        "rating": ["Your Rating", "You rated"],
        "date": ["Date Rated"],
        "created": ["Created", "Date Added"],
        "position": ["Position"],
    },
    required=("imdbId", "title"),
)
_MOVIELENS = Columns.named("movie_id", "imdbId", "title", "average_rating", optional=("tmdbId", "rating"))
_OWN = Columns.named("title", "year", "imdbId", "tmdbId", "kind", "rating", "timestamp")
_KINDS = ["rated", "watched", "wants", "dismissed"]
# IMDb writes types in the user's language. Catalogues of films do list mini-series.
_NOT_A_FILM = re.compile(
    "[eé]pis[oó]d|folge|aflevering|एपिसोड|सीरीज़|(?<!mini)(?<!mini[ -])(?<!minis)s[eé]rie|"
    "podcast|music ?video|game|jeu|videospiel|juego|gioco|jogo",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class History:
    """`source` is "Letterboxd", "IMDb", "MovieLens.org" or "graphrec".

    films: title, year (Int64), otherTitles, imdbId, tmdbId, rating (stars; NaN if unrated), timestamp
        (Int64), watched (true for every rated film), wanted, dismissed. One row a film.
    skipped: title, year, reason.
    """

    source: str
    films: pd.DataFrame
    skipped: pd.DataFrame


def read_history(path: FilePath) -> History:
    """Read a zip, a folder or one file. The service is recognised by the header."""
    files = []
    if is_collection(Path(path).expanduser()):
        found = find_files(path, *_LETTERBOXD_FILES)
        files = [found[name] for name in _LETTERBOXD_FILES if name in found]
    sources, tables = zip(*map(_read_file, files or [single_file(path)]), strict=True)
    rows = pd.concat(tables, ignore_index=True)
    if rows.empty:
        raise InputError(f"{path} lists no films.")
    skipped = rows["reason"] != ""
    return History(
        sources[0],
        _one_row_a_film(rows[~skipped]),
        rows.loc[skipped, ["title", "year", "reason"]].reset_index(drop=True),
    )


def _read_file(file: File) -> tuple[str, pd.DataFrame]:
    for source, columns, read in (
        ("Letterboxd", _LETTERBOXD, _letterboxd),
        ("IMDb", _IMDB, _imdb),
        ("MovieLens.org", _MOVIELENS, _movielens),
        ("graphrec", _OWN, _own),
    ):
        if layout := find_layout(file, columns):
            return source, read(read_table(file, layout, max_rows=MAX_ROWS), file)
    raise InputError(
        f"{file} does not have the header of a Letterboxd, IMDb or MovieLens.org export. "
        "For a table of many users' ratings, use `load ratings`."
    )


def _letterboxd(table: Table, file: File) -> pd.DataFrame:
    wanted = "watchlist" in file.name and "rating" not in table
    if not (wanted or "rating" in table or "watched" in file.name):
        raise InputError(f"{file} may be films seen or films to see. Name it watched.csv or watchlist.csv.")
    rows = _rows(table, _stars(table, table.numbers("rating")), "date").assign(
        watched=not wanted, wanted=wanted
    )
    if "watchedDate" not in table:  # In a diary, the address is that of the entry and not of the film.
        rows["key"] += table.raw("address")
    return rows


def _imdb(table: Table, _: File) -> pd.DataFrame:
    points = table.numbers("rating")
    table.refuse((points < 1) | (points > 10), "rating", "is not between 1 and 10.")
    rows = _rows(table, points / 2, "date")
    rows["timestamp"] = rows["timestamp"].fillna(known_times(read_times(table, "created")))
    rows["otherTitles"] = original_titles(table, "originalTitle", "title")
    if "position" in table:
        rows["wanted"] = points.isna()
    else:
        rows.loc[points.isna(), "reason"] = "not rated"
    other = table.raw("type").map(lambda kind: bool(_NOT_A_FILM.search(kind))).astype(bool)
    rows.loc[other, "reason"] = "not a film (" + table.raw("type")[other] + ")"
    return rows


def _movielens(table: Table, _: File) -> pd.DataFrame:
    numbers = table.numbers("rating")
    rows = _rows(table, _stars(table, numbers.mask(numbers == -1)), "date")  # -1 marks a hidden film.
    titles = [parse_title(raw) for raw in rows["title"].fillna("")]
    rows["title"] = pd.Series([title.title or None for title in titles], rows.index, "str")
    rows["year"] = pd.Series([title.year for title in titles], rows.index, "Int64")
    rows["otherTitles"] = lists([title.other_titles for title in titles], rows.index)
    if "rating" in table:
        rows.loc[rows["rating"].isna(), "reason"] = "not rated"
    return rows.assign(wanted="rating" not in table)


def _own(table: Table, _: File) -> pd.DataFrame:
    kinds = table.raw("kind").str.lower()
    table.refuse(~kinds.isin(_KINDS), "kind", f"is none of {', '.join(_KINDS)}.")
    rows = _rows(table, _stars(table, table.numbers("rating")), "timestamp")
    return rows.assign(
        watched=kinds.isin(_KINDS[:2]), wanted=kinds == "wants", dismissed=kinds == "dismissed"
    )


def _stars(table: Table, stars: pd.Series) -> pd.Series:
    table.refuse(outside_stars(stars) & stars.notna(), "rating", "is not between 0.5 and 5.")
    return stars


def _rows(table: Table, stars: pd.Series, date: str) -> pd.DataFrame:
    rows = pd.DataFrame(
        {
            "title": table.text("title").str.replace("[\\s\u00a0]+", " ", regex=True),
            "year": read_years(table, "year"),
            "otherTitles": lists([[] for _ in range(len(table))], table.cells.index),
            "imdbId": read_imdb_ids(table, "imdbId"),
            "tmdbId": read_tmdb_ids(table, "tmdbId"),
            "rating": stars,
            "timestamp": known_times(read_times(table, date)),
            "watched": stars.notna(),
            "wanted": False,
            "dismissed": False,
            "reason": "",
        }
    )
    title_and_year = rows["title"].fillna("") + "\n" + rows["year"].astype("str").fillna("")
    rows["key"] = rows["imdbId"].fillna(title_and_year)
    nameless = rows[["title", "imdbId", "tmdbId"]].isna().all(axis=1)
    rows.loc[nameless, "reason"] = [f"no title on line {line}" for line in rows.index[nameless]]
    return rows


def _one_row_a_film(rows: pd.DataFrame) -> pd.DataFrame:
    """The latest rated row of each film, or else its latest row."""
    rows = rows.assign(
        **rows.groupby("key")[["watched", "wanted", "dismissed"]].transform("any"),
        rated=rows["rating"].notna(),
    )
    latest = rows.sort_values(["rated", "timestamp"], na_position="first").drop_duplicates("key", keep="last")
    return latest.sort_index().drop(columns=["key", "rated", "reason"]).reset_index(drop=True)
