"""Top-N lists."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Unpack

import pandas as pd

from graphrec.api.checks import (
    Id,
    as_texts,
    check_choice,
    check_count,
    check_likeness,
    checked_stars,
    checked_user,
)
from graphrec.api.fallback import ContentFallback
from graphrec.api.filters import Filtering, Filters
from graphrec.api.frames import frame
from graphrec.api.session import from_one_build
from graphrec.errors import InputError, LimitError
from graphrec.jobs.methods import METHODS
from graphrec.jobs.methods.base import Method, Person
from graphrec.jobs.methods.content import Content
from graphrec.store.database import Row
from graphrec.store.lookups import has_demographics
from graphrec.store.state import count_contents
from graphrec_loader.dataset import GENDERS

log = logging.getLogger("graphrec")
LIST_COLUMNS = ("userId", "rank", "movieId", "title", "year", "score", "because")
MAX_BATCH_ROWS = 25_000_000
LIKE_STARS, DISLIKE_STARS = 5.0, 1.0


class Settings(TypedDict, total=False):
    """What only some methods take.

    "items": `recent`. "community": `grouping`. "neighbours": `within` (a grouping), `measure` (cosine,
    pearson, euclidean or angular) and `skip_low_genres`. "content": `facet` (story, cast or production)
    and `metric` (cosine, taxicab, euclidean or sum).
    """

    recent: bool
    grouping: str | None
    within: str | None
    measure: str | None
    skip_low_genres: bool
    facet: str | None
    metric: str | None


class Choices(Filters, Settings, total=False):
    pass


class Recommending(Filtering, ContentFallback):
    def recommend(
        self,
        user: Id | None = None,
        *,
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
        """The best `n` unseen movies, each with its reason.

        They are for a stored `user`; for the titles in `like`, `dislike` and `ratings` (stars by title),
        alone or on top of a user's own; or for a newcomer's `age`, `gender` and `occupation`.
        `watchlist` ranks only what the user wants to see. With `grouped`, the content method lists `n` movies
        for each of the three best-rated. See `Filters` and `Settings` for the rest.
        """
        stars: list[tuple[Id, float]] = [
            *((title, LIKE_STARS) for title in as_texts(like)),
            *(ratings or {}).items(),
        ]
        stars += [(title, DISLIKE_STARS) for title in as_texts(dislike)]
        person = self._person(user, stars, age, gender, occupation)
        return frame(self._list(person, method, n, watchlist, choices, grouped), LIST_COLUMNS)

    @from_one_build
    def recommend_all(
        self, *, method: str = "items", n: int = 10, **choices: Unpack[Choices]
    ) -> pd.DataFrame:
        """Every user's list, the same as `recommend` gives for each, and much sooner."""
        from graphrec.jobs.batch import recommend_everyone

        check_count(n)
        chosen, filters = self._method(method, choices)
        counts = count_contents(self._reader.database)
        if counts["users"] * min(n, counts["movies"]) > MAX_BATCH_ROWS:
            raise LimitError(
                f"{n:,} movies for each user is over the limit of {MAX_BATCH_ROWS:,} rows. Lower -n."
            )
        self._serve(chosen.parts(None))
        return recommend_everyone(chosen, n, self._options(filters))

    def explain(self, user: Id, title: Id, n: int = 10) -> pd.DataFrame:
        """The user's liked movies that lead to a movie, with each one's share of its score."""
        check_count(n)
        user_id, movie_id = checked_user(user), self.find_movie(title)
        self._reader.require_user(user_id)
        self._serve(["items"])
        rows = self._reader.run("explain", userId=user_id, movieId=movie_id, n=n)
        return frame(rows, ["movieId", "title", "stars", "share"])

    def _list(
        self, person: Person, method: str, n: int, watchlist: bool, choices: Choices, grouped: bool = False
    ) -> list[Row]:
        check_count(n)
        chosen, filters = self._method(method, choices)
        self._check_person(person, watchlist)
        if grouped and (method != "content" or person.is_described or filters.get("obscurity")):
            raise InputError(
                "--grouped goes with --method content and --user or --like, and not with --obscurity."
            )
        self._serve(chosen.parts(person))
        options = self._options(filters, person.user_id if watchlist else None)
        options["except"] += list(person.ratings)
        make = chosen.grouped if grouped and isinstance(chosen, Content) else chosen.recommend

        def ask(options: dict[str, Any]) -> list[Row]:
            return self._from_one_build(lambda: make(person, n, options), ask=False)

        rows = self._with_fallback(ask, options, person, watchlist) if method == "items" else ask(options)
        if not rows and person.user_id is not None:
            self._reader.require_user(person.user_id)
        return [{"userId": person.user_id, "rank": rank} | row for rank, row in enumerate(rows, 1)]

    def _method(self, name: str, choices: Mapping[str, Any]) -> tuple[Method, Any]:
        """The method with its settings, and the filters that remain."""
        check_choice("method", name, METHODS)
        settings = {key: value for key, value in choices.items() if key in Settings.__annotations__ and value}
        for key in settings:
            takers = [other for other, kind in METHODS.items() if key in kind.__dataclass_fields__]
            if name not in takers:
                raise InputError(
                    f"--{key.replace('_', '-')} goes with --method {' or '.join(takers)}, not {name}."
                )
        check_likeness(settings.get("facet"), settings.get("metric"))
        filters = {key: value for key, value in choices.items() if key not in Settings.__annotations__}
        return METHODS[name](self._reader, **settings), filters

    def _person(
        self,
        user: Id | None,
        stars: list[tuple[Id, float]],
        age: int | None,
        gender: str | None,
        occupation: str | None,
    ) -> Person:
        """Whom a list is for. `stars` are pairs of a title and its stars."""
        user_id = None if user is None else checked_user(user)
        by_movie: dict[str, float] = {}
        for movie_id, (title, value) in zip(
            self._find_movies(title for title, _ in stars), stars, strict=True
        ):
            if by_movie.setdefault(movie_id, checked_stars(value)) != value:
                raise InputError(f'"{title}" is given twice, with different stars.')
        return Person(user_id, by_movie, age, gender and GENDERS.get(gender.lower(), gender), occupation)

    def _check_person(self, person: Person, watchlist: bool) -> None:
        has_history = person.user_id is not None or bool(person.ratings)
        if has_history and person.is_described:
            raise InputError(
                "Age, gender and occupation are for a newcomer. Leave them out with --user or --like."
            )
        if not has_history and not person.is_described:
            raise InputError("Say who the list is for: --user, --like, or --age, --gender and --occupation.")
        if watchlist and person.user_id is None:
            raise InputError("Only a stored user has a watchlist. Add --user.")
        if person.age is not None and not 0 <= person.age <= 120:
            raise InputError(f"An age is from 0 to 120, not {person.age}.")
        if person.is_described and self._reader.state.claimed and not has_demographics(self._reader.database):
            log.info(
                "No user in this graph has an age, gender or occupation, so these are the popular movies."
            )
