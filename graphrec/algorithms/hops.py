"""A recommendation method, as matrices."""

from dataclasses import dataclass

from numpy.typing import NDArray
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Hops:
    """score = first @ second + prior_weight * prior, where prior is a movie's likes over the most likes.

    `first` is people x stepping stones (movies, users, communities or profiles), and `second` is
    stepping stones x movies. The graph stores the same two hops as edges, and Cypher makes the same sum.
    `prior_weight` is one number, or one for each person.
    """

    first: csr_array
    second: csr_array
    prior_weight: float | NDArray
