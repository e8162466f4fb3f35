"""IMDb's non-commercial data sets, streamed so that only the films that are kept take memory."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from graphrec_loader.catalogue import Catalogue, credit_table, match_movies, movielens_genres
from graphrec_loader.download import cache_folder, download
from graphrec_loader.entities import lists, original_titles, read_imdb_ids, split_genres
from graphrec_loader.errors import InputError
from graphrec_loader.films import Film, films_of
from graphrec_loader.tables.files import File, FilePath, find_files
from graphrec_loader.tables.layout import Columns, Layout, first_lines, header_key, require_layout
from graphrec_loader.tables.rows import text_parts
from graphrec_loader.tables.table import Table
from graphrec_loader.titles.parsing import plain_words
from graphrec_loader.titles.spellings import title_key
from graphrec_loader.wording import count

IMDB = "https://datasets.imdbws.com"
FILM_TYPES = ["movie", "tvMovie"]
# Catalogues of films also list some of these.
FILM_LIKE_TYPES = [*FILM_TYPES, "short", "video", "tvSpecial", "tvShort", "tvMiniSeries"]

_BASICS, _RATINGS, _CREW = "title.basics.tsv", "title.ratings.tsv", "title.crew.tsv"
_PRINCIPALS, _NAMES = "title.principals.tsv", "name.basics.tsv"
_COLUMNS = {
    _BASICS: Columns.named(
        "tconst",
        "titleType",
        "primaryTitle",
        "startYear",
        optional=("originalTitle", "runtimeMinutes", "genres"),
    ),
    _RATINGS: Columns.named("tconst", "averageRating", "numVotes"),
    _CREW: Columns.named("tconst", "directors", "writers"),
    _PRINCIPALS: Columns.named("tconst", "ordering", "nconst", "category", optional=("characters",)),
    _NAMES: Columns.named("nconst", "primaryName"),
}
_JOBS = {"director": "director", "writer": "writer", "actor": "actor", "actress": "actor"}
_NOTHING = "\\N"
_QUOTED_AGAIN = '"[^"]*(?:""[^"]*)+"'


def fetch_imdb() -> Path:
    """The cache folder that holds the five files, for `read_imdb`. GRAPHREC_IMDB_URL names a mirror.

    IMDb rewrites them daily and publishes no checksums; gzip's own is checked as they are read.
    """
    base, folder = (os.environ.get("GRAPHREC_IMDB_URL") or IMDB).rstrip("/"), cache_folder() / "imdb"
    for name in _COLUMNS:
        download(f"{base}/{name}.gz", folder / f"{name}.gz", None)
    return folder


def read_imdb(path: FilePath, *, min_votes: int = 1000, wanted: pd.DataFrame | None = None) -> Catalogue:
    """Films with `min_votes` or more, and those that `match_movies` finds for the `wanted` movies."""
    files = find_files(path, _BASICS)
    if not files:
        raise InputError(f"{path} has no {_BASICS} or {_BASICS}.gz. Give the folder of IMDb's files.")
    if _RATINGS not in files and min_votes > 0 and wanted is None:
        raise InputError(f"{path} has no {_RATINGS}, which holds the votes. Add it, or ask for 0 votes.")
    notes = [f"There is no {name}, so its details are missing." for name in _COLUMNS if name not in files]
    ratings = _ratings(files, notes)
    voted = _among(ratings.index[ratings["votes"] >= min_votes])

    def popular(part: Table) -> pd.Series:
        is_film = _is_one_of(part.raw("titleType"), FILM_TYPES)
        return is_film & voted(part.raw("tconst")) if min_votes > 0 else is_film

    maybe_wanted = _maybe_wanted([] if wanted is None else films_of(wanted))
    basics = _select(files, _BASICS, lambda part: popular(part) | maybe_wanted(part))
    basics = basics.where(~basics.ids("tconst").duplicated())
    movies = _movies(basics, ratings)
    notes += basics.notes
    matched = _among([] if wanted is None else match_movies(wanted, movies).values())
    movies = movies[popular(basics) | matched(movies["movieId"])].reset_index(drop=True)
    if movies.empty:
        raise InputError(f"{files[_BASICS]} lists no film with {min_votes:,} or more votes.")
    keywords = pd.DataFrame({"movieId": [], "keyword": []}, dtype="str")
    return Catalogue("imdb", movies, _credits(files, movies["movieId"], notes), keywords, notes)


def _parts(files: dict[str, File], name: str) -> Iterator[Table]:
    if name not in files:
        yield Table(pd.DataFrame(), name)
        return
    layout = _layout(files[name], _COLUMNS[name])
    with tqdm(desc=name, unit=" rows", unit_scale=True, disable=None, delay=1, leave=False) as bar:
        for part in text_parts(files[name], layout):
            bar.update(len(part))
            yield part


def _select(files: dict[str, File], name: str, keep: Callable[[Table], pd.Series]) -> Table:
    table = Table.joined(part.where(keep(part)) for part in _parts(files, name))
    return replace(table, cells=table.cells.assign(**{name: _plain(table.raw(name)) for name in table.cells}))


def _layout(file: File, columns: Columns) -> Layout:
    """IMDb quotes nothing, and some titles start with a quotation mark. A copy saved again may be CSV."""
    layout = require_layout(file, columns)
    header = dict(first_lines(file))[layout.header_line]
    return replace(layout, quoted=layout.separator != "\t" or '"' in header)


def _plain(cells: pd.Series) -> pd.Series:
    """Without IMDb's mark for nothing, or the quoting that a spreadsheet adds around quotation marks."""
    quoted = cells.str.fullmatch(_QUOTED_AGAIN)
    if quoted.any():
        cells = cells.mask(quoted, cells.str[1:-1].str.replace('""', '"'))
    return cells.mask(cells == _NOTHING, "")


