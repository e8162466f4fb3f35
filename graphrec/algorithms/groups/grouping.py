"""The result of every way of grouping users."""

from dataclasses import dataclass

from numpy.typing import NDArray
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Grouping:
    """Named, possibly overlapping sets of users.

    `members` is users x communities, 1 for an exact member, with the largest community first. Its rows
    are those of the `Ratings` that it came from. `features` holds the vector of each user that the
    grouping was made from, where there is one.
    """

    name: str
    members: csr_array
    features: NDArray | csr_array | None = None
