"""Checks on arguments, made before anything is read or written."""

import os
from collections.abc import Collection, Iterable
from numbers import Integral

from graphrec.errors import InputError, LimitError

MAX_LIST = 100_000
MAX_NAME = 200
MAX_KEY_LENGTH = 1000
"""Ids, genres and tags are indexed, and Neo4j cannot index more than about 8 kB."""
Id = str | int
FilePath = str | os.PathLike[str]


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f'"{value}" is not a choice for {name}. Choose from: {", ".join(choices)}.')


def check_likeness(facet: str | None, metric: str | None) -> None:
    if facet is not None or metric is not None:
        from graphrec.algorithms.content.likeness import Likeness

        Likeness(facet, metric)


def checked_whole(name: str, number: object) -> int:
    """A plain int, also from one of numpy's."""
    if not isinstance(number, Integral):
        raise InputError(f"{name} is a whole number, not {number!r}.")
    return int(number)


def check_grouping_name(name: str | None) -> None:
    if name is not None and (not name.strip() or len(name) > MAX_NAME):
        raise InputError(f"A grouping's name has 1 to {MAX_NAME} characters.")


def check_count(n: int) -> None:
    if checked_whole("n", n) < 1:
        raise InputError(f"A list needs 1 or more places, not {n}.")
    if n > MAX_LIST:
        raise LimitError(f"A list of {n:,} is longer than the limit of {MAX_LIST:,}.")


def checked_stars(stars: float) -> float:
    if not 0.5 <= stars <= 5:
        raise InputError(f"A rating is from 0.5 to 5 stars, not {stars:g}.")
    return float(stars)


def checked_user(user: Id) -> str:
    """Spaces around an id do not count, as in every file that is read."""
    user_id = str(user).strip()
    if not user_id or len(user_id) > MAX_KEY_LENGTH:
        raise InputError(f"A user's id has 1 to {MAX_KEY_LENGTH:,} characters.")
    return user_id


def as_texts(values: Id | Iterable[Id] | None) -> list[str]:
    """No value, one or several, so that a lone title is not taken for a list of letters."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return [str(value) for value in values]
    return [] if values in (None, "") else [str(values)]
