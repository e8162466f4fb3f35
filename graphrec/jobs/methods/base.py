"""What every recommendation method is asked, and provides."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from graphrec.jobs.reader import Reader
from graphrec.store.database import Row

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray
    from scipy.sparse import csr_array

    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings


@dataclass(frozen=True)
class Person:
    """A stored user, stars by movieId, or both; or else a newcomer's demographics."""

    user_id: str | None = None
    ratings: Mapping[str, float] = field(default_factory=dict)
    age: int | None = None
    gender: str | None = None
    occupation: str | None = None

    @property
    def is_described(self) -> bool:
        return any(trait is not None for trait in (self.age, self.gender, self.occupation))

    def given_ratings(self) -> list[Row] | None:
        """`ratings` as the Cypher files take them, newer than any stored one."""
        now = int(time.time())
        return [
            {"movieId": id, "rating": stars, "timestamp": now} for id, stars in self.ratings.items()
        ] or None


@dataclass(frozen=True)
class Paths:
    """A method for every user at once. A reason is `lead` and the `names` of the best stepping stones.

    `eligible_first` and `eligible_second` mark the hops that may be given as a reason, if not all may.
    `details` gives a reason's ending, from its best stone and the listed movie.
    """

    hops: "Hops"
    lead: str = ""
    names: Sequence[str] = ()
    named: int = 3
    eligible_first: "csr_array | None" = None
    eligible_second: "csr_array | None" = None
    details: "Callable[[NDArray, NDArray], Sequence[str]] | None" = None


def movie_names(movies: "pd.DataFrame") -> list[str]:
    """How reasons name the movies of a table that is indexed by id."""
    return movies["title"].fillna("movie " + movies.index.to_series()).tolist()


@dataclass(frozen=True)
class Method(ABC):
    """A subclass's further fields are the settings that it takes."""

    reader: Reader

    @abstractmethod
    def parts(self, person: Person | None) -> list[str]:
        """The names of the derived parts that it reads for this person, or for everyone."""

    @abstractmethod
    def recommend(self, person: Person, n: int, options: dict[str, Any]) -> list[Row]:
        """Run the method's Cypher file. `options` holds what all of them take: only, except and obscurity."""

    @abstractmethod
    def paths(self, ratings: "Ratings") -> Paths:
        """The same stored edges, as matrices."""
