"""One person's rows by one method: from its Cypher file, or from a server's matrices."""

from contextlib import suppress

from graphrec.errors import ServerError
from graphrec.job import job_on_data, require_parts
from graphrec.recommend.filters import Limits
from graphrec.recommend.method import TRENDING, Method
from graphrec.recommend.people import People, Person
from graphrec.recommend.trends import trends_are_old
from graphrec.session import Session
from graphrec.store.database import Row

LIST_COLUMNS = ("userId", "rank", "movieId", "title", "year", "score", "because")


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


def ranked_rows(
    session: Session, method: Method, person: Person, n: int, limits: Limits, paths: int
) -> list[Row]:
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
        return with_ranks(
            [row | {"paths": list(map(method.path_from, row["paths"]))} for row in rows], person
        )

    return from_matrices() if session.service else session.consistently(from_cypher)


def with_ranks(rows: list[Row], person: Person) -> list[Row]:
    return [{"userId": person.user_id, "rank": rank} | row for rank, row in enumerate(rows, 1)]


def finished(rows: list[Row], method: Method, limits: Limits, with_reasons: bool) -> list[Row]:
    """Scored rows as callers get them."""
    for row in rows:
        paths = row.pop("paths")
        if with_reasons:
            # Unless it names paths, `because` is one of a few fixed words, which is the kind too.
            names_paths = paths and row["because"] != TRENDING
            row["reason"] = {"kind": method.through if names_paths else row["because"], "paths": paths}
    return list(map(limits.as_asked, rows)) if limits.asked_as else rows
