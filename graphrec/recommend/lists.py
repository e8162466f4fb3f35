"""Top-N lists: for one person, for several, from a description, and for everyone."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Unpack

import pandas as pd

from graphrec.checks import Id, as_texts, check_count, checked_user
from graphrec.errors import InputError, LimitError
from graphrec.frames import frame
from graphrec.recommend.about.wording import decade_and_wish, example_and_wish
from graphrec.recommend.asking import (
    DISLIKE_STARS,
    IMPERSONAL_METHODS,
    LIKE_STARS,
    Choices,
    method_with_settings,
    person_from,
)
from graphrec.recommend.filters import Filters, Limits
from graphrec.recommend.method import Method
from graphrec.recommend.people import People, Person, history_of
from graphrec.recommend.rows import LIST_COLUMNS, finished, ranked_rows, ready_session, with_ranks
from graphrec.recommend.similar import grouped_list
from graphrec.recommend.stars import expected_stars
from graphrec.recommend.together import Partner, joint_rows
from graphrec.session import Session, from_one_build
from graphrec.sharing import for_each_share
from graphrec.store.database import Row
from graphrec.store.state import count_contents

log = logging.getLogger("graphrec")
MAX_BATCH_ROWS = 25_000_000


def recommend(
    session: Session,
    user: Id | Iterable[Id] | None = None,
    *,
    about: str | None = None,
    like: Id | Iterable[Id] = (),
    dislike: Id | Iterable[Id] = (),
    ratings: Mapping[Any, float] | None = None,
    age: int | None = None,
    gender: str | None = None,
    occupation: str | None = None,
    method: str = "items",
    n: int = 10,
    watchlist: bool = False,
    grouped: bool = False,
    **choices: Unpack[Choices],
) -> pd.DataFrame:
    """The best `n` unseen movies, each with its reason."""
    stars: list[tuple[Id, float]] = [(title, LIKE_STARS) for title in as_texts(like)]
    stars += [*(ratings or {}).items(), *((title, DISLIKE_STARS) for title in as_texts(dislike))]
    first, partners = _first_and_partners(user)
    is_impersonal = about is not None or method in IMPERSONAL_METHODS
    person = person_from(session, first, stars, age, gender, occupation, may_be_nobody=is_impersonal)
    if not grouped:
        rows = list_for(session, person, method, n, watchlist, choices, partners=partners, about=about)
        return frame(rows, LIST_COLUMNS)
    if partners or about is not None:
        raise InputError("--grouped is for one person, and does not go with --about.")
    chosen, filters = method_with_settings(method, choices)
    check_count(n)
    limits = _limits(session, person, watchlist, filters)
    return frame(with_ranks(grouped_list(session, chosen, person, n, limits), person), LIST_COLUMNS)


def recommend_rows(
    session: Session,
    user: Id | Iterable[Id] | None = None,
    *,
    about: str | None = None,
    ratings: Iterable[tuple[Id, float]] = (),
    age: int | None = None,
    gender: str | None = None,
    occupation: str | None = None,
    method: str = "items",
    n: int = 10,
    watchlist: bool = False,
    stars: bool = False,
    reasons: bool = False,
    **choices: Unpack[Choices],
) -> list[Row]:
    """The rows of `recommend`, without the cost of a frame. `ratings` are pairs of a title and stars."""
    first, partners = _first_and_partners(user)
    is_impersonal = about is not None or method in IMPERSONAL_METHODS
    person = person_from(session, first, list(ratings), age, gender, occupation, may_be_nobody=is_impersonal)
    rows = list_for(
        session, person, method, n, watchlist, choices, with_reasons=reasons, partners=partners, about=about
    )
    if stars:
        expected = expected_stars(session, person, [row["movieId"] for row in rows])
        rows = [row | {"stars": value} for row, value in zip(rows, expected, strict=True)]
    return rows


@from_one_build
def recommend_all(
    session: Session, *, method: str = "items", n: int = 10, **choices: Unpack[Choices]
) -> pd.DataFrame:
    """Every user's list, the same as `recommend` gives for each, and much sooner."""
    from graphrec.recommend.scoring import scored_rows

    check_count(n)
    chosen, filters = method_with_settings(method, choices)
    counts = count_contents(session.database)
    if counts["users"] * min(n, counts["movies"]) > MAX_BATCH_ROWS:
        raise LimitError(
            f"{n:,} movies for each user is over the limit of {MAX_BATCH_ROWS:,} rows. Lower -n."
        )
    ready_session(session, chosen)
    limits = Limits.of(session, filters)

    def lists(own_session: Session, user_ids: list[str] | None) -> pd.DataFrame:
        rows = scored_rows(own_session, chosen, People.everyone(own_session, user_ids), n, limits, 0)
        return frame(map(limits.as_asked, rows), LIST_COLUMNS)

    # A path through a user may end in anyone's ratings, so those lists cannot be made from a share.
    parts = [lists(session, None)] if chosen.through == "user" else for_each_share(session, lists)
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)


