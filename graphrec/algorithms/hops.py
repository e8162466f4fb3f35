"""A recommendation method, as matrices."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


class Affinities(NamedTuple):
    """A person's score for each of the `leaders` is multiplied by exp(people[person] @ movies[leader])."""

    people: NDArray
    movies: NDArray
    leaders: NDArray


@dataclass(frozen=True)
class Hops:
    """score = first @ second + prior_weight * prior, where prior is a movie's likes over the most likes.

    `first` is people x what their paths lead through (movies, users or communities), and `second` leads
    from there to the movies. The graph stores the same two hops as edges, and Cypher makes the same sum.
    """

    first: csr_array
    second: csr_array
    prior_weight: float | NDArray
    """One number, or one for each person."""
    prior: NDArray | None = None
    """The method's own prior, such as the trend. A movie for which it is NaN is not listed."""
    affinities: Affinities | None = None
    """With these, `first @ second` is multiplied by the prior too, and the whole score by the affinity."""

    def lifts(self, people: slice, movies: NDArray) -> NDArray:
        """For these people's rows of movies, what the sum of the paths to each is multiplied by."""
        if self.affinities is None or self.prior is None:
            return np.ones(movies.shape)
        profiles, of_movies, leaders = self.affinities
        products = np.einsum("pa,pma->pm", profiles[people], of_movies[movies])
        return self.prior[movies] * np.exp(products * np.isin(movies, leaders, kind="table"))
