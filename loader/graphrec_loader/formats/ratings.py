"""Anyone's table of users, movies and ratings."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from graphrec_loader.assemble import (
    HIGHEST_STARS,
    LOWEST_STARS,
    assemble,
    outside_stars,
    rating_table,
    refuse_unrelated,
)
from graphrec_loader.dataset import STARS, Dataset
from graphrec_loader.entities import movie_table, no_rows, tag_table, user_table
from graphrec_loader.errors import InputError
from graphrec_loader.formats.folders import data_set_files, is_kaggle_metadata, through_links
from graphrec_loader.tables.headers import (
    MOVIES,
    RATINGS,
    STAND_INS,
    USERS,
    VIEWING,
    chosen_headers,
    with_headers,
)
from graphrec_loader.tables.layout import Columns, header_key
from graphrec_loader.tables.sources import Source, table_parts
from graphrec_loader.tables.table import Table

_IF_LIKES = "If every row is a like, give --column rating= with no header."
_DISLIKE = r"dislike[ds]?|hated?|(thumbs?[ _-]?)?down(vote)?|negative|false|no|👎"
_RATINGS = replace(RATINGS, headers={**RATINGS.headers, "ratingKind": ["ratingKind"]})
_RATING_COLUMNS = {"userId", "movieId", "rating", "timestamp", "originalRating"}
_FILM_DETAILS = ["title", "year", "genres", "imdbId", "tmdbId"]


def read_ratings(
    source: Source,
    *,
    movies: Source | None = None,
    users: Source | None = None,
    scale: tuple[float, float] | str | None = None,
    columns: Mapping[str, str] | None = None,
    earlier_scale: str | None = None,
    known_movies: Collection[str] = (),
) -> Dataset:
    """Read and validate ratings or likes, with optional tables of movies and users.

    `scale` is the lowest and highest rating, as (1, 10) or "1:10". `columns` maps names such as "user",
    "item", "rating" and "timestamp" to the headers in use; an empty header says that there is no such column.
    `earlier_scale` is that of the ratings which these will join, if there are any, and `known_movies` are
    the ids that have titles there. A folder or zip of RecBole's or Kaggle's brings its own movies and users.
    """
    source, movies, users = data_set_files(source, movies, users)
    bounds = None if scale is None else _bounds(scale)
    chosen = chosen_headers(columns or {})
    details = {name for name, header in chosen.items() if header} - _RATING_COLUMNS
    _refuse_unusable_headers(details, movies is not None, users is not None)
    wanted = with_headers(_RATINGS, chosen, required=_RATING_COLUMNS | (details if movies is None else set()))
    notes: list[str] = []
    seen = _Seen(bounds)
    # A table of movies takes the place of the details that come with each rating.
    parts = (
        x if movies is None else x.without(_FILM_DETAILS) for x in table_parts(source, wanted, "ratings")
    )
    ratings = rating_table(parts, seen.values, notes)
    _refuse_viewing([chosen["rating"]] if "rating" in chosen else seen.unused if seen.likes else ())
    if seen.likes and "rating" not in chosen:
        _refuse_unnamed_ratings(source, wanted, seen.unused, joins_ratings=earlier_scale is not None)
    # Only graphrec's own export has this column, and its ratings are stars.
    if not (bounds or seen.likes or "originalRating" in ratings):
        _refuse_unclear_scale(seen, earlier_scale)
    notes += _convert(ratings, seen)
    if movies is not None:
        films = _films(movies, source, seen.item_header, chosen, details)
    else:
        films = Table.joined(seen.films) if seen.films else no_rows()
        films = replace(films.where(~films.raw("movieId").duplicated()), unused=(), remarks=[])
    people = no_rows() if users is None else _whole(users, with_headers(USERS, chosen, details), "users")
    tables = ratings, movie_table(films), user_table(people), tag_table(no_rows())
    if movies is not None:
        refuse_unrelated(
            ratings["movieId"].cat.categories, pd.Index(tables[1]["movieId"]), films.source, known_movies
        )
    notes += [*films.notes, *people.notes]
    used = "{:g}:{:g}".format(*bounds) if bounds and not _is_stars(*bounds) else STARS
    dataset = assemble("ratings", *tables, notes, known_movies)
    return replace(dataset, scale=None if seen.likes else used, skipped=seen.rows - len(ratings))


def _films(
    movies: Source, ratings: Source, item_header: str, chosen: dict[str, str], details: set[str]
) -> Table:
    """The table of movies, under the kind of id that the ratings use."""
    kind = header_key(item_header)
    is_stand_in = kind in map(header_key, [*STAND_INS, *MOVIES.headers["title"]])
    keyed = {"movieId": item_header, **chosen} if is_stand_in else chosen
    films = _whole(movies, with_headers(MOVIES, keyed, details), "movies")
    return through_links(films, movies, ratings, kind) if is_kaggle_metadata(films) else films


def _whole(source: Source, columns: Columns, role: str) -> Table:
    return Table.joined(table_parts(source, columns, role))


@dataclass
class _Seen:
    """Reads each part's ratings, and keeps what can be judged only once the whole file is read."""

    bounds: tuple[float, float] | None
    likes: bool = False
    rows: int = 0
    lowest: float = math.inf
    highest: float = -math.inf
    not_stars: Table | None = None
    unused: tuple[str, ...] = ()
    item_header: str = ""
    films: list[Table] = field(default_factory=list)

    def values(self, part: Table) -> pd.Series:
        self.likes, self.unused = "rating" not in part, part.unused
        self.item_header = part.headers.get("movieId", "")
        self.rows += len(part)
        if names := [name for name in _FILM_DETAILS if name in part]:
            details = part.cells[names].assign(movieId=part.ids("movieId"))
            is_filled = details["title"] != "" if "title" in part else (details[names] != "").any(axis=1)
            self.films.append(replace(part, cells=details[is_filled].drop_duplicates("movieId")))
        if self.likes:
            return pd.Series(HIGHEST_STARS, part.cells.index)
        values = part.numbers("rating")
        self.lowest, self.highest = min(self.lowest, values.min()), max(self.highest, values.max())
        if self.bounds:
            low, high = self.bounds
            part.refuse((values < low) | (values > high), "rating", f"is outside the scale {low:g}:{high:g}.")
        elif self.not_stars is None and (outside := outside_stars(values) & values.notna()).any():
            self.not_stars = part.where(outside)
        return values