def _is_one_of(cells: pd.Series, keywords: Iterable[str]) -> pd.Series:
    """As in a header, case and punctuation do not count: "TV Movie" is tvMovie."""
    keys = set(map(header_key, keywords))
    return cells.isin([spelling for spelling in cells.unique() if header_key(spelling) in keys])


def _among(values: Iterable[str]) -> Callable[[pd.Series], pd.Series]:
    """A test of membership, much faster than `Series.isin` when it is used on many parts."""
    members = pa.array(list(values), pa.large_string())

    def test(cells: pd.Series) -> pd.Series:
        found = pc.is_in(pa.array(cells, pa.large_string()), members)
        return pd.Series(found.to_numpy(zero_copy_only=False), cells.index)

    return test


def _ratings(files: dict[str, File], notes: list[str]) -> pd.DataFrame:
    table = Table.joined(_parts(files, _RATINGS))
    ratings = pd.DataFrame(
        {
            "id": table.ids("tconst"),
            "rating": table.optional_numbers("averageRating"),
            "votes": table.optional_integers("numVotes"),
        }
    )
    notes += table.notes
    return ratings.dropna().drop_duplicates("id").set_index("id")


def _maybe_wanted(wanted: list[Film]) -> Callable[[Table], pd.Series]:
    has_id = _among(f"tt{film.imdb_id:0>7}" for film in wanted if film.imdb_id)
    names = {
        (title_key(plain_words(title)), str(film.year + offset))
        for film in wanted
        if film.year and not film.imdb_id
        for title in (film.title, *film.other_titles)
        for offset in (-1, 0, 1)
    }
    in_years = _among({year for _, year in names})

    def test(part: Table) -> pd.Series:
        keep = has_id(part.raw("tconst"))
        film_like = _is_one_of(part.raw("titleType"), FILM_LIKE_TYPES)
        films = part.where(film_like & in_years(part.raw("startYear")))
        columns = (films.raw(name).tolist() for name in ("startYear", "primaryTitle", "originalTitle"))
        lines = [
            line
            for line, year, *titles in zip(films.cells.index, *columns, strict=True)
            if any((title_key(plain_words(title)), year) in names for title in set(titles))
        ]
        return keep | keep.index.isin(lines)

    return test


def _movies(basics: Table, ratings: pd.DataFrame) -> pd.DataFrame:
    ids, index = basics.ids("tconst"), basics.cells.index
    rated = ratings[_among(ids)(ratings.index.to_series())].reindex(ids).set_axis(index)
    return pd.DataFrame(
        {
            "movieId": ids,
            "title": basics.text("primaryTitle"),
            "year": basics.optional_integers("startYear"),
            "otherTitles": original_titles(basics, "originalTitle", "primaryTitle"),
            "genres": lists(
                [movielens_genres(split_genres(x)) for x in basics.raw("genres").tolist()], index
            ),
            "imdbId": read_imdb_ids(basics, "tconst"),
            "tmdbId": pd.Series(None, index, "str"),
            "imdbRating": rated["rating"],
            "votes": rated["votes"],
            "runtime": basics.optional_integers("runtimeMinutes"),
            "plot": pd.Series(None, index, "str"),
            "companies": lists([[] for _ in index], index),
        }
    )


def _credits(files: dict[str, File], movie_ids: pd.Series, notes: list[str]) -> pd.DataFrame:
    kept = _among(movie_ids)
    crew = _select(files, _CREW, lambda part: kept(part.raw("tconst")))
    principals = _select(
        files, _PRINCIPALS, lambda part: kept(part.raw("tconst")) & _is_one_of(part.raw("category"), _JOBS)
    )
    categories = principals.raw("category")
    roles = principals.text("characters").str.replace(r'^\["|"\]$', "", regex=True)
    billed = pd.DataFrame(
        {
            "movieId": principals.raw("tconst"),
            "personId": principals.ids("nconst"),
            "job": categories.map({name: _JOBS[header_key(name)] for name in categories.unique()}),
            "role": roles.str.replace('","', " / ").str.replace('\\"', '"'),
            "order": principals.optional_integers("ordering"),
        }
    ).sort_values("order", kind="stable")
    listed = [
        pd.DataFrame(
            {"movieId": crew.raw("tconst"), "personId": crew.raw(f"{job}s").str.split(","), "job": job}
        )
        for job in ("director", "writer")
    ]
    credits = pd.concat([*(frame.explode("personId") for frame in listed), billed], ignore_index=True)
    credits = credits[credits["personId"] != ""].astype({"personId": "str"})
    credited = _among(credits["personId"].unique())
    people = _select(files, _NAMES, lambda part: credited(part.raw("nconst")))
    names = pd.DataFrame({"personId": people.raw("nconst"), "name": people.text("primaryName")})
    credits = credits.merge(names.drop_duplicates("personId"), how="left")
    notes += [*crew.notes, *principals.notes, *people.notes]
    if nameless := credits.loc[credits["name"].isna(), "personId"].nunique():
        notes.append(f"Left out {count(nameless, 'credited name')} that {_NAMES} does not list.")
    return credit_table(credits.dropna(subset="name").sort_values("movieId", kind="stable"))
