"""What is rising now. For a live audience, it is also the prior of the default method."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import numpy as np

from graphrec.job import Job
from graphrec.recommend.catalogue import Catalogue
from graphrec.recommend.latest_likes import keep_for_next_refresh, updated_likes, with_hashed_users
from graphrec.recommend.method import Method, Paths
from graphrec.recommend.people import People, Person
from graphrec.recommend.trends import (
    Moment,
    Trends,
    as_they_were,
    read_likes,
    seconds_of,
    stored_blend,
    trained_trends,
    trends_from,
    trends_of,
)
from graphrec.session import Session
from graphrec.store.edges import Nodes
from graphrec.store.trends import write_trends
from graphrec_loader.tables.times import latest_possible_time
from graphrec_loader.wording import count

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import AnyRatings, Ratings

log = logging.getLogger("graphrec")


@dataclass(frozen=True)
class Trending(Method):
    """`within` a grouping, it is what the members of someone's own communities have liked lately."""

    as_of: Moment | None = None
    within: str | None = None
    query = "recommend_trending"
    through = "community"
    named_paths = 1

    def parts(self, session: Session) -> list[str]:
        own = ["similarity", session.grouping(self.within).name] if self.within else []
        return ["popularity", "trending", *own]

    def parameters(self, session: Session, person: Person, options: dict[str, Any]) -> dict[str, Any] | None:
        if self.as_of is not None or self.within:
            return None
        if not session.state.parts["trending"].for_queries["live"]:
            log.info("This audience is not live, so these are the most liked ever. --as-of DATE goes back.")
        return super().parameters(session, person, options)

    def people_for(self, people: People) -> People:
        return as_they_were(people, seconds_of(self.as_of))

    def paths(self, session: Session, people: People) -> Paths:
        trends = trends_of(session, people.catalogue, seconds_of(self.as_of))
        paths = Paths(_hops(people.ratings, trends), is_trending=trends.is_trending)
        return self._within_communities(session, people, paths) if self.within else paths

    def trained(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        return _hops(ratings, trained_trends(ratings, traits))

    def sentence(self, paths: list[dict[str, Any]]) -> str:
        return f"liked lately in your community: {paths[0]['name']}"

    def _within_communities(self, session: Session, people: People, everyone: Paths) -> Paths:
        """A path through each community to what its members liked lately. The trend orders the rest."""
        from scipy.sparse import csr_array, vstack

        from graphrec.algorithms.vectors import divide_rows
        from graphrec.audience.builds.groupings import stored_members
        from graphrec.recommend.similar_users import communities

        part, now = session.grouping(self.within), seconds_of(self.as_of)
        now = now or session.state.parts["trending"].parameters.get("as_of") or int(time.time())
        likes, user_ids = read_likes(session, people.catalogue.movies, now)
        joined = communities(session, people, part)
        members, asked = stored_members(session, part, user_ids).tocsc(), set(joined.indices.tolist())
        lately = [
            csr_array(likes.among(own).lately()[None])
            if number in asked
            else csr_array((1, len(likes.years)))
            for number, own in enumerate(np.split(members.indices, members.indptr[1:-1]))
        ]
        rows = session.run("communities", options={"grouping": self.within})
        hops = replace(
            everyone.hops,
            first=divide_rows(joined, np.diff(joined.indptr)),
            second=vstack(lately, format="csr"),
            prior_weight=0.01,
        )
        return replace(
            everyone,
            hops=hops,
            ids=[str(row["community"]) for row in rows],
            names=[row["label"] for row in rows],
        )


METHOD = Trending


def build(job: Job, as_of: int | None = None) -> None:
    """Store each movie's trend and profile as of a moment; by default, now. Only the latest likes count."""
    from graphrec.algorithms.items.trends import WINDOW, Likes

    job.ensure("popularity", "items")
    state, movies, now = job.state, Catalogue.stored(job.session).movies, as_of or int(time.time())
    with job.build("trending", {"as_of": as_of}, inputs=("ratings", "popularity", "items")) as new:
        # A file's times may be ahead of the clock, and the next load's trends must not lack those likes.
        until, revision = as_of or latest_possible_time(), job.revisions["ratings"]
        if vars(job).keys() & {"ratings", "shares"}:
            # The job has read every rating already, as it has in a whole build.
            movies, likes = job.shares.movies, Likes.of(without_visitors(job.shares), until)
            likes = with_hashed_users(likes, job.shares.users.index)
        elif as_of is None and (updated := updated_likes(job, movies, until)):
            likes = updated
        else:
            earlier = state.parts.get("trending")
            is_later = earlier and as_of is None and not earlier.parameters.get("as_of")
            since = earlier.summary.get("since", 0) if earlier and is_later else 0
            likes = with_hashed_users(*read_likes(job.session, movies, until, since))
        keep_for_next_refresh(job, new, revision, None if as_of else likes, movies.index)
        past = Likes.latest(likes.users, likes.movies, likes.times, likes.years, now)
        trends = trends_from(past, movies, np.zeros(len(movies)), stored_blend(state))
        live = trends.blend is not None
        trending = movies.index[trends.is_trending].tolist() if live else []
        numbers = trends.trend.tolist() if live else None
        profiles = trends.profiles.movies.round(4).tolist() if trends.profiles else None
        write_trends(job.database, new, Nodes.movies(movies.index), numbers, trending, profiles)
        new.for_queries["live"] = live
        if trends.blend and trends.profiles:
            new.for_queries |= {"taste": trends.blend.taste, "latest": trends.blend.latest}
            new.for_queries["leadingTrend"] = trends.profiles.leading_trend
        # Likes older than a full window cannot be in the next one, which saves sorting them.
        since = int(likes.times[-1]) if len(likes.times) == WINDOW else 0
        new.summary |= {"live": live, "trending": len(trending), "now": now, "since": since}
    if live:
        log.info(
            "Trending as of %s: %s.",
            f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d}",
            count(len(trending), "movie"),
        )


def without_visitors(ratings: AnyRatings) -> AnyRatings:
    """Anyone can become any number of visitors, so their likes make no trend."""
    from graphrec.visitors import PREFIX

    if not ratings.users.index.str.startswith(PREFIX).any():
        return ratings
    return ratings.where(lambda share: ~np.asarray(share.users.index.str.startswith(PREFIX))[share.rows])


def _hops(ratings: Ratings, trends: Trends) -> Hops:
    from graphrec.algorithms.popularity import popular_hops

    return replace(popular_hops(ratings), prior=trends.trend)
