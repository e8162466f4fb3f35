"""Top-N lists, and the paths that explain them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import pandas as pd

from graphrec.checks import Id, as_texts, check_count, checked_stars, checked_user
from graphrec.data.titles import find_movie, find_movies
from graphrec.errors import InputError, LimitError, ServerError
from graphrec.frames import frame
from graphrec.job import job_on_data, require_parts
from graphrec.recommend.about.wording import decade_and_wish, example_and_wish
from graphrec.recommend.filters import Filters, Limits
from graphrec.recommend.method import TRENDING, Method
from graphrec.recommend.methods import method_named, method_names
from graphrec.recommend.people import People, Person, history_of
from graphrec.recommend.stars import expected_stars
from graphrec.recommend.together import Partner, joint_rows
from graphrec.recommend.trends import Moment, trends_are_old
from graphrec.session import Session, from_one_build
from graphrec.sharing import for_each_share
from graphrec.store.database import Row
from graphrec.store.reading.lookups import has_demographics
from graphrec.store.state import count_contents
from graphrec_loader.dataset import GENDERS

log = logging.getLogger("graphrec")
LIST_COLUMNS = ("userId", "rank", "movieId", "title", "year", "score", "because")
MAX_BATCH_ROWS = 25_000_000
LIKE_STARS, DISLIKE_STARS = 5.0, 1.0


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
    person = person_from(session, first, stars, age, gender, occupation, about)
    if not grouped:
        rows = list_for(session, person, method, n, watchlist, choices, partners=partners, about=about)
        return frame(rows, LIST_COLUMNS)
    if partners or about is not None:
        raise InputError("--grouped is for one person, and does not go with --about.")
    from graphrec.recommend.similar import grouped_list

    chosen, filters = method_with_settings(method, choices)
    check_count(n)
    limits = _limits(session, person, watchlist, filters)
    return frame(_ranked(grouped_list(session, chosen, person, n, limits), person), LIST_COLUMNS)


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
    person = person_from(session, first, list(ratings), age, gender, occupation, about)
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


def explain(session: Session, user: Id, title: Id, n: int = 10) -> pd.DataFrame:
    """The user's liked movies that lead to a movie, with each one's share of its score."""
    paths = _paths_to(session, Person(checked_user(user)), find_movie(session, title), "items", n)
    rows = [path | {"movieId": path["id"], "title": path["name"]} for path in paths]
    return frame(rows, ["movieId", "title", "stars", "share", "people", "byContent"])


def outlook(session: Session, user: Id, title: Id, *, method: str = "items", n: int = 5) -> dict[str, Any]:
    """A user's expected `stars` for a movie, and the `n` strongest `paths` by which a method leads to it."""
    person, movie_id = Person(checked_user(user)), find_movie(session, title)
    paths = _paths_to(session, person, movie_id, method, n)
    return {
        "movieId": movie_id,
        "stars": expected_stars(session, person, [movie_id])[0],
        "paths": [{"kind": method_named(method).through, "stars": None} | path for path in paths],
    }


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
    rows = _rows(session, chosen, person, n, limits, chosen.named_paths if with_reasons else 0)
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
    rows = _ranked(list(map(limits.as_asked, rows)), person)
    # From the joint score and one's own, a partner's could be worked out.
    return [row | {"score": round(1 / row["rank"], 6)} for row in rows] if is_private else rows


def _own_rows(session: Session, method: Method, person: Person, n: int, limits: Limits) -> list[Row]:
    """One person's list with its reasons, as a step towards another list."""
    rows = _rows(ready_session(session, method), method, person, n, limits, method.named_paths)
    return finished(rows, method, Limits(), with_reasons=True)


def finished(rows: list[Row], method: Method, limits: Limits, with_reasons: bool) -> list[Row]:
    """Scored rows as callers get them."""
    for row in rows:
        paths = row.pop("paths")
        if with_reasons:
            # Unless it names paths, `because` is one of a few fixed words, which is the kind too.
            names_paths = paths and row["because"] != TRENDING
            row["reason"] = {"kind": method.through if names_paths else row["because"], "paths": paths}
    return list(map(limits.as_asked, rows)) if limits.asked_as else rows


def _paths_to(session: Session, person: Person, movie_id: str, method: str, n: int) -> list[Row]:
    """From the same scoring as the list: it is a list that may hold only that movie."""
    check_count(n)
    chosen = method_named(method)()
    session = ready_session(session, chosen)
    limits = replace(Limits.of(session, {"only": [movie_id]}), with_seen=True)
    return [path for row in _rows(session, chosen, person, 1, limits, n) for path in row["paths"]]


def ready_session(session: Session, method: Method) -> Session:
    """The session from which to score, once the method's parts are there."""
    parts = method.parts(session)
    require_parts(session, parts)
    if session.service:
        return session.service.in_memory(parts)
    if "trending" in parts and trends_are_old(session.state):
        # A login that may only read gets the trends that there are.
        with suppress(ServerError), job_on_data(session) as job:
            job.run("trending")
    return session


def _rows(session: Session, method: Method, person: Person, n: int, limits: Limits, paths: int) -> list[Row]:
    """A server scores with the matrices in its memory. Everyone else runs the method's Cypher file."""

    def from_matrices() -> list[Row]:
        from graphrec.recommend.scoring import scored_rows

        return list(scored_rows(session, method, People.one(session, person), n, limits, paths))

    def from_cypher() -> list[Row]:
        options = limits.options() | {"except": [*limits.without, *person.ratings], "paths": paths}
        if (parameters := method.parameters(session, person, options)) is None:
            return from_matrices()
        rows = session.run(method.query, n=n, **parameters)
        if not rows and person.user_id is not None:
            session.require_user(person.user_id)
        return _ranked([row | {"paths": list(map(method.path_from, row["paths"]))} for row in rows], person)

    return from_matrices() if session.service else session.consistently(from_cypher)


def _ranked(rows: list[Row], person: Person) -> list[Row]:
    return [{"userId": person.user_id, "rank": rank} | row for rank, row in enumerate(rows, 1)]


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


def person_from(
    session: Session,
    user: Id | None,
    stars: list[tuple[Id, float]],
    age: int | None,
    gender: str | None,
    occupation: str | None,
    about: str | None = None,
) -> Person:
    """Whom a list is for, which may be nobody if it is `about` something. `stars` pairs titles with stars."""
    by_movie: dict[str, float] = {}
    for movie_id, (title, value) in zip(
        find_movies(session, (title for title, _ in stars)), stars, strict=True
    ):
        if by_movie.setdefault(movie_id, checked_stars(value)) != value:
            raise InputError(f'"{title}" is given twice, with different stars.')
    user_id = None if user is None else checked_user(user)
    person = Person(user_id, by_movie, age, gender and GENDERS.get(gender.lower(), gender), occupation)
    if not person.is_described:
        if user_id is None and not by_movie and about is None:
            raise InputError(
                "Say who the list is for: --user, --like, or --age, --gender and --occupation. "
                "Or say what it is --about."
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
