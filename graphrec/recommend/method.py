"""What every recommendation method is asked, and what it provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from graphrec.recommend.people import People, Person
from graphrec.session import Session
from graphrec.store.database import Row

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings

TRENDING = "trending"
"""The `because`, and the kind of reason, of a movie that is listed for its trend."""


@dataclass(frozen=True)
class Paths:
    """A method's matrices for some people, with what it takes to give a path as a reason.

    A path is one entry of `hops.first` followed by one of `hops.second`. It leads through a movie, a user
    or a community, for which `ids` and `names` have an item at each row of `hops.second`.
    """

    hops: Hops
    ids: Sequence[str] = ()
    names: Sequence[str] = ()
    first_is_reason: NDArray | None = None
    """Beside `hops.first.data`: whether a reason may rest on that hop. By default, any may."""
    second_is_reason: NDArray | None = None
    """The same, beside `hops.second.data`."""
    facts: Callable[[NDArray, NDArray], dict[str, list[Any]]] | None = None
    """Further fields of some paths, by name, given the positions of their first and second hops."""
    is_trending: NDArray | None = None
    """For each movie: whether its reason is the trend, should the prior give most of its score."""


@dataclass(frozen=True)
class Method(ABC):
    """A way from a person to movies in two hops. A subclass's fields are the settings that it takes.

    It has two forms, which the contract tests hold equal: a Cypher file, and `paths`.
    """

    query: ClassVar[str]
    """The name of its file in `cypher/`."""
    through: ClassVar[str] = "movie"
    """What its paths lead through, which is the `kind` of its reasons."""
    named_paths: ClassVar[int] = 3
    """How many paths the sentence of a reason names."""

    def for_person(self, person: Person) -> Method:
        """The method that answers for this person, if another does it better."""
        return self

    @abstractmethod
    def parts(self, session: Session) -> list[str]:
        """The names of the derived parts that it reads."""

    def parameters(self, session: Session, person: Person, options: dict[str, Any]) -> dict[str, Any] | None:
        """Its Cypher file's parameters, given the `options` that every file takes.

        None means that the stored edges cannot answer with these settings, so that `paths` must.
        """
        return {"userId": person.user_id, "options": options}

    def path_from(self, found: Row) -> Row:
        """An item of its Cypher file's `paths`, with the fields that the matrices give."""
        return found

    def people_for(self, people: People) -> People:
        """The people as this method sees them."""
        return people

    @abstractmethod
    def paths(self, session: Session, people: People) -> Paths:
        """The same stored edges as matrices, with a row for each of these people."""

    @abstractmethod
    def trained(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        """The matrices that a build would give on these ratings, for `evaluate`. Nothing is stored."""

    def trained_for_next(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        """`trained`, for a replay: it is asked what people like just after the last of these ratings."""
        return self.trained(ratings, traits)

    def sentence(self, paths: list[Row]) -> str:
        """A row's `because`, from its strongest paths."""
        return "you liked " + ", ".join([path["name"] for path in paths])
