"""Joins ratings, movies, users and tags into a Dataset that keeps its promises."""

from collections.abc import Callable, Collection, Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from graphrec_loader.dataset import RATING_KINDS, Dataset
from graphrec_loader.errors import InputError
from graphrec_loader.tables.table import Table
from graphrec_loader.tables.times import optional_times
from graphrec_loader.wording import count

LOWEST_STARS, HIGHEST_STARS = 0.5, 5.0


def outside_stars(values: pd.Series) -> pd.Series:
    return ~values.between(LOWEST_STARS, HIGHEST_STARS)


def rating_table(
    parts: Iterable[Table], values: Callable[[Table], pd.Series], notes: list[str]
) -> pd.DataFrame:
    """One rating for each user and movie. `values` reads a part's ratings; rows with NaN are skipped."""
    columns: dict[str, list[pa.Array]] = {"userId": [], "movieId": [], "rating": [], "timestamp": []}
    unrated = absurd = 0
    unread: list[str] = []
    source = ""
    for part in parts:
        source, ratings = part.source, values(part)
        rated = ratings.notna()
        unrated += int((~rated).sum())
        ids = {name: part.ids(name) for name in ("userId", "movieId")}
        for name, column in ids.items():
            encoded = pa.chunked_array(pa.array(column[rated])).combine_chunks().dictionary_encode()
            columns[name].append(encoded)
        columns["rating"].append(pa.array(ratings[rated].to_numpy()))
        if "originalRating" in part:
            originals = part.optional_numbers("originalRating")[rated].to_numpy()
            columns.setdefault("originalRating", []).append(pa.array(originals))
        if "ratingKind" in part:
            kinds = pd.Index(RATING_KINDS).get_indexer(part.text("ratingKind").fillna(RATING_KINDS[0]))
            part.refuse(kinds < 0, "ratingKind", f"is none of {', '.join(RATING_KINDS)}.")
            columns.setdefault("ratingKind", []).append(pa.array(kinds[rated.to_numpy()].astype(np.int8)))
        seconds = optional_times(part, "timestamp")[rated].to_numpy()
        absurd += int((seconds < 0).sum())
        columns["timestamp"].append(pa.array(np.where(seconds > 0, seconds, 0).astype(np.uint32)))
        unread += part.notes
    if not sum(map(len, columns["rating"])):
        raise InputError(f"{source} holds no ratings.")
    notes.extend(dict.fromkeys(unread))
    if unrated:
        notes.append(f"Skipped {count(unrated, 'row')} with no rating.")
    if absurd:
        notes.append(f"Took {count(absurd, 'time')} before 1970 or in the future as unknown.")
    # Column by column, so that the parts and the whole are never all held at once.
    joined = {name: _join(columns.pop(name)) for name in list(columns)}
    if len(older := _superseded(joined["userId"], joined["movieId"], joined["timestamp"])):
        notes.append(f"Dropped {count(len(older), 'duplicate rating')}; the later one of each pair was kept.")
        keep = np.ones(len(joined["rating"]), bool)
        keep[older] = False
        for name in joined:
            joined[name] = joined[name][keep]
    joined["timestamp"] = pd.arrays.IntegerArray(
        joined["timestamp"].astype(np.int64), joined["timestamp"] == 0
    )
    if (kinds := joined.pop("ratingKind", None)) is not None:
        # As in the graph, a flag is true or absent.
        for name, is_set in (("implicit", kinds > 0), ("inferred", kinds > 1)):
            joined[name] = pd.arrays.BooleanArray(is_set, ~is_set)
    return pd.DataFrame(joined, copy=False)


def assemble(
    name: str,
    ratings: pd.DataFrame,
    movies: pd.DataFrame,
    users: pd.DataFrame,
    tags: pd.DataFrame,
    notes: list[str],
    known: Collection[str] = (),
) -> Dataset:
    """Give a row to every user and movie that is only mentioned. `known` movies have a title elsewhere."""
    unlisted = _unlisted(movies, "movieId", ratings, tags)
    if len(untitled := _not_among(unlisted, known)) and len(movies):
        affected = count(int(ratings["movieId"].isin(untitled).sum()), "rating")
        notes.append(
            f"Kept {count(len(untitled), 'unlisted movie')} with {affected} and no title: {_some(untitled)}."
        )
    movies = _with_rows(movies, "movieId", unlisted)
    for column in ("otherTitles", "genres"):
        movies[column] = pd.Series([x if isinstance(x, list) else [] for x in movies[column]], dtype="object")
    users = _with_rows(users, "userId", _unlisted(users, "userId", ratings, tags))
    return Dataset(name, ratings, movies, users, tags, notes)


def refuse_unrelated(rated: pd.Index, listed: pd.Index, source: str, known: Collection[str] = ()) -> None:
    """Where two files number their films differently, the ids that happen to agree join the wrong films."""
    missing = _not_among(_not_among(rated, listed), known)
    if 2 * len(missing) > len(rated):
        raise InputError(
            f"{source} lacks {len(missing):,} of the {count(len(rated), 'rated movie id')}, so the two may "
            f"use different ids. It has {_some(listed) or 'none'}, and the ratings have {_some(missing)}. "
            "Nothing was loaded. If it is only incomplete, load the ratings without it, "
            "and then it with `graphrec load movies`."
        )


def _some(ids: pd.Index) -> str:
    return ", ".join(ids[:5]) + (", …" if len(ids) > 5 else "")


def _join(pieces: list[pa.Array]) -> np.ndarray | pd.Categorical:
    whole = pa.chunked_array(pieces)
    pieces.clear()
    if pa.types.is_dictionary(whole.type):
        return whole.to_pandas().array
    joined = np.concatenate([piece.to_numpy() for piece in whole.chunks])
    del whole
    pa.default_memory_pool().release_unused()
    return joined


def _superseded(users: pd.Categorical, movies: pd.Categorical, seconds: np.ndarray) -> np.ndarray:
    """Rows whose pair comes again with a later time or, at the same time, further down."""

    def pairs() -> np.ndarray:
        keys = users.codes.astype(np.int64)
        keys *= len(movies.categories)
        keys += movies.codes
        return keys

    keys = pairs()
    keys.sort()
    repeated = keys[1:][keys[1:] == keys[:-1]]
    if not len(repeated):
        return repeated
    keys = pairs()
    rows = np.flatnonzero(pd.Series(keys, copy=False).isin(repeated))
    rows = rows[np.lexsort((seconds[rows], keys[rows]))]
    return rows[:-1][keys[rows[:-1]] == keys[rows[1:]]]


def _unlisted(listed: pd.DataFrame, key: str, ratings: pd.DataFrame, tags: pd.DataFrame) -> pd.Index:
    mentioned = ratings[key].cat.categories.append(pd.Index(tags[key].unique())).unique()
    return _not_among(mentioned, listed[key])


def _not_among(ids: pd.Index, distinct: Collection[str]) -> pd.Index:
    """Much faster than `isin`, which turns each text into a Python object."""
    return ids[pd.Index(distinct).get_indexer(ids) < 0]


def _with_rows(listed: pd.DataFrame, key: str, ids: pd.Index) -> pd.DataFrame:
    indexed = listed.set_index(key)
    return indexed.reindex(indexed.index.append(ids).astype("str").rename(key)).reset_index()
