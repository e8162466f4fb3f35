"""The space behind the stored similarity edges, kept so that a new history can be placed in it."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.network.cohorts import Cohorts
from graphrec.algorithms.network.similarity import Space, nearest
from graphrec.algorithms.ratings import Ratings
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

    def place(self, ratings: Ratings) -> Vectors:
        """A vector for each of these users. Movies that are newer than the space count for nothing."""
        positions = self.movie_ids.get_indexer(ratings.movies.index)
        weights = self.space.weights[positions] * (positions >= 0)
        return replace(self.space, weights=weights, basis=self.space.basis[positions]).place(ratings)

    def alike(self, vectors: Vectors, owners: list[str | None]) -> csr_array:
        """Vectors x `user_ids`: the nearest users to each, other than its owner."""
        found = nearest(self.vectors, count=self.neighbours + 1, queries=vectors)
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
            | (asdict(self.space.cohorts) if self.space.cohorts else {})
        )

    @classmethod
    def _from_arrays(cls, arrays: dict[str, Any]) -> Self:
        movie_ids, user_ids = (pd.Index(arrays[name], dtype=object) for name in ("movie_ids", "user_ids"))
        vectors = arrays.get("vectors")
        if vectors is None:
            parts = (arrays["data"], arrays["indices"], arrays["indptr"])
            vectors = csr_array(parts, shape=(len(user_ids), len(movie_ids)))
        cohorts = Cohorts(*(arrays[field.name] for field in fields(Cohorts))) if "ends" in arrays else None
        space = Space(arrays["weights"], arrays["basis"], cohorts)
        return cls(space, movie_ids, user_ids, vectors, int(arrays["neighbours"]))
