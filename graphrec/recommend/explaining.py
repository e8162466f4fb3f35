"""The paths that lead from a user to one movie."""

import logging
from dataclasses import replace
from typing import Any

import pandas as pd

from graphrec.checks import Id, check_count, checked_user
from graphrec.data.titles import find_movie
from graphrec.frames import frame
from graphrec.recommend.filters import Limits
from graphrec.recommend.methods import method_named
from graphrec.recommend.people import Person
from graphrec.recommend.rows import ranked_rows, ready_session
from graphrec.recommend.stars import expected_stars
from graphrec.session import Session
from graphrec.store.database import Row

log = logging.getLogger("graphrec")


def explain(session: Session, user: Id, title: Id, n: int = 10) -> pd.DataFrame:
    """The user's liked movies that lead to a movie, with each one's share of its score."""
    paths = _paths_to(session, Person(checked_user(user)), find_movie(session, title), "items", n)
    if not paths:
        log.info("No movie that this user liked leads to that one, or it is out of the lists.")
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


def _paths_to(session: Session, person: Person, movie_id: str, method: str, n: int) -> list[Row]:
    """From the same scoring as the list: it is a list that may hold only that movie."""
    check_count(n)
    chosen = method_named(method)()
    session = ready_session(session, chosen)
    limits = replace(Limits.of(session, {"only": [movie_id]}), with_seen=True)
    return [path for row in ranked_rows(session, chosen, person, 1, limits, n) for path in row["paths"]]
