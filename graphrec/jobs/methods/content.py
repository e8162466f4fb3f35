"""From the movies that someone rated to the movies that resemble those."""

from collections.abc import Collection
from dataclasses import dataclass
from heapq import nlargest
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from graphrec.jobs.content import NEIGHBOURS, is_stored, resemblance_matrix, resemblances
from graphrec.jobs.methods.base import Method, Paths, Person, movie_names
from graphrec.store.content import export_resemblances
from graphrec.store.database import Row

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings

PRIOR_WEIGHT = 0.05
GROUPS = 3


@dataclass(frozen=True)
class Content(Method):
    facet: str | None = None
    metric: str | None = None

    def parts(self, person: Person | None) -> list[str]:
        return ["popularity", "content"]

    def recommend(self, person: Person, n: int, options: dict[str, Any]) -> list[Row]:
        edges: dict[str, list[Row]] | None = None
        if not self._is_stored:
            pairs = resemblances(self.reader, list(self._stars(person)), NEIGHBOURS, self.facet, self.metric)
            edges = {}
            for edge in pairs.to_dict("records"):
                edges.setdefault(edge["source"], []).append(edge)
        options = options | {"ratings": person.given_ratings(), "edges": edges}
        return self.reader.run("recommend_content", userId=person.user_id, n=n, options=options)

    def paths(self, ratings: "Ratings") -> Paths:
        from graphrec.algorithms.hops import Hops

        if self._is_stored:
            pairs = export_resemblances(self.reader.database, self.reader.state.parts["content"])
        else:
            pairs = resemblances(self.reader, None, NEIGHBOURS, self.facet, self.metric)
        ids = ratings.movies.index
        first = ratings.with_values((ratings.stars.data - 2) / 3)
        reasons = pairs.set_index(["source", "target"])["because"]

        def shared(stones: np.ndarray, movies: np.ndarray) -> list[str]:
            return (
                " (" + reasons.reindex(pd.MultiIndex.from_arrays([ids[stones], ids[movies]])) + ")"
            ).tolist()

        hops = Hops(first, resemblance_matrix(pairs, ids), PRIOR_WEIGHT)
        return Paths(hops, "you liked ", movie_names(ratings.movies), 1, ratings.likes, details=shared)

    def similar(
        self, movie_id: str, n: int, only: Collection[str] | None = None, without: Collection[str] = ()
    ) -> list[Row]:
        """One movie's nearest others: from its stored edges where they are enough, or else worked out now."""
        facet, metric = self.facet, self.metric
        if self._is_stored:
            stored = self.reader.run("similar_by_content", movieId=movie_id, n=NEIGHBOURS)
            rows = [row for row in stored if row["movieId"] not in without]
            rows = rows if only is None else [row for row in rows if row["movieId"] in only]
            if len(rows) >= n or 0 < len(stored) < NEIGHBOURS:
                return rows[:n]
            facet, metric = (
                self.reader.state.parts["content"].parameters[key] for key in ("facet", "metric")
            )
        pairs = resemblances(self.reader, [movie_id], n, facet, metric, only=only, without=without)
        movies = (
            self.reader.movies().loc[pairs["target"], ["movieId", "title", "year"]].reset_index(drop=True)
        )
        table = movies.join(pairs[["score", "because"]])
        return table.astype(object).where(table.notna(), None).to_dict("records")

    def grouped(self, person: Person, n: int, options: dict[str, Any]) -> list[Row]:
        """The `n` nearest unseen movies to each of the person's three best-rated, with none listed twice."""
        movies, stars = self.reader.movies(), self._stars(person)
        history = self.reader.run("history", userId=person.user_id)
        seen = movies.reindex([row["movieId"] for row in history if row["kind"] != "wants"])
        without = {*seen.index, *seen["sameAs"].dropna(), *options["except"]}
        only = None if options["only"] is None else set(options["only"])
        best = nlargest(GROUPS, (movie for movie in stars if stars[movie] > 2), key=stars.__getitem__)
        rows: list[Row] = []
        for movie_id, name in zip(best, movie_names(movies.loc[best]), strict=True):
            group = self.similar(movie_id, n, only, without)
            without.update(row["movieId"] for row in group)
            rows += [row | {"because": f"based on {name} ({row['because']})"} for row in group]
        return rows

    @property
    def _is_stored(self) -> bool:
        return is_stored(self.reader, self.facet, self.metric)

    def _stars(self, person: Person) -> dict[str, float]:
        """Stars by movieId: those that were given, then the stored ones, newest first."""
        stored = {} if person.user_id is None else self.reader.history(person.user_id)
        # The first spread sets the order, and the last lets given stars win.
        return {**person.ratings, **stored, **person.ratings}
