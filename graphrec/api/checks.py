"""Checks on arguments, made before anything is read or written."""

from collections.abc import Collection, Iterable

from graphrec.errors import InputError, LimitError
from graphrec.jobs.load import MAX_KEY_LENGTH

MAX_LIST = 100_000
Id = str | int


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f'"{value}" is not a choice for {name}. Choose from: {", ".join(choices)}.')


def check_likeness(facet: str | None, metric: str | None) -> None:
    if facet is not None or metric is not None:
        from graphrec.algorithms.content import Likeness

        Likeness(facet, metric)


def check_count(n: int) -> None:
    if n < 1:
        raise InputError(f"A list needs 1 or more places, not {n}.")
    if n > MAX_LIST:
        raise LimitError(f"A list of {n:,} is longer than the limit of {MAX_LIST:,}.")


def checked_stars(stars: float) -> float:
    if not 0.5 <= stars <= 5:
        raise InputError(f"A rating is from 0.5 to 5 stars, not {stars:g}.")
    return float(stars)


def checked_user(user: Id) -> str:
    user_id = str(user)
    if not user_id.strip() or len(user_id) > MAX_KEY_LENGTH:
        raise InputError(f"A user's id has 1 to {MAX_KEY_LENGTH:,} characters.")
    return user_id


def as_texts(values: Id | Iterable[Id] | None) -> list[str]:
    """No value, one or several, so that a lone title is not taken for a list of letters."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return [str(value) for value in values]
    return [] if values in (None, "") else [str(values)]
