"""Every MovieLens data set, from a folder or a zip."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import pandas as pd

from graphrec_loader.assemble import assemble, outside_stars, rating_table, refuse_unrelated
from graphrec_loader.dataset import STARS, Dataset
from graphrec_loader.entities import (
    movie_table,
    no_rows,
    read_imdb_ids,
    read_tmdb_ids,
    tag_table,
    user_table,
)
from graphrec_loader.errors import InputError
from graphrec_loader.formats.movielens_variants import VARIANTS, find_variant
from graphrec_loader.tables.files import File, FilePath, find_files
from graphrec_loader.tables.layout import Columns, Layout
from graphrec_loader.tables.rows import read_table, text_parts
from graphrec_loader.tables.table import Table

GENRES_100K = [
    "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama", "Fantasy",
    "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
]  # fmt: skip
# In the order of ML-1M's codes, and in ML-100K's words where it has them.
OCCUPATIONS_1M = [
    "other", "educator", "artist", "administrator", "student", "customer service", "healthcare",
    "executive", "farmer", "homemaker", "student", "lawyer", "programmer", "retired", "marketing",
    "scientist", "self-employed", "engineer", "tradesman", "none", "writer",
]  # fmt: skip
UNDER_18 = 16
RATINGS_FILES = ("u.data", "ratings.dat", "ratings.csv")

_OTHERS = "`graphrec load ratings` reads a ratings file alone, and the folders of RecBole and Kaggle."
_UNUSED = ("released", "video", "url", "zip")
_RATING = ("userId", "movieId", "rating", "timestamp")
_TAG = ("userId", "movieId", "tag", "timestamp")
_MOVIE = ("movieId", "title", "genres")
_MOVIE_100K = ("movieId", "title", "released", "video", "url", "unknown", *GENRES_100K)
_USER_100K = ("userId", "age", "gender", "occupation", "zip")
_USER_1M = ("userId", "gender", "age", "occupation", "zip")


@dataclass(frozen=True)
class _Contents:
    name: str
    ratings: Iterator[Table]
    movies: pd.DataFrame
    users: pd.DataFrame
    tags: Table


@dataclass(frozen=True)
class _Folder:
    path: FilePath
    files: dict[str, File]
    tables: list[Table] = field(default_factory=list)
    """Those read so far, for their notes."""

    def file(self, name: str) -> File:
        if name not in self.files:
            raise InputError(f"{self.path} has no {name}. {_OTHERS}")
        return self.files[name]

    def table(self, name: str, layout: Layout | Columns) -> Table:
        self.tables.append(read_table(self.file(name), layout))
        return self.tables[-1]

    def optional(self, name: str, layout: Layout | Columns) -> Table:
        return self.table(name, layout) if name in self.files else no_rows()


def read_movielens(path: FilePath, variant: str | None = None) -> Dataset:
    """Read and validate a whole data set. Its content says which it is, and `variant` must agree."""
    claimed = find_variant(variant).name if variant else None
    folder = _Folder(path, find_files(path, *RATINGS_FILES))
    if "u.data" in folder.files:
        contents = _read_100k(folder)
    elif "ratings.dat" in folder.files:
        contents = _read_dat(folder, claimed)
    elif "ratings.csv" in folder.files:
        contents = _read_csv(folder, claimed)
    else:
        raise InputError(
            f"{path} is not a MovieLens folder or zip: it has no u.data, ratings.dat or ratings.csv. "
            + _OTHERS
        )
    if claimed and claimed != contents.name:
        raise InputError(f"{path} holds {contents.name}, not {claimed}. Leave out the variant.")
    if contents.movies.empty:
        raise InputError(f"{path} lists no movies: its file of movies is empty.")
    notes: list[str] = []
    ratings = rating_table(contents.ratings, _stars, notes)
    tables = ratings, contents.movies, contents.users, tag_table(contents.tags)
    refuse_unrelated(
        ratings["movieId"].cat.categories,
        pd.Index(contents.movies["movieId"]),
        f"The file of movies in {path}",
    )
    for table in folder.tables:
        # Every copy of MovieLens has these columns, so only what someone has added is worth a note.
        added = tuple(name for name in table.unused if name not in (*_UNUSED, "timestamp"))
        notes += replace(table, unused=added).notes
    return replace(assemble(contents.name, *tables, notes), scale=STARS)


def _stars(table: Table) -> pd.Series:
    stars = table.numbers("rating")
    table.refuse(outside_stars(stars), "rating", "is not between 0.5 and 5.")
    return stars


def _numbered(table: Table, key: str) -> Table:
    """The older files have no header, so a heading above their rows would pass for a user or a movie."""
    table.refuse(~table.ids(key).str.fullmatch("[0-9]+"), key, "is not a number. Use the original file.")
    return table


def _users(folder: _Folder, name: str, layout: Layout) -> pd.DataFrame:
    return user_table(_numbered(folder.optional(name, layout), "userId"))


def _refuse_utf_8(movies: Table) -> None:
    """UTF-8 that is read as Latin-1 has "Ã©" for "é". The original files have accents that stand alone."""
    titles = movies.raw("title")
    garbled = titles.str.contains("[\xc2-\xf4][\x80-\xbf]")
    if (garbled | titles.str.isascii()).all():
        movies.refuse(garbled, "title", "was saved as UTF-8. Save the file as Latin-1, or use the original.")


def _read_100k(folder: _Folder) -> _Contents:
    items = folder.table("u.item", Layout.fixed("|", _MOVIE_100K, "latin-1", _UNUSED))
    _refuse_utf_8(items)
    for genre in GENRES_100K:
        items.refuse(~items.raw(genre).isin(["0", "1"]), genre, "is not 0 or 1.")
    flags = (items.cells[GENRES_100K] == "1").to_numpy()
    genres = ["|".join(name for name, flag in zip(GENRES_100K, row, strict=True) if flag) for row in flags]
    movies = movie_table(_numbered(replace(items, cells=items.cells.assign(genres=genres)), "movieId"))
    users = _users(folder, "u.user", Layout.fixed("|", _USER_100K, "latin-1", _UNUSED))
    ratings = text_parts(folder.file("u.data"), Layout.fixed("\t", _RATING))
    return _Contents("ml-100k", ratings, movies, users, no_rows())


def _read_dat(folder: _Folder, claimed: str | None) -> _Contents:
    _refuse_movietweetings(folder)
    name = _dat_name(folder, claimed)
    encoding = "latin-1" if name == "ml-1m" else "utf-8-sig"
    items = folder.table("movies.dat", Layout.fixed("::", _MOVIE, encoding))
    if encoding == "latin-1":
        _refuse_utf_8(items)
    movies = movie_table(_numbered(items, "movieId"))
    users = _users(folder, "users.dat", Layout.fixed("::", _USER_1M, encoding, _UNUSED))
    users["age"] = users["age"].replace(1, UNDER_18)
    users["occupation"] = users["occupation"].replace({str(code): x for code, x in enumerate(OCCUPATIONS_1M)})
    tags = folder.optional("tags.dat", Layout.fixed("::", _TAG, encoding, ["timestamp"]))
    return _Contents(
        name, text_parts(folder.file("ratings.dat"), Layout.fixed("::", _RATING)), movies, users, tags
    )


def _refuse_movietweetings(folder: _Folder) -> None:
    """It has MovieLens's file names, but IMDb's ids of seven digits, and ratings from 0 to 10."""
    _, first = next(folder.file("movies.dat").lines("latin-1"), (0, ""))
    if re.match(r"\W*\d{7,}::", first):
        ratings, movies = folder.file("ratings.dat"), folder.file("movies.dat")
        files = ["ratings.dat", "movies.dat"] if ratings.member else [f'"{ratings}"', f'"{movies}"']
        how = "Unpack it, and in its folder run" if ratings.member else "Run"
        raise InputError(
            f"{folder.path} holds MovieTweetings, not MovieLens. {how}: "
            f"graphrec load ratings {files[0]} --movies {files[1]} --scale 0:10"
        )


def _dat_name(folder: _Folder, claimed: str | None) -> str:
    if "users.dat" in folder.files:
        return "ml-1m"
    if "tags.dat" in folder.files:
        return "ml-10m"
    # ML-10M renamed this genre.
    if any(
        "Children's" in line.rpartition("::")[2] for _, line in folder.file("movies.dat").lines("latin-1")
    ):
        return "ml-1m"
    return "ml-1m" if claimed == "ml-1m" else "ml-10m"


def _read_csv(folder: _Folder, claimed: str | None) -> _Contents:
    movies = movie_table(folder.table("movies.csv", Columns.named(*_MOVIE[:2], optional=_MOVIE[2:])))
    links = folder.optional("links.csv", Columns.named("movieId", optional=("imdbId", "tmdbId")))
    for column, read in (("imdbId", read_imdb_ids), ("tmdbId", read_tmdb_ids)):
        ids = dict(zip(links.ids("movieId").tolist(), read(links, column).tolist(), strict=True))
        movies[column] = movies["movieId"].map(ids).astype("str")
    ratings = text_parts(folder.file("ratings.csv"), Columns.named(*_RATING[:3], optional=_RATING[3:]))
    tags = folder.optional("tags.csv", Columns.named(*_TAG[:3]))
    return _Contents(_csv_name(movies, claimed), ratings, movies, user_table(no_rows()), tags)


def _csv_name(movies: pd.DataFrame, claimed: str | None) -> str:
    """These variants share one layout, and differ in the size of their catalogue."""
    sizes = {variant.name: variant.csv_movies for variant in VARIANTS.values() if variant.csv_movies}
    for name, size in sizes.items():
        if abs(len(movies) - size) <= size / 200:
            return name
    if claimed and claimed in sizes:
        return claimed
    # Another release or an excerpt. Its ids may mean other people, so it shares its name with no other.
    return f"ml-custom-{zlib.crc32(' '.join(sorted(movies['movieId'])).encode()):08x}"
