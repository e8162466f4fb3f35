"""Narrowing a list. Every filter comes down to the movies that are allowed, in Cypher and in the matrices."""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypedDict

import numpy as np
from numpy.typing import NDArray

from graphrec.checks import Id, as_texts, checked_whole
from graphrec.data.titles import find_movie
from graphrec.errors import InputError, NotFoundError
from graphrec.recommend.catalogue import Catalogue
from graphrec.recommend.credits import stored_spellings
from graphrec.recommend.fame import too_well_known
from graphrec.session import Session
from graphrec.store.database import Row
from graphrec.store.reading.coverage import known_details
from graphrec.store.reading.lookups import genre_names, tag_exists
from graphrec_loader.titles.parsing import plain_words

log = logging.getLogger("graphrec")
LONGEST_RUNTIME = 100_000
_KEPT_FILTERS = 128
_NAMES = ("genres", "without_genres", "tags", "people")
_BOUNDS = ("from_year", "to_year", "min_runtime", "max_runtime")


class Filters(TypedDict, total=False):
    """A movie must have any of `genres`, none of `without_genres`, any of `tags`, and any of `people`.

    `people` are names of directors, writers or actors, and runtimes are in minutes.
    `only` and `exclude` hold titles or ids. `obscurity` runs from -1 (popular) to 1 (obscure).
    """

    genres: str | Iterable[str] | None
    without_genres: str | Iterable[str] | None
    tags: str | Iterable[str] | None
    people: str | Iterable[str] | None
    from_year: int | None
    to_year: int | None
    min_runtime: int | None
    max_runtime: int | None
    only: Id | Iterable[Id] | None
    exclude: Id | Iterable[Id] | None
    obscurity: float


@dataclass(frozen=True)
class Limits:
    """What the filters leave, as ids of the copies that lists show."""

    only: frozenset[str] | None = None
    without: Collection[str] = ()
    obscurity: float = 0.0
    with_seen: bool = False
    asked_as: Mapping[str, Row] = field(default_factory=dict)
    """For a film that is listed twice and was allowed only under its other id: that id, with its title."""

    @classmethod
    def of(cls, session: Session, filters: Filters, within: Iterable[str] | None = None) -> Self:
        """`within` holds further ids that a movie must be among, such as a watchlist."""
        if unknown := filters.keys() - Filters.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        obscurity = filters.get("obscurity", 0.0)
        if not -1 <= obscurity <= 1:
            raise InputError(f"Obscurity runs from -1 (popular) to 1 (obscure), not {obscurity}.")
        only, asked_as = _matching(session, filters), dict[str, str]()
        named = filters.get("only")
        for movie_ids in (None if named is None else _ids_of(session, named), within):
            if movie_ids is not None:
                listed = listed_ids(session, movie_ids)
                only = frozenset(listed.values()) if only is None else only.intersection(listed.values())
                asked_as |= {shown: asked for asked, shown in listed.items() if shown not in listed}
        without = too_well_known(session, obscurity)
        if excluded := as_texts(filters.get("exclude")):
            without += listed_ids(session, _ids_of(session, excluded)).values()
        copies = {
            shown: {"movieId": asked, "title": session.movies()["title"][asked]}
            for shown, asked in asked_as.items()
        }
        return cls(only, without, float(obscurity), asked_as=copies)

    def options(self) -> dict[str, Any]:
        """As the Cypher files take them."""
        return {
            "only": None if self.only is None else list(self.only),
            "except": list(self.without),
            "obscurity": self.obscurity,
            "withSeen": self.with_seen,
        }

    def allowed(self, catalogue: Catalogue) -> NDArray[np.bool_]:
        """As the matrices take them."""
        allowed = (
            catalogue.is_listed if self.only is None else catalogue.is_listed & catalogue.among(self.only)
        )
        return allowed & ~catalogue.among(frozenset(self.without)) if self.without else allowed

    def as_asked(self, row: Row) -> Row:
        """A row under the id by which its film was allowed."""
        return row | self.asked_as[row["movieId"]] if row["movieId"] in self.asked_as else row


def listed_ids(session: Session, movie_ids: Iterable[str]) -> dict[str, str]:
    """For each of these ids, the id that lists show. A movie that is newer than the session is left out."""
    shown = _shown_ids(session)
    return {movie_id: shown[movie_id] for movie_id in movie_ids if movie_id in shown}


