"""The movies as the columns of the matrices."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.frames import rows_of
from graphrec.session import Session
from graphrec.store.database import Row
from graphrec.store.reading.export import export_movies


@dataclass(frozen=True, eq=False)
class Catalogue:
    """`movies` is indexed by id in sorted order, so ties are broken by id, as in Cypher."""

    movies: pd.DataFrame

    @classmethod
    def stored(cls, session: Session) -> Catalogue:
        def read() -> Catalogue:
            return cls(export_movies(session.database).set_index("movieId").sort_index())

        return session.keep("catalogue", session.catalogue_version, read)

    @cached_property
    def ids(self) -> list[str]:
        return self.movies.index.tolist()

    @cached_property
    def key(self) -> int:
        """The same for two catalogues with the same movies and copies, so that one matrix fits both."""
        return hash((tuple(self.ids), self.listed_copies.tobytes()))

    @cached_property
    def position(self) -> dict[str, int]:
        return {movie_id: position for position, movie_id in enumerate(self.ids)}

    def positions(self, movie_ids: Iterable[str]) -> NDArray[np.int32]:
        """-1 stands for a movie that is newer than this catalogue."""
        position = self.position
        return np.array([position.get(movie_id, -1) for movie_id in movie_ids], np.int32)

    @cached_property
    def among(self) -> Callable[[frozenset[str]], NDArray[np.bool_]]:
        """A function that marks some movies. A server is asked for the same few sets again and again."""
        ids = self.movies.index
        return lru_cache(32)(lambda movie_ids: ids.isin(list(movie_ids)))

    @cached_property
    def rows(self) -> list[Row]:
        """Each movie's id, title and year, as lists show them."""
        return rows_of(self.movies[["title", "year"]].reset_index())

    @cached_property
    def names(self) -> list[str]:
        """How reasons name each movie."""
        return self.movies["title"].fillna("movie " + self.movies.index.to_series()).tolist()

    @cached_property
    def standings(self) -> list[str]:
        return self.movies["standing"].tolist()

    @cached_property
    def prior(self) -> NDArray[np.float64]:
        return self.movies["popularity"].fillna(0).to_numpy()

    @cached_property
    def is_listed(self) -> NDArray[np.bool_]:
        return self.movies["popularity"].notna().to_numpy()

    @cached_property
    def listed_copies(self) -> NDArray[np.int32]:
        """For each movie, the position of the copy that lists show, which is nearly always its own."""
        copies = self.positions(self.movies["sameAs"].fillna("").tolist())
        return np.where(copies >= 0, copies, np.arange(len(copies))).astype(np.int32)

    @property
    def nodes(self) -> tuple[str, pd.Index]:
        """As `export_edges` takes one end of its edges."""
        return "Movie", self.movies.index
