"""Association rules with titles, for everyone or for some users."""

import pandas as pd
from numpy.typing import NDArray

from graphrec.algorithms.groups.community import movie_titles
from graphrec.algorithms.groups.rules import FEWEST_PEOPLE, association_rules, usual_support
from graphrec.algorithms.popularity import listed_copies, on_listed_copies
from graphrec.algorithms.ratings import Ratings


class Likes:
    """Who liked what. A film that is listed twice counts as one."""

    def __init__(self, ratings: Ratings) -> None:
        self._copies, self._positions = listed_copies(ratings), ratings.movies.index
        self._likes = on_listed_copies(ratings.likes, self._copies)
        self._titles, self._ids = movie_titles(ratings), ratings.movies.index.tolist()

    def shares(self, users: NDArray, movie_ids: list[str]) -> NDArray:
        """The share of some users who liked each of some movies."""
        movies = self._copies[self._positions.get_indexer(movie_ids)]
        return self._likes[users][:, movies].sum(axis=0) / max(len(users), 1)

    def rules(
        self, users: NDArray | None, support: float | None, confidence: float, max_length: int, n: int | None
    ) -> pd.DataFrame:
        """The best `n` rules, each with the number of `people` who liked all its movies.

        `attrs` has the number `found`, the `users` and the `support` used.
        """
        likes = self._likes if users is None else self._likes[users]
        fewest, support = (FEWEST_PEOPLE, usual_support(likes)) if support is None else (1, support)
        found = association_rules(likes, support, confidence, max_length)
        found["people"] = (found["support"] * likes.shape[0]).astype(float).round().astype(int)
        found = found[found["people"] >= fewest]
        given, implied = found["antecedent"][:n], found["consequent"][:n]
        rules = found[:n].assign(
            antecedent=[" + ".join(self._titles[movie] for movie in movies) for movies in given],
            consequent=[self._titles[movie] for movie in implied],
            antecedentIds=[[self._ids[movie] for movie in movies] for movies in given],
            consequentId=[self._ids[movie] for movie in implied],
        )
        rules.attrs = {"found": len(found), "users": likes.shape[0], "support": support}
        return rules