def _ids_of(session: Session, movies: Id | Iterable[Id] | None) -> list[str]:
    """The ids of movies that were named by id or by title. Here an id wins over a title."""
    shown, texts = _shown_ids(session), as_texts(movies)
    ids = (text if text in shown else text.removeprefix("id:") for text in texts)
    return [id if id in shown else find_movie(session, text) for id, text in zip(ids, texts, strict=True)]


def _shown_ids(session: Session) -> dict[str, str]:
    def read() -> dict[str, str]:
        table = session.movies()
        return table["sameAs"].fillna(table["movieId"]).to_dict()

    return session.keep("listed ids", session.catalogue_version, read)


def _matching(session: Session, filters: Mapping[str, Any]) -> frozenset[str] | None:
    """The movies that pass the filters on their own details, or None if there are no such filters."""
    asked = {name: bound for name in _BOUNDS if (bound := filters.get(name)) is not None}
    for name in _NAMES:
        if (given := filters.get(name)) is not None and (texts := as_texts(given)):
            asked[name] = tuple(texts)
    if not asked:
        return None
    if not session.service:
        return _run_filter(session, asked)
    kept: dict[frozenset, frozenset[str]] = session.keep("filters", session.catalogue_version, dict)
    if (movie_ids := kept.get(key := frozenset(asked.items()))) is None:
        if len(kept) >= _KEPT_FILTERS:
            kept.clear()
        movie_ids = kept[key] = _run_filter(session, asked)
    return movie_ids


def _run_filter(session: Session, asked: Mapping[str, Any]) -> frozenset[str]:
    first, last, shortest, longest = map(asked.get, _BOUNDS)
    genres, without_genres, tags, people = (asked.get(name, ()) for name in _NAMES)
    for what, low, high in (("years", first, last), ("runtimes", shortest, longest)):
        if low is not None and high is not None and low > high:
            raise InputError(f"The {what} {low} to {high} are the wrong way round.")
    for minutes in {shortest, longest} - {None}:
        if not 0 <= checked_whole("A runtime", minutes) <= LONGEST_RUNTIME:
            raise InputError(f"A runtime is from 0 to {LONGEST_RUNTIME:,} minutes, not {minutes}.")
        if not known_details(session.database)["runtimes"]:
            raise NotFoundError("This graph has no runtimes. `graphrec load imdb` or `load tmdb` adds them.")
    for tag in tags:
        if not tag_exists(session.database, tag):
            raise NotFoundError(f'No movie in this graph has the tag "{tag}".')
    conditions = {
        "genres": _own_genres(session, genres),
        "withoutGenres": _own_genres(session, without_genres),
        "tags": list(tags) or None,
        "people": [spelling for name in people for spelling in stored_spellings(session, name)] or None,
        "fromYear": first,
        "toYear": last,
        "minRuntime": shortest,
        "maxRuntime": longest,
    }
    movie_ids = session.run("filter_movies", filters=conditions)[0]["movieIds"]
    if not movie_ids and (first, last) != (None, None):
        years = session.movies()["year"].dropna()
        known = f"are from {years.min()} to {years.max()}" if len(years) else "have no years"
        log.info("No movie passes the filters. This graph's movies %s.", known)
    elif not movie_ids:
        log.info("No movie passes the filters.")
    return frozenset(movie_ids)


def _own_genres(session: Session, texts: Collection[str]) -> list[str] | None:
    """The graph's own names for these genres. One text may hold several, with commas."""
    if not texts:
        return None
    known = genre_names(session.database)
    found = []
    for text in texts:
        for name in [text] if _spelt_like(text, known) else text.split(","):
            if not (genres := _spelt_like(name, known)):
                raise NotFoundError(
                    f'There is no genre "{name.strip()}". This graph has: {", ".join(known) or "none"}.'
                )
            found += genres
    return found


def _spelt_like(text: str, names: list[str]) -> list[str]:
    """The names that differ from a text only in case or else in punctuation, as "Sci-Fi" from "scifi"."""

    def letters(name: str) -> str:
        return plain_words(name).replace(" ", "")

    same = [name for name in names if name.lower() == text.lower()]
    return same or [name for name in names if letters(name) == letters(text)]
