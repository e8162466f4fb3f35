"""Lists from anyone's model: a function to call, or a table that it wrote."""

import logging
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.errors import InputError
from graphrec.evaluation.exam import Exam
from graphrec.evaluation.splits import rating_table
from graphrec_loader.tables.files import FilePath, single_file
from graphrec_loader.tables.frames import frame_parts, is_parquet, parquet_parts
from graphrec_loader.tables.layout import Columns, require_layout
from graphrec_loader.tables.rows import text_parts
from graphrec_loader.tables.table import Table

type ListTable = pd.DataFrame | Mapping[Any, Iterable[Any]] | FilePath
type Model = Callable[[pd.DataFrame, list[str], int], ListTable] | ListTable
"""Lists, or a function from the training ratings, the ids of the users to serve and a length, to lists."""

COLUMNS = Columns(
    {
        "userId": ["userId", "user"],
        "movieId": ["movieId", "movie", "itemId", "item"],
        "rank": ["rank"],
        "score": ["score"],
        "period": ["period"],
    },
    required=("userId", "movieId"),
)
ADVICE = "Lists have the columns userId and movieId, best first or with a rank or score."


def lister(model: Model, n: int) -> Callable[[Exam], NDArray]:
    """A function that gives the model's lists for an exam. A table is read and checked at once."""
    if callable(model):
        return lambda exam: _listed(exam, read_lists(model(_training(exam), exam.user_ids.tolist(), n)), n)
    lists = read_lists(model)
    return lambda exam: _listed(exam, _of_period(lists, exam), n)


def read_lists(source: ListTable) -> pd.DataFrame:
    """userId, movieId and, if it is given, period: by rank, or by score descending, or in the order given."""
    if isinstance(source, Mapping):
        pairs = [(user, movie) for user, movies in source.items() for movie in movies]
        source = pd.DataFrame(pairs, columns=["userId", "movieId"])
    if isinstance(source, pd.DataFrame):
        parts = frame_parts(source, COLUMNS, "The lists", ADVICE)
    elif not isinstance(source, str | PathLike):
        raise InputError(
            f"Lists are a frame, a file or a dict by user, not {type(source).__name__}. {ADVICE}"
        )
    elif is_parquet(file := single_file(source)):
        parts = parquet_parts(file, COLUMNS, ADVICE)
    else:
        parts = text_parts(file, require_layout(file, COLUMNS, ADVICE))
    table = Table.joined(parts)
    lists = pd.DataFrame({name: table.ids(name) for name in ("userId", "movieId")})
    lists = lists.assign(
        **{name: table.numbers(name) for name in ("period", "rank", "score") if name in table}
    )
    for note in table.notes:
        logging.getLogger("graphrec").info("%s", note)
    order = [name for name in ("rank", "score") if name in lists]
    return lists.sort_values(order, ascending=[name == "rank" for name in order], kind="stable")


def _training(exam: Exam) -> pd.DataFrame:
    return rating_table(exam.train).astype({"userId": str, "movieId": str})


def _of_period(lists: pd.DataFrame, exam: Exam) -> pd.DataFrame:
    if "period" in lists:
        return lists[lists["period"] == exam.period]
    if exam.period > 1:
        raise InputError("A replay needs new lists after each cut. Add a period column, from 1 to 10.")
    return lists


def _listed(exam: Exam, lists: pd.DataFrame, n: int) -> NDArray:
    """Users x places, -1 padded. Seen, repeated and unknown movies are skipped, and later ones move up."""
    rows, movies = (
        exam.user_ids.get_indexer(lists["userId"]),
        exam.train.movies.index.get_indexer(lists["movieId"]),
    )
    known = (rows >= 0) & (movies >= 0)
    if not known.any():
        raise InputError(
            f"The lists name none of the users to be scored, such as {exam.user_ids[0]!r}, with a movie of "
            f"the catalogue, such as {exam.train.movies.index[0]!r}. Use the split's own ids and periods."
        )
    entries = pd.DataFrame({"row": rows[known], "movie": exam.copies[movies[known]]}).drop_duplicates()
    entries = entries[exam.seen[entries["row"].to_numpy(), entries["movie"].to_numpy()] == 0]
    entries = entries.groupby("row").head(n)
    listed = np.full((len(exam.users), min(n, len(exam.allowed))), -1, np.int32)
    listed[entries["row"], entries.groupby("row").cumcount()] = entries["movie"]
    return listed
