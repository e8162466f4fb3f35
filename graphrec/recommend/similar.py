"""The movies that are most like one movie."""

import logging
from dataclasses import replace
from heapq import nlargest
from typing import Unpack

import pandas as pd

from graphrec.checks import Id, check_choice, check_count
from graphrec.data.titles import find_movie, titled, with_copies
from graphrec.errors import InputError
from graphrec.frames import frame, rows_of
from graphrec.job import require_parts
from graphrec.recommend.filters import Filters, Limits
from graphrec.recommend.method import Method
from graphrec.recommend.methods.content import Content
from graphrec.recommend.people import Person, history_of
from graphrec.recommend.resemblance import NEIGHBOURS, is_stored, resemblances, stored_traits
from graphrec.recommend.rows import LIST_COLUMNS
from graphrec.session import Session
from graphrec.store.database import Row
from graphrec.store.reading.content import evidence_about

log = logging.getLogger("graphrec")
RATERS_TO_BEAT_GENRES, RATERS_TO_BEAT_PEOPLE = 5, 20
"""With this many ratings, a movie's audience says more than its genres, or than its people and plot."""
GROUPS = 3


def similar(
    session: Session,
    title: Id,
    *,
    by: str | None = None,
    n: int = 10,
    facet: str | None = None,
    metric: str | None = None,
    **filters: Unpack[Filters],
) -> pd.DataFrame:
    """A movie's nearest others, in `recommend`'s columns."""
    check_count(n)
    content = Content(facet, metric)
    if by is not None:
        check_choice("by", by, ("content", "audience"))
    if by == "audience" and (facet or metric):
        raise InputError("--facet and --metric go with --by content, not audience.")
    if filters.get("obscurity"):
        raise InputError("Obscurity goes with `recommend`, not `similar`.")
    movie_id, rows = find_movie(session, title), list[Row]()
    ways = [by or "content"] if by or facet or metric else _best_ways(session, movie_id)
    for way in ways:
        require_parts(session, ["popularity", "items" if way == "audience" else "content"])
        limits = Limits.of(session, filters)
        limits = replace(limits, without={*limits.without, *with_copies(session, movie_id)})
        if way == "audience":
            rows = session.run("similar_by_audience", movieId=movie_id, n=n, options=limits.options())
        else:
            rows = _by_content(session, content, movie_id, n, limits)
        if rows:
            break
    else:
        log.info(
            "No movie is like this one by %s. `graphrec load imdb` and `load tmdb` add people and plots.",
            " or by ".join(ways),
        )
    return frame([{"rank": rank} | limits.as_asked(row) for rank, row in enumerate(rows, 1)], LIST_COLUMNS)


def grouped_list(session: Session, method: Method, person: Person, n: int, limits: Limits) -> list[Row]:
    """The `n` nearest unseen movies to each of the person's three best-rated, with none listed twice."""
    if not isinstance(method, Content) or person.is_described or limits.obscurity:
        raise InputError(
            "--grouped goes with --method content and --user or --like, and not with --obscurity."
        )
    require_parts(session, method.parts(session))
    movies, history = session.movies(), history_of(session, person)
    seen = movies.reindex([*history.rated, *history.marked])
    without = {*seen.index, *seen["sameAs"].dropna(), *limits.without}
    stars = {**person.ratings, **history.stars_by_movie()}
    rows: list[Row] = []
    for movie_id in nlargest(GROUPS, (movie for movie in stars if stars[movie] > 2), key=stars.__getitem__):
        name = movies["title"].dropna().get(movie_id, f"movie {movie_id}")
        group = _by_content(session, method, movie_id, n, replace(limits, without=without))
        without.update(row["movieId"] for row in group)
        rows += [limits.as_asked(row) | {"because": f"based on {name} ({row['because']})"} for row in group]
    return rows


def _by_content(session: Session, content: Content, movie_id: str, n: int, limits: Limits) -> list[Row]:
    """From the movie's stored edges where they are enough, or else worked out now."""
    facet, metric, only, without = content.facet, content.metric, limits.only, limits.without
    if is_stored(session, facet, metric):
        stored = session.run("similar_by_content", movieId=movie_id, n=NEIGHBOURS)
        rows = [
            row
            for row in stored
            if row["movieId"] not in without and (only is None or row["movieId"] in only)
        ]
        if len(rows) >= n or 0 < len(stored) < NEIGHBOURS:
            return rows[:n]
        facet, metric = (session.state.parts["content"].parameters[key] for key in ("facet", "metric"))
    movies = session.movies()
    # A movie without a prior is hidden, outside its dates, or a second copy.
    without = {*without, *movies.index[movies["popularity"].isna()]}
    movies, traits = session.movies(), stored_traits(session)
    pairs = resemblances(movies, traits, [movie_id], n, facet, metric, only=only, without=without)
    return rows_of(titled(session, pairs["target"].tolist()).join(pairs[["score", "because"]]))


def _best_ways(session: Session, movie_id: str) -> list[str]:
    raters, described = evidence_about(session.database, movie_id)
    if raters >= (RATERS_TO_BEAT_PEOPLE if described else RATERS_TO_BEAT_GENRES):
        return ["audience", "content"]
    return ["content", "audience"] if raters else ["content"]