def list_for(
    session: Session,
    person: Person,
    method: str,
    n: int,
    watchlist: bool,
    choices: Choices,
    *,
    with_reasons: bool = False,
    partners: Sequence[Partner] = (),
    about: str | None = None,
) -> list[Row]:
    check_count(n)
    chosen, filters = method_with_settings(method, choices)
    if partners or about is not None:
        rows = _reranked_list(session, chosen, person, partners, about, n, watchlist, filters)
        return rows if with_reasons else [{key: row[key] for key in LIST_COLUMNS} for row in rows]
    chosen = chosen.for_person(person)
    session = ready_session(session, chosen)
    limits = _limits(session, person, watchlist, filters)
    rows = ranked_rows(session, chosen, person, n, limits, chosen.named_paths if with_reasons else 0)
    if not rows:
        _say_why_empty(session, limits, watchlist, filters)
    return finished(rows, chosen, limits, with_reasons)


def _say_why_empty(
    session: Session, limits: Limits, watchlist: bool, filters: Filters, wish: str = ""
) -> None:
    if session.service:
        return
    allowed = "on the watchlist" if watchlist else "allowed"
    if limits.only is None or limits.only:
        which = "that fits the description" if wish else f"that is {allowed}"
        log.info(f"The list is empty: any movie {which} has been seen, left out or hidden, or does not suit.")
    elif watchlist or filters.get("only") is not None:
        # Where the other filters alone leave nothing, they have said so.
        log.info(f"The list is empty: no movie is {allowed}, or none of those passes the filters.")


def _reranked_list(
    session: Session,
    method: Method,
    person: Person,
    partners: Sequence[Partner],
    about: str | None,
    n: int,
    watchlist: bool,
    filters: Filters,
) -> list[Row]:
    """A list for several people, or from a description, or both. Each is made from people's own lists."""
    is_private = any(partner.alias for partner in partners)
    if is_private and (watchlist or filters.get("only") is not None or filters.get("exclude")):
        raise InputError("A shared list cannot be narrowed to chosen movies: that would tell what was seen.")
    if is_private and method.through == "user":
        raise InputError("A shared list cannot use this method, whose reasons name other users.")
    if about is not None:
        example, about = example_and_wish(session, about)
        if filters.get("from_year") is None and filters.get("to_year") is None:
            years, about = decade_and_wish(about)
            filters = filters | years
        if example:
            person = Person(person.user_id, {example: LIKE_STARS, **person.ratings}, times=person.times)
    limits = _limits(session, person, watchlist, filters, partners)
    own_rows = partial(_own_rows, session, method.for_person(person))
    taste = (
        partial(joint_rows, session, own_rows, person, partners) if partners else partial(own_rows, person)
    )
    if about:
        from graphrec.recommend.about.matching import described_rows

        is_for_nobody = person == Person() and not partners
        examples = [movie_id for movie_id, stars in person.ratings.items() if stars == LIKE_STARS]
        rows = described_rows(session, about, None if is_for_nobody else taste, examples, n, limits)
    else:
        rows = taste(n, limits)
    if not rows:
        _say_why_empty(session, limits, watchlist, filters, about or "")
    rows = with_ranks(list(map(limits.as_asked, rows)), person)
    # From the joint score and one's own, a partner's could be worked out.
    return [row | {"score": round(1 / row["rank"], 6)} for row in rows] if is_private else rows


def _own_rows(session: Session, method: Method, person: Person, n: int, limits: Limits) -> list[Row]:
    """One person's list with its reasons, as a step towards another list."""
    rows = ranked_rows(ready_session(session, method), method, person, n, limits, method.named_paths)
    return finished(rows, method, Limits(), with_reasons=True)


def _limits(
    session: Session, person: Person, watchlist: bool, filters: Filters, partners: Sequence[Partner] = ()
) -> Limits:
    if not watchlist:
        return Limits.of(session, filters)
    if person.user_id is None:
        raise InputError("Only a stored user has a watchlist. Add --user.")
    everyone = [person, *(Person(partner.user_id) for partner in partners)]
    return Limits.of(session, filters, [id for one in everyone for id in history_of(session, one).wanted])


def _first_and_partners(user: Id | Iterable[Id] | None) -> tuple[Id | None, list[Partner]]:
    users = [user] if isinstance(user, str) else as_texts(user)
    return users[0] if users else None, [Partner(checked_user(other)) for other in users[1:]]