def _refuse_unclear_scale(seen: _Seen, earlier_scale: str | None) -> None:
    """A 5 may be the best rating or a middling one, and a 1 the worst or a like. Neither is guessed."""
    if earlier_scale and not _is_stars(*_bounds(earlier_scale)):
        raise InputError(
            f"The graph's ratings came on the scale {earlier_scale}, so this file must name its own. "
            f"Give --scale {earlier_scale}, or --scale {STARS} if it holds stars."
        )
    if not earlier_scale and seen.lowest == seen.highest == 1:
        raise InputError(
            "Every rating is 1, which may mean a like or one star. For likes, remove that column or give "
            f"--column rating= with no header. For stars, give --scale {STARS}."
        )


def _is_stars(low: float, high: float) -> bool:
    return high == HIGHEST_STARS and low >= LOWEST_STARS


def _convert(ratings: pd.DataFrame, seen: _Seen) -> list[str]:
    """Convert the ratings to stars in place, and say what was done."""
    if "originalRating" in ratings and ratings["originalRating"].isna().all():
        del ratings["originalRating"]
    if seen.likes:
        if seen.bounds:
            raise InputError(
                "A scale was given, but no column of ratings was found. Name it with --column rating=HEADER."
            )
        ratings["implicit"] = True
        return ["There is no rating column, so every row is a like, stored as 5 stars."]
    if seen.bounds:
        low, high = seen.bounds
        if _is_stars(low, high):
            return []
        ratings["originalRating"] = ratings["rating"]
        ratings["rating"] = _rescaled(ratings["rating"], low, high)
        return [f"Converted ratings from {low:g}:{high:g} to stars, and kept the original values."]
    if seen.not_stars is not None:
        seen.not_stars.refuse(
            seen.not_stars.raw("rating") != "",
            "rating",
            f"is not between 0.5 and 5 stars. The ratings run from {seen.lowest:g} to {seen.highest:g}: "
            "give their scale with --scale LO:HI.",
        )
    return []


def _rescaled(values: pd.Series, low: float, high: float) -> pd.Series:
    """In proportion where the scale starts at or near zero (9 of 10 is 4.5), and else spread over 0.5-5."""
    if 0 <= low <= high / 4:
        return (HIGHEST_STARS * values / high).clip(LOWEST_STARS, HIGHEST_STARS)
    return LOWEST_STARS + (HIGHEST_STARS - LOWEST_STARS) * ((values - low) / (high - low))


def _bounds(scale: tuple[float, float] | str) -> tuple[float, float]:
    problem = f"The scale {scale} should be the lowest and the highest rating, as in 1:10."
    try:
        low, high = map(float, scale.split(":") if isinstance(scale, str) else scale)
    except TypeError, ValueError:
        raise InputError(problem) from None
    if not (low < high and math.isfinite(high - low)):
        raise InputError(problem)
    return low, high


def _refuse_viewing(headers: Iterable[str]) -> None:
    """One play is no one-star rating, and a film that was dropped is no like."""
    viewing = {header_key(header) for spellings in VIEWING.values() for header in spellings}
    for header in headers:
        if header_key(header) in viewing:
            raise InputError(
                f'The column "{header}" is about viewing, not stars. `graphrec load events` reads it.'
            )


def _refuse_unnamed_ratings(
    source: Source, wanted: Columns, unused: tuple[str, ...], *, joins_ratings: bool
) -> None:
    """Ratings or dislikes under an unknown header must not all become likes."""
    for header in unused:
        part = next(table_parts(source, with_headers(wanted, {"rating": header}), "ratings"))
        values = part.maybe_numbers("rating").dropna()
        is_numeric = 2 * len(values) > len(part) and values.abs().max() <= 100
        if is_numeric and (values.nunique() > 1 or joins_ratings):
            raise InputError(
                f'{part.source}: the column "{header}" may hold ratings. If so, give '
                f'--column "rating={header}". {_IF_LIKES} If it counts plays, use `graphrec load events` '
                f'with --column "plays={header}".'
            )
        cells = part.raw("rating")
        if (dislikes := cells.str.fullmatch(_DISLIKE, case=False)).any():
            raise part.error(
                dislikes.idxmax(),
                f'"{cells[dislikes].iloc[0]}" under "{header}" may be a dislike. If so, write that column '
                f"as ratings. {_IF_LIKES}",
            )


def _refuse_unusable_headers(names: set[str], has_movies: bool, has_users: bool) -> None:
    for name in sorted(names - RATINGS.headers.keys()):
        table, is_given = ("users", has_users) if name in USERS.headers else ("movies", has_movies)
        if not is_given:
            raise InputError(f"--column {name} is about a table of {table}, so it goes with --{table}.")
