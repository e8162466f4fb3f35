"""Clique communities among the graph's users."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

import pandas as pd

from graphrec.audience.cliques import COMMUNITY_COLUMNS, sweep_table
from graphrec.audience.network import measure_if_quick
from graphrec.checks import Id, as_texts, check_choice, check_grouping_name, checked_whole
from graphrec.errors import InputError
from graphrec.frames import frame
from graphrec.job import job_on_data, require_parts
from graphrec.session import Session, from_one_build
from graphrec.store.reading.lookups import community_members, similarity_edges

if TYPE_CHECKING:
    import networkx as nx

LOUVAIN = "louvain"


def communities(
    session: Session,
    k: int | Literal["auto"] = 11,
    *,
    on: str = "ratings",
    method: str = "percolation",
    engine: str = "fast",
    name: str | None = None,
) -> pd.DataFrame:
    """Find k-clique communities (or maximal cliques, or Louvain's partition), and store them."""
    check_grouping_name(name)
    size = 2 if k == "auto" else checked_whole("k", k)
    _prepare(session, [size], on, method, engine)
    with job_on_data(session) as job:
        if k == "auto" and method != LOUVAIN:
            from graphrec.evaluation.clique_size import choose_k

            stored = job.state.parts.get("similarity")
            size = choose_k(job.ratings, on, method, stored.parameters if stored else {})
        settings = {"k": None if method == LOUVAIN else size, "on": on, "method": method, "engine": engine}
        job.run("communities", **settings, name=name, latest=True)
        measure_if_quick(job)
        return grouping(session)


def sweep(
    session: Session,
    ks: Iterable[int],
    *,
    on: str = "ratings",
    method: str = "percolation",
    engine: str = "fast",
) -> pd.DataFrame:
    """For each k: the communities' count, and the share of users in any and in the largest."""
    from graphrec.audience.builds.communities import find_members

    ks = [checked_whole("k", k) for k in ks]
    if method == LOUVAIN:
        raise InputError("Louvain has no k, so there is no range of k to compare.")
    _prepare(session, ks, on, method, engine)
    with job_on_data(session) as job:
        return sweep_table(find_members(job, ks, on, method, engine))


@from_one_build
def grouping(session: Session, name: str | None = None) -> pd.DataFrame:
    """A stored grouping (by default, the latest `communities` run) with its exact members."""
    part = session.grouping(name)
    members = community_members(session.database, part)
    rows = session.run("communities", options={"grouping": part.for_queries["grouping"]})
    columns = (
        *COMMUNITY_COLUMNS[:-1],
        "genre",
        "members",
        "family",
        "familyLabel",
        "familySize",
        "parent",
        "words",
    )
    return frame([row | {"members": members[row["community"]]} for row in rows], columns)


@from_one_build
def similarity_graph(session: Session, users: Id | Iterable[Id] | None = None) -> nx.Graph:
    """The stored similarity edges among some users, or all, undirected, with their `score`."""
    import networkx as nx

    require_parts(session, ["similarity"])
    user_ids = None if users is None else as_texts(users)
    graph = nx.Graph()
    for user, others, scores in similarity_edges(
        session.database, session.state.parts["similarity"], user_ids
    ):
        graph.add_node(user)
        graph.add_weighted_edges_from(((user, *edge) for edge in zip(others, scores, strict=True)), "score")
    return graph


def _prepare(session: Session, ks: Sequence[int], on: str, method: str, engine: str) -> None:
    from graphrec.algorithms.cliques import ENGINES, METHODS
    from graphrec.audience.builds.communities import GRAPH_OF

    check_choice("on", on, GRAPH_OF)
    check_choice("method", method, (*METHODS, LOUVAIN))
    if method == LOUVAIN and on != "ratings":
        raise InputError("Louvain works on the similarity graph of the ratings. Leave out --on.")
    check_choice("engine", engine, ENGINES)
    if not ks or min(ks) < 2:
        raise InputError("k must be 2 or more: it is the number of users in the smallest clique.")
    if on == "ratings" and "similarity" in session.refresh().parts:
        require_parts(session, ["similarity"])
