"""What an audience likes now, or liked at some moment: as it is stored, and as it is worked out."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.errors import InputError
from graphrec.recommend.catalogue import Catalogue
from graphrec.recommend.people import People
from graphrec.session import Session
from graphrec.store.state import State
from graphrec.store.trends import latest_likes, rated_only_after, read_trends

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.items.affinity import Profiles
    from graphrec.algorithms.items.blend import Blend
    from graphrec.algorithms.items.trends import Likes
    from graphrec.algorithms.ratings import Ratings

Moment = str | date | int
"""A date, which stands for its end in UTC; a date with a time; or seconds since 1970."""
_FIRST_GIVEN_TIME = 10**11
"""Given ratings are dated in milliseconds, so their times are above this."""


@dataclass(frozen=True)
class Trends:
    """Beside the catalogue's movies: the trend, with NaN if not to be listed, and who is called trending.

    An archive has no `blend` or `profiles`, and there a movie's trend is its popularity.
    """

    trend: NDArray[np.float64]
    is_trending: NDArray[np.bool_] | None = None
    blend: Blend | None = None
    profiles: Profiles | None = None


def trends_of(session: Session, catalogue: Catalogue, as_of: int | None) -> Trends:
    """The stored trends, or those of another moment."""
    part = session.state.parts["trending"]

    def stored() -> Trends:
        from graphrec.algorithms.items.affinity import PROFILE_SIZE, Profiles

        ids, trends, flags, profiles = read_trends(session.database)

        def by_position(values: list[Any], missing: Any) -> NDArray:
            return np.array([*values, missing])[pd.Index(ids).get_indexer(catalogue.movies.index)]

        trend, numbers, blank = by_position(trends, np.nan), part.for_queries, [0.0] * PROFILE_SIZE
        if not numbers["live"]:
            return Trends(trend)
        blend = replace(stored_blend(session.state), taste=numbers["taste"], latest=numbers["latest"])
        vectors = by_position([profile or blank for profile in profiles], blank)
        return Trends(trend, by_position(flags, False), blend, Profiles(vectors, numbers["leadingTrend"]))

    def then() -> Trends:
        assert as_of is not None
        movies = catalogue.movies
        found = trends_from(
            read_likes(session, movies, as_of)[0], movies, catalogue.prior, stored_blend(session.state)
        )
        is_later = (movies["year"] > datetime.fromtimestamp(as_of, UTC).year).fillna(False).to_numpy(bool)
        is_later = is_later | movies.index.isin(rated_only_after(session.database, as_of))
        return replace(found, trend=np.where(is_later, np.nan, found.trend))

    version = catalogue.key, session.catalogue_version, as_of
    return session.keep_from(
        part, "now" if as_of is None else "then", stored if as_of is None else then, version
    )


def trends_are_old(state: State) -> bool:
    """Whether the stored trends are meant to be those of now, and are from over a day ago."""
    part = state.parts.get("trending")
    follows_clock = part and part.for_queries["live"] and not part.parameters["as_of"]
    return bool(part and follows_clock and part.summary["now"] < time.time() - 86_400)


def trends_from(likes: Likes, movies: pd.DataFrame, prior: NDArray, blend: Blend) -> Trends:
    from graphrec.algorithms.items.affinity import Profiles, genre_vectors, movie_features
    from graphrec.algorithms.items.blend import trend_numbers
    from graphrec.algorithms.items.trends import is_live, is_trending

    if not is_live(likes):
        return Trends(prior)
    trend, features = trend_numbers(likes, blend), movie_features(genre_vectors(movies), likes)
    return Trends(trend, is_trending(likes), blend, Profiles.of(features, blend.affinity, trend))


def stored_blend(state: State) -> Blend:
    """What the build of `items` learned, or else the fixed weights."""
    from graphrec.algorithms.items.blend import Blend

    return Blend(**state.parts["items"].summary.get("blend", {}))


def read_likes(session: Session, movies: pd.DataFrame, now: int, since: int = 0) -> tuple[Likes, pd.Index]:
    """The latest likes up to `now`, and the ids of their users."""
    from graphrec.algorithms.items.trends import WINDOW, Likes

    user_ids, movie_ids, times = latest_likes(session.database, since, now, WINDOW)
    users, known = pd.factorize(np.array(user_ids, object))
    positions = movies.index.get_indexer(movie_ids)
    kept, years = positions >= 0, movies["year"].to_numpy(float, na_value=np.nan)
    return Likes.latest(users[kept], positions[kept], np.array(times, np.int64)[kept], years, now), pd.Index(
        known
    )


_learned: WeakKeyDictionary[Callable[[], Traits], Trends] = WeakKeyDictionary()


def trained_trends(ratings: Ratings, traits: Callable[[], Traits]) -> Trends:
    """The trends that a build would store just after the last of these ratings.

    Learning is slow, and two methods need it. Each split has its own `traits`, so it is kept by those.
    """
    from graphrec.algorithms.items.blend_learning import FIXED, learn_blend
    from graphrec.algorithms.items.fitting import fit_items
    from graphrec.algorithms.items.trends import Likes, is_live
    from graphrec.algorithms.popularity import prior

    if traits not in _learned:
        likes, blend = Likes.of(ratings, int(ratings.times.max())), FIXED
        if is_live(likes):
            blend = learn_blend(ratings, likes.now, lambda past: fit_items(past, traits=traits())).blend
        _learned[traits] = trends_from(likes, ratings.movies, prior(ratings), blend)
    return _learned[traits]


def as_they_were(people: People, moment: int | None) -> People:
    """Without the ratings that came later."""
    from graphrec.algorithms.popularity import on_listed_copies

    if moment is None:
        return people
    ratings = people.ratings
    is_later = (ratings.times > moment) & (ratings.times < _FIRST_GIVEN_TIME)
    later = on_listed_copies(ratings.only(is_later).stars, people.catalogue.listed_copies)
    return replace(people, ratings=ratings.only(~is_later), seen=people.seen > later)


def seconds_of(moment: Moment | None) -> int | None:
    if isinstance(moment, str):
        text = moment.strip()
        try:
            moment = (
                date.fromisoformat(text) if len(text) <= len("2013-05-10") else datetime.fromisoformat(text)
            )
        except ValueError:
            raise InputError(
                f'"{text}" is not a date. Write it as 2013-05-10, or 2013-05-10T20:00.'
            ) from None
    if isinstance(moment, date):
        if not isinstance(moment, datetime):
            moment = datetime(moment.year, moment.month, moment.day, 23, 59, 59)
        moment = int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
    if moment is not None and not 0 < moment < time.time() + 100 * 365 * 86_400:
        raise InputError("--as-of takes a moment after 1970, and within a century from now.")
    return moment
