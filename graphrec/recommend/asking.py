"""What a list is asked for with: whom it is for, its method, and its filters."""

import logging
from collections.abc import Mapping
from typing import Any

from graphrec.checks import Id, checked_stars, checked_user
from graphrec.data.titles import find_movies
from graphrec.errors import InputError
from graphrec.recommend.filters import Filters
from graphrec.recommend.method import Method
from graphrec.recommend.methods import method_named, method_names
from graphrec.recommend.people import Person
from graphrec.recommend.trends import Moment
from graphrec.session import Session
from graphrec.store.reading.lookups import has_demographics
from graphrec_loader.dataset import GENDERS

log = logging.getLogger("graphrec")
LIKE_STARS, DISLIKE_STARS = 5.0, 1.0
IMPERSONAL_METHODS = ("trending", "popular")


class Choices(Filters, total=False):
    """The filters, and the settings that only some methods take.

    "items": `recent` and `as_of` (a date). "trending": `as_of` and `within`.
    "community": `grouping`. "neighbours": `within` (a grouping), `measure` (cosine,
    pearson, euclidean or angular) and `skip_low_genres`. "content": `facet` (story, cast or production)
    and `metric` (cosine, taxicab, euclidean or sum).
    """

    recent: bool
    as_of: Moment | None
    grouping: str | None
    within: str | None
    measure: str | None
    skip_low_genres: bool
    facet: str | None
    metric: str | None


def method_with_settings(name: str, choices: Mapping[str, Any]) -> tuple[Method, Any]:
    """The method with those choices that are its settings, and the filters that remain."""
    method, settings, filters = method_named(name), {}, {}
    for key, value in choices.items():
        if key in Filters.__annotations__:
            filters[key] = value
        elif key in method.__dataclass_fields__:
            settings[key] = value
        elif value or key not in Choices.__annotations__:
            takers = [other for other in method_names() if key in method_named(other).__dataclass_fields__]
            if not takers:
                raise TypeError(f"unexpected keyword argument {key!r}")
            raise InputError(
                f"--{key.replace('_', '-')} goes with --method {' or '.join(takers)}, not {name}."
            )
    return method(**settings), filters


def person_from(
    session: Session,
    user: Id | None,
    stars: list[tuple[Id, float]],
    age: int | None,
    gender: str | None,
    occupation: str | None,
    *,
    may_be_nobody: bool = False,
) -> Person:
    """Whom a list is for. `stars` pairs titles with stars."""
    by_movie: dict[str, float] = {}
    for movie_id, (title, value) in zip(
        find_movies(session, (title for title, _ in stars)), stars, strict=True
    ):
        if by_movie.setdefault(movie_id, checked_stars(value)) != value:
            raise InputError(f'"{title}" is given twice, with different stars.')
    user_id = None if user is None else checked_user(user)
    person = Person(user_id, by_movie, age, gender and GENDERS.get(gender.lower(), gender), occupation)
    if not person.is_described:
        if user_id is None and not by_movie and not may_be_nobody:
            raise InputError(
                "Say who the list is for: --user, --like, or --age, --gender and --occupation. "
                "Or say what it is --about, or use --method trending."
            )
        return person
    if user_id is not None or by_movie:
        raise InputError(
            "Age, gender and occupation are for a newcomer. Leave them out with --user or --like."
        )
    if age is not None and not 0 <= age <= 120:
        raise InputError(f"An age is from 0 to 120, not {age}.")
    if not session.service and session.state.claimed and not has_demographics(session.database):
        log.info("No user in this graph has an age, gender or occupation, so these are the popular movies.")
    return person
