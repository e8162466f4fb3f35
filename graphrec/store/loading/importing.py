"""A data set, and the edges that were computed from it, for Neo4j's offline importer."""

import uuid
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from graphrec.store.builds import Draft
from graphrec.store.database import batches
from graphrec.store.import_files import ImportFiles, importable
from graphrec.store.loading.ratings import RATING_PROPERTIES
from graphrec.store.state import FORMAT_VERSION
from graphrec_loader.dataset import Dataset

_ROWS_AT_ONCE = 1_000_000


def fits_importer(dataset: Dataset) -> bool:
    keys = {"users": dataset.users["userId"], "movies": dataset.movies["movieId"], "name": [dataset.name]}
    return len(importable(keys)) == len(keys)


class GraphImport:
    """The imported graph says that its load is incomplete, until the server has been given the rest."""

    def __init__(self, files: ImportFiles) -> None:
        self._files = files
        self._node_count = 0
        self._movies = pd.Series()

    def add_dataset(self, dataset: Dataset) -> Dataset:
        """Returns what is left to load: the tags, and any table that the importer cannot take whole."""
        users, took_users = self._add_nodes("User", dataset.users, "userId")
        self._movies, took_movies = self._add_nodes("Movie", dataset.movies.drop(columns="genres"), "movieId")
        took_movies &= self._add_genres(dataset.movies)
        for batch in batches(len(dataset.ratings), _ROWS_AT_ONCE):
            ratings = dataset.ratings[batch]
            self._files.add_edges(
                "RATED",
                _numbers(ratings["userId"], users),
                _numbers(ratings["movieId"], self._movies),
                importable({name: ratings[name] for name in RATING_PROPERTIES if name in ratings}),
            )
        return replace(
            dataset,
            ratings=dataset.ratings[:0].copy(),
            users=dataset.users[:0] if took_users else dataset.users,
            movies=dataset.movies[:0] if took_movies else dataset.movies,
        )

    def add_draft(self, draft: Draft, build: int) -> bool:
        """Add a draft's edges as a build that is not in service yet. Returns whether they could be."""
        entries, numbers = draft.edges.tocoo(), self._movies[draft.movie_ids].to_numpy()
        columns = {"graphrecBuild": np.full(entries.nnz, build), draft.value: entries.data} | draft.more
        if len(properties := importable(columns)) < len(columns):
            return False
        self._files.add_edges(draft.kind, numbers[entries.row], numbers[entries.col], properties)
        self._add_node("GraphrecBuild", number=build, holds=[draft.kind])
        return True

    def add_metadata(self, source: str, last_build: int) -> None:
        identity = str(uuid.uuid4())
        self._add_node(
            "Graphrec",
            name="graphrec",
            format=FORMAT_VERSION,
            adopted=False,
            identity=identity,
            origin=identity,
            sources=[source],
            loading=source,
            ratingsRevision=0,
            catalogueRevision=0,
            lastBuild=last_build,
        )
        self._add_node("GraphrecLock", name="job")

    def _add_genres(self, movies: pd.DataFrame) -> bool:
        pairs = movies[["movieId", "genres"]].explode("genres").dropna().drop_duplicates()
        if not importable({"name": pairs["genres"]}):
            return False
        genres, _ = self._add_nodes("Genre", pd.DataFrame({"name": pairs["genres"].unique()}), "name")
        ends = self._movies[pairs["movieId"]].to_numpy(), genres[pairs["genres"]].to_numpy()
        self._files.add_edges("IN_GENRE", *ends, {})
        return True

    def _add_nodes(self, label: str, table: pd.DataFrame, key: str) -> tuple[pd.Series, bool]:
        """Returns each node's number by its key, and whether all the columns were taken."""
        # As in an ordinary load, an empty list is stored as no property.
        lists = {
            name: table[name].map(lambda cell: cell or None) for name in ["otherTitles"] if name in table
        }
        properties = importable(dict(table.assign(**lists).items()))
        numbers = self._next_numbers(len(table))
        self._files.add_nodes([label], numbers, properties)
        return pd.Series(numbers, table[key]), len(properties) == len(table.columns)

    def _add_node(self, label: str, **properties: str | int | Sequence[str]) -> None:
        columns = importable({name: [value] for name, value in properties.items()})
        self._files.add_nodes([label], self._next_numbers(1), columns)

    def _next_numbers(self, count: int) -> np.ndarray:
        self._node_count += count
        return np.arange(self._node_count - count, self._node_count)


def _numbers(ids: pd.Series, numbers: pd.Series) -> np.ndarray:
    by_category = numbers.to_numpy()[numbers.index.get_indexer(ids.cat.categories)]
    return by_category[ids.cat.codes.to_numpy()]
