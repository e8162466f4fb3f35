"""The space behind the stored similarity edges, kept so that a new history can be placed in it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.network.similarity import Space, nearest
from graphrec.algorithms.vectors import Vectors, keep_entries, ranks_in_row, row_of_entry
from graphrec.session import Session
from graphrec.store.builds import read_arrays


@dataclass(frozen=True)
class Tastes:
    space: Space
    movie_ids: pd.Index
    user_ids: pd.Index
    vectors: Vectors
    neighbours: int

    @classmethod
    def stored(cls, session: Session) -> Self:
        part = session.state.parts["similarity"]
        return session.keep_from(
            part, "tastes", lambda: cls._from_arrays(read_arrays(session.database, part))
        )

    def embed(self, stars: csr_array, movie_ids: pd.Index) -> Vectors:
        """Vectors for histories whose columns are `movie_ids`. Newer movies count for nothing."""
        positions = self.movie_ids.get_indexer(movie_ids)
        weights = self.space.weights[positions] * (positions >= 0)
        return Space(weights, self.space.basis[positions]).embed(stars)

    def alike(self, stars: csr_array, movie_ids: pd.Index, owners: list[str | None]) -> csr_array:
        """Histories x `user_ids`: the nearest users to each history, other than its owner."""
        found = nearest(self.vectors, count=self.neighbours + 1, queries=self.embed(stars, movie_ids))
        selves = self.user_ids.get_indexer(pd.Index(owners, dtype=object))
        others = keep_entries(found, found.indices != selves[row_of_entry(found)])
        return keep_entries(others, ranks_in_row(others) < self.neighbours)

    def to_arrays(self) -> dict[str, Any]:
        vectors = self.vectors
        if isinstance(vectors, np.ndarray):
            parts = {"vectors": vectors}
        else:
            parts = {"data": vectors.data, "indices": vectors.indices, "indptr": vectors.indptr}
        ids = {"movie_ids": self.movie_ids.to_numpy(str), "user_ids": self.user_ids.to_numpy(str)}
        return (
            {"weights": self.space.weights, "basis": self.space.basis, "neighbours": self.neighbours}
            | ids
            | parts
        )

    @classmethod
    def _from_arrays(cls, arrays: dict[str, Any]) -> Self:
        movie_ids, user_ids = (pd.Index(arrays[name], dtype=object) for name in ("movie_ids", "user_ids"))
        vectors = arrays.get("vectors")
        if vectors is None:
            parts = (arrays["data"], arrays["indices"], arrays["indptr"])
            vectors = csr_array(parts, shape=(len(user_ids), len(movie_ids)))
        return cls(
            Space(arrays["weights"], arrays["basis"]), movie_ids, user_ids, vectors, int(arrays["neighbours"])
        )
