"""Clique communities among the graph's users."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

import pandas as pd

from graphrec.api.checks import Id, as_texts, check_choice, check_grouping_name, checked_whole
from graphrec.api.cliques import COMMUNITY_COLUMNS, sweep_table
from graphrec.api.frames import frame
from graphrec.api.session import Session, from_one_build
from graphrec.errors import InputError
from graphrec.store.lookups import community_members, similarity_edges

if TYPE_CHECKING:
    import networkx as nx


class Communities(Session):
    def communities(
        self,
        k: int | Literal["auto"] = 11,
        *,
        on: str = "ratings",
        method: str = "percolation",
        engine: str = "fast",
        name: str | None = None,
    ) -> pd.DataFrame:
        """Find k-clique communities (or with `method="cliques"`, maximal cliques), and store them.

        They replace the grouping of the same name, and become the one that `recommend` uses by default.
        "auto" takes the k from 3 to 14 whose communities recommend best on a validation split.
        """
        check_grouping_name(name)
        self._prepare_cliques([2 if k == "auto" else checked_whole("k", k)], on, method, engine)
        with self._job_on_data() as job:
            if k == "auto":
                from graphrec.evaluation.clique_size import choose_k

                stored = job.state.parts.get("similarity")
                k = choose_k(job.ratings, on, method, stored.parameters if stored else {})
            job.run("communities", k=k, on=on, method=method, engine=engine, name=name, latest=True)
            return self.grouping()

    def sweep(
        self, ks: Iterable[int], *, on: str = "ratings", method: str = "percolation", engine: str = "fast"
    ) -> pd.DataFrame:
        """For each k: the communities' count, and the share of users in any and in the largest."""
        from graphrec.jobs.communities import find_members

        ks = [checked_whole("k", k) for k in ks]
        self._prepare_cliques(ks, on, method, engine)
        with self._job_on_data() as job:
            return sweep_table(find_members(job, ks, on, method, engine))

    @from_one_build
    def grouping(self, name: str | None = None) -> pd.DataFrame:
        """A stored grouping (by default, the latest `communities` run) with its exact members."""
        part = self._reader.grouping(name)
        members = community_members(self._reader.database, part)
        rows = self._reader.run("communities", options={"grouping": part.for_queries["grouping"]})
        columns = (*COMMUNITY_COLUMNS[:-1], "genre", "members")
        return frame([row | {"members": members[row["community"]]} for row in rows], columns)

    @from_one_build
    def similarity_graph(self, users: Id | Iterable[Id] | None = None) -> "nx.Graph":
        """The stored similarity edges among some users, or all, undirected, with their `score`."""
        import networkx as nx

        self._serve(["similarity"])
        user_ids = None if users is None else as_texts(users)
        graph = nx.Graph()
        for user, others, scores in similarity_edges(
            self._reader.database, self._reader.state.parts["similarity"], user_ids
        ):
            graph.add_node(user)
            graph.add_weighted_edges_from(
                ((user, *edge) for edge in zip(others, scores, strict=True)), "score"
            )
        return graph

    def _prepare_cliques(self, ks: Sequence[int], on: str, method: str, engine: str) -> None:
        from graphrec.algorithms.cliques import ENGINES, METHODS
        from graphrec.jobs.communities import GRAPH_OF

        check_choice("on", on, GRAPH_OF)
        check_choice("method", method, METHODS)
        check_choice("engine", engine, ENGINES)
        if not ks or min(ks) < 2:
            raise InputError("k must be 2 or more: it is the number of users in the smallest clique.")
        if on == "ratings" and "similarity" in self._reader.refresh().parts:
            self._serve(["similarity"])
