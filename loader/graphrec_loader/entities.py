"""The movie, user and tag tables of a Dataset, from their rows."""

import re

import pandas as pd

from graphrec_loader.catalogue import movielens_genres
from graphrec_loader.dataset import GENDERS
from graphrec_loader.tables.table import NO_VALUE, Table
from graphrec_loader.tables.times import spreadsheet_years
from graphrec_loader.titles.parsing import Title, parse_title

_NOT_GENRES = {"unknown", "(no genres listed)", *NO_VALUE}
# TMDB's files list genres as [{"id": 18, "name": "Drama"}], in JSON or as Python writes it.
_NAMED = re.compile(r"""["']name["']: ?(["'])(.*?)\1[,}]""")
_OLDEST = 120


def no_rows() -> Table:
    return Table(pd.DataFrame(), "")


def movie_table(table: Table) -> pd.DataFrame:
    table = _one_row_each(table, "movieId")
    titles = [parse_title(raw) if raw else Title("", None, []) for raw in table.text("title").fillna("")]
    others: list[list[str]] = [
        listed.split("|") if listed else [] for listed in table.text("otherTitles").fillna("")
    ]
    index, genres = table.cells.index, table.text("genres").fillna("")
    if table.headers.get("genres", "").lower().endswith(":token_seq"):  # RecBole parts them with spaces.
        genres = genres.str.replace("(no genres listed)", "").str.replace(" ", "|")
    split = {text: split_genres(text) for text in genres.unique()}
    years = pd.Series([title.year for title in titles], index, "Int64")
    return pd.DataFrame(
        {
            "movieId": table.ids("movieId"),
            "title": pd.Series([title.title or None for title in titles], index, "str"),
            "year": read_years(table, "year").fillna(years),
            "otherTitles": lists(
                [
                    [x for x in t.other_titles + more if x != t.title]
                    for t, more in zip(titles, others, strict=True)
                ],
                index,
            ),
            "genres": lists([list(split[text]) for text in genres.tolist()], index),
            "imdbId": read_imdb_ids(table, "imdbId"),
            "tmdbId": read_tmdb_ids(table, "tmdbId"),
        }
    ).reset_index(drop=True)


def user_table(table: Table) -> pd.DataFrame:
    table = _one_row_each(table, "userId")
    ages, genders = table.optional_numbers("age") // 1, table.text("gender")
    return pd.DataFrame(
        {
            "userId": table.ids("userId"),
            "name": table.text("name"),
            "age": ages.where(ages.between(1, _OLDEST)).astype("Int64"),
            "gender": genders.str.lower().map(GENDERS).astype("str").fillna(genders),
            "occupation": table.text("occupation"),
        }
    ).reset_index(drop=True)


def tag_table(table: Table) -> pd.DataFrame:
    tags = pd.DataFrame(
        {"userId": table.ids("userId"), "movieId": table.ids("movieId"), "tag": table.text("tag")}
    )
    return tags.dropna().drop_duplicates(ignore_index=True)


def lists(values: list[list[str]], index: pd.Index | None = None) -> pd.Series:
    return pd.Series(values, index, "object")


def original_titles(table: Table, column: str, title_column: str) -> pd.Series:
    """Each row's `otherTitles`: its original title, where that is not its title."""
    pairs = zip(*(table.text(name).fillna("").tolist() for name in (column, title_column)), strict=True)
    others = [[original] if original.split() not in ([], title.split()) else [] for original, title in pairs]
    return lists(others, table.cells.index)


def split_genres(text: str) -> list[str]:
    if named := _NAMED.findall(text):
        return movielens_genres(name for _, name in named)
    names = (name.strip(" '\"[]") for name in re.split("[|,;]", text))
    return list(dict.fromkeys(name for name in names if name.lower() not in _NOT_GENRES))


def read_years(table: Table, column: str) -> pd.Series:
    """The year of each cell, which may be a whole date."""
    years = table.raw(column).str.extract(r"(?:^|\D)((?:18|19|20)\d\d)(?:\D|$)")[0].astype("Int64")
    years = spreadsheet_years(table.maybe_numbers(column)).fillna(years)
    unknown = table.is_missing(column) | (table.raw(column) == "0")
    table.tolerate(years.isna() & ~unknown, column, "is not a year.")
    return years


def read_imdb_ids(table: Table, column: str) -> pd.Series:
    """Seven or more digits, without "tt". A spreadsheet drops the leading zeros, so they are put back."""
    return _read_digits(table, column, "(?:tt|TT)?", "is not an IMDb id such as tt0133093.").str.zfill(7)


def read_tmdb_ids(table: Table, column: str) -> pd.Series:
    return _read_digits(table, column, "", "is not a TMDB id such as 603.")


def _read_digits(table: Table, column: str, prefix: str, problem: str) -> pd.Series:
    cells = table.raw(column).mask(table.is_missing(column), "0")
    pattern = rf"^{prefix}0*([0-9]{{0,12}})(?:\.0+)?$"
    odd = ~cells.str.match(pattern)
    table.tolerate(odd, column, problem)
    digits = cells.str.replace(pattern, r"\1", regex=True)
    return digits.mask(odd | (digits == ""))


def _one_row_each(table: Table, key: str) -> Table:
    if not len(table):
        return table
    table = table.where(~table.cells.assign(**{key: table.ids(key)}).duplicated())
    table.refuse(table.ids(key).duplicated(), key, "is listed twice, with different details. Keep one row.")
    return table
