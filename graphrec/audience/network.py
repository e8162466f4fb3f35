"""Network metrics and association rules."""

import logging

import pandas as pd

from graphrec.audience.groupings import checked_community, grouping_part_named
from graphrec.checks import Id, check_choice, check_count, checked_user
from graphrec.errors import InputError, LimitError
from graphrec.frames import frame
from graphrec.job import Job, job_on_data, require_parts
from graphrec.session import Session
from graphrec.store.reading.groupings import network_part
from graphrec.store.state import State
from graphrec_loader.wording import count

log = logging.getLogger("graphrec")
_METRICS = ("degree", "closeness", "betweenness")
TABLES = {
    "communities": ("central_communities", ("community", "label", "size", *_METRICS, "density", "sampled")),
    "users": ("central_users", ("userId", *_METRICS, "sampled")),
    "pairs": ("similar_communities", ("community", "other", "similarity", "links", "label", "otherLabel")),
}
QUERIES_ON_METRICS = {
    "bridges",
    "central_members",
    "recommend_with_centralities",
    *(query for query, _ in TABLES.values()),
}
_ALL_ROWS = 2**31 - 1
QUICK_STEPS, QUICK_USERS, QUICK_COMMUNITIES = 5_000_000_000, 50_000, 2000
"""Exact centralities take about one step for each linked user and edge: a few seconds for this many."""


def measure_if_quick(job: Job) -> None:
    """Store the centralities of the users and of the default grouping's communities, unless that is slow."""
    state, grouping = job.state, job.session.grouping(None)
    if "similarity" not in state.parts:
        return
    summary, users = state.parts["similarity"].summary, len(job.ratings.users)
    linked = summary["edges"] // summary["neighbours"] if "neighbours" in summary else users
    is_slow = linked * summary["edges"] > QUICK_STEPS or users > QUICK_USERS
    if is_slow or grouping.summary["communities"] > QUICK_COMMUNITIES:
        log.info("The centralities take a while on a graph of this size. `graphrec sna` measures them.")
        return
    try:
        _measure(job, grouping.for_queries["grouping"])
    except LimitError as error:
        log.info("Only the users were measured. %s", error)


def _measure(job: Job, grouping: str) -> None:
    if not _matches_inputs(job.state, "sna"):
        job.run("sna")
    if not _matches_inputs(job.state, network_part(grouping)):
        job.run("community_network", grouping=grouping)


def sna(
    session: Session, grouping: str | None = None, *, of: str = "communities", n: int | None = None
) -> pd.DataFrame:
    """Measure and store the centralities of the users and of a grouping's communities."""
    _check_table(of, n)
    name = grouping_part_named(session, grouping).for_queries["grouping"]
    require_parts(session, ["similarity"])
    with job_on_data(session) as job:
        try:
            _measure(job, name)
        except LimitError as error:
            if of != "users":
                raise
            log.info("Only the users were measured. %s", error)
    return centralities(session, of, grouping=None if of == "users" else name, n=n)


def centralities(
    session: Session,
    of: str = "users",
    *,
    grouping: str | None = None,
    user: Id | None = None,
    n: int | None = None,
) -> pd.DataFrame:
    """Stored metrics, measured first if there are none. `sampled` marks estimates."""
    _check_table(of, n)
    if user is not None and of != "users":
        raise InputError(f"A user goes with the centralities of users, not of {of}.")
    if grouping is not None and of == "users":
        raise InputError("The centralities of users are the same in every grouping, so name none.")
    options = {"grouping": grouping, "userId": None if user is None else checked_user(user)}
    if of == "users":
        require_parts(session, ["similarity", "sna"])
        if options["userId"] is not None:
            session.require_user(options["userId"])
    else:
        name = grouping_part_named(session, grouping).for_queries["grouping"]
        if network_part(name) not in session.state.parts:
            return sna(session, name, of=of, n=n)
        require_parts(session, [network_part(name)])
    query, columns = TABLES[of]
    return frame(session.run(query, n=n or _ALL_ROWS, options=options), columns)


def rules(
    session: Session,
    support: float | None = None,
    confidence: float = 0.5,
    *,
    max_length: int = 3,
    community: int | None = None,
    grouping: str | None = None,
    n: int | None = None,
) -> pd.DataFrame:
    """Apriori rules "who liked the antecedent also liked the consequent", highest lift first."""
    from graphrec.audience.builds.groupings import stored_members
    from graphrec.audience.rules import Likes

    if n is not None:
        check_count(n)
    if community is None and grouping is not None:
        raise InputError("Rules are for everyone or for one community. Add --community NUMBER.")
    part = None if community is None else grouping_part_named(session, grouping)
    ratings, users = session.ratings(), None
    if part and community is not None:
        members = stored_members(session, part, ratings.users.index)
        users = members[:, [checked_community(part, community) - 1]].nonzero()[0]
    rules = Likes(ratings).rules(users, support, confidence, max_length, n)
    facts = rules.attrs
    log.info(
        f"{count(facts['found'], 'rule')} among {count(facts['users'], 'user')} "
        f"at a support of {facts['support']:g}."
    )
    return rules


def _check_table(of: str, n: int | None) -> None:
    check_choice("of", of, TABLES)
    if n is not None:
        check_count(n)


def _matches_inputs(state: State, name: str) -> bool:
    return name in state.parts and state.parts[name].inputs.items() <= state.stamps.items()
