"""What movies are about and who made them, as one sparse matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.vectors import keep_entries

KINDS = ("director", "writer", "actor", "tag", "plot", "company", "genre", "era")
LEADING_ACTORS = 10
_ERA_YEARS, _ERA_STEP = 20, 5


@dataclass(frozen=True)
class Traits:
    """`marks` is movies x traits, with 1 where a movie has the trait. `movie_ids` is sorted.

    Each trait has a position in KINDS and a name. People are told apart by name, because two catalogues
    give one person different ids, and some graphs give none.
    """

    movie_ids: pd.Index
    marks: csr_array
    kinds: NDArray[np.int8]
    names: list[str]

    @classmethod
    def from_tables(
        cls, movies: pd.DataFrame, credits: pd.DataFrame | None = None, tags: pd.DataFrame | None = None
    ) -> Self:
        """From the tables of a loader's `Catalogue` or `Dataset`, or of an export from the graph.

        movies: movieId, and any of genres, companies, plot and year. credits: movieId, name, job and
        order. tags: movieId, and tag or keyword.
        """
        movies = movies.set_index("movieId").sort_index()
        named = _own_traits(movies)
        if credits is not None:
            leading = (credits["job"] != "actor") | (credits["order"].fillna(0) < LEADING_ACTORS)
            for job, rows in credits[leading].groupby("job"):
                named[job] = rows.set_index("movieId")["name"]
        if tags is not None:
            words = tags.set_index("movieId")["tag" if "tag" in tags else "keyword"]
            named["tag"] = words.astype("str").str.lower()
        places, kinds, names = [np.zeros((2, 0), np.int32)], [], list[str]()
        for kind in filter(named.__contains__, KINDS):
            values = named[kind].dropna().astype("str").str.strip()
            rows = movies.index.get_indexer(values.index)
            known = (rows >= 0) & (values != "").to_numpy()
            columns, distinct = pd.factorize(values[known], sort=True)
            places.append(np.array([rows[known], columns + len(names)], np.int32))
            kinds += [KINDS.index(kind)] * len(distinct)
            names += distinct.tolist()
        rows, columns = np.hstack(places)
        marks = csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(len(movies), len(names)))
        return cls(movies.index, marks.astype(np.float32), np.array(kinds, np.int8), names)

    def for_movies(self, movie_ids: pd.Index) -> Self:
        """A row for each of these movies, in their order. One that is not known here has no traits."""
        rows = self.movie_ids.get_indexer(movie_ids)
        known = np.flatnonzero(rows >= 0)
        entries = np.ones(len(known), np.float32), (known, rows[known])
        choice = csr_array(entries, shape=(len(movie_ids), len(self.movie_ids)))
        return replace(self, movie_ids=movie_ids, marks=choice @ self.marks)

    def of(self, kinds: Sequence[str]) -> csr_array:
        """`marks` with only the traits of some kinds."""
        chosen = np.isin(self.kinds, [KINDS.index(kind) for kind in kinds])
        return keep_entries(self.marks, chosen[self.marks.indices])

    @cached_property
    def rarity(self) -> NDArray[np.float32]:
        """Each trait's inverse document frequency."""
        holders = np.bincount(self.marks.indices, minlength=len(self.names))
        return np.log1p(len(self.movie_ids) / np.maximum(holders, 1)).astype(np.float32)

    def has(self, kind: str) -> bool:
        return KINDS.index(kind) in self.kinds


def _own_traits(movies: pd.DataFrame) -> dict[str, pd.Series]:
    lists = {"genre": "genres", "company": "companies"}
    named = {kind: movies[column].explode() for kind, column in lists.items() if column in movies}
    if "plot" in movies and movies["plot"].notna().any():
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        words = movies["plot"].dropna().astype(object).str.lower().str.findall(r"[^\W\d_]{3,}").explode()
        named["plot"] = words[~words.isin(ENGLISH_STOP_WORDS)]
    if "year" in movies:
        # Overlapping spans, so that the nearer two years are, the more spans they share.
        years = movies["year"].dropna().astype("int64")
        shifts = range(0, _ERA_YEARS, _ERA_STEP)
        named["era"] = pd.concat(years - (years + shift) % _ERA_YEARS for shift in shifts)
    return named
