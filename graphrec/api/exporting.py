"""Taking data out of the graph."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from graphrec.api.checks import Id, check_choice, checked_user
from graphrec.api.frames import frame
from graphrec.api.session import FilePath, Session, from_one_build
from graphrec.errors import InputError
from graphrec.jobs import writing
from graphrec.jobs.reader import empty_graph_error
from graphrec.store.content import export_resemblances
from graphrec.store.export import export_edges, export_movies
from graphrec.store.repeating import repeatable
from graphrec.store.state import count_contents, grouping_part
from graphrec.store.tables import membership_table, rating_parts, user_table

GRAPHS = ("similarity", "items", "content")
TABLES = ("ratings", "movies", "users", "history", "groupings", *GRAPHS)


class Exporting(Session):
    @repeatable
    def table(self, what: str, *, user: Id | None = None, grouping: str | None = None) -> pd.DataFrame:
        """One of the graph's tables.

        "ratings", "movies" and "users" are as `load_ratings` takes them, and a `user`'s "history" as
        `load_history` does. "groupings" has each community's users, for all or for one `grouping`.
        "similarity" has the edges between users, and "items" and "content" those between movies.
        """
        return pd.concat(self._table_parts(what, user, grouping), ignore_index=True)

    @repeatable
    def export(
        self,
        what: str,
        path: FilePath,
        *,
        user: Id | None = None,
        grouping: str | None = None,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """Write a `table` as .csv, .csv.gz or .parquet or, if it holds edges, as .graphml."""
        target = Path(path).expanduser()
        ending = writing.checked_target(target, overwrite)
        if ending != ".graphml":
            write = writing.write_parquet if ending == ".parquet" else writing.write_csv
            rows = write(self._table_parts(what, user, grouping), target)
        elif what in GRAPHS:
            edges = self.table(what, user=user, grouping=grouping)
            rows = writing.write_graphml(
                self.table("users" if what == "similarity" else "movies"), edges, target
            )
        else:
            raise InputError(f"GraphML is for {', '.join(GRAPHS)}. Write {what} as .csv or .parquet.")
        return frame([{"file": str(target), "rows": rows}], ["file", "rows"])

    def _table_parts(self, what: str, user: Id | None, grouping: str | None) -> Iterable[pd.DataFrame]:
        check_choice("what to export", what, TABLES)
        if (user is not None) != (what == "history"):
            raise InputError("--user goes with `export history`, and that needs it.")
        if grouping is not None and what != "groupings":
            raise InputError("--grouping goes with `export groupings`.")
        database = self._reader.database
        self._reader.refresh().require_complete()
        if not count_contents(database)["movies"]:
            raise empty_graph_error()
        if what == "ratings":
            return rating_parts(database)
        if user is not None:
            return [self._history_table(checked_user(user))]
        if what == "groupings":
            return [self._membership_table(grouping)]
        if what in GRAPHS:
            return [self._edge_table(what)]
        return [user_table(database) if what == "users" else self._movie_table()]

    def _movie_table(self) -> pd.DataFrame:
        movies = export_movies(self._reader.database).sort_values("movieId")
        lists = {name: movies[name].map("|".join).astype("str") for name in ("otherTitles", "genres")}
        return movies.assign(**lists).drop(columns=["popularity", "sameAs"])

    def _history_table(self, user_id: str) -> pd.DataFrame:
        self._reader.require_user(user_id)
        columns = ["movieId", "kind", "rating", "timestamp"]
        entries = frame(self._reader.run("history", userId=user_id), columns)
        entries = entries.astype(dict(zip(columns, ["str", "str", "float64", "Int64"], strict=True)))
        movies = self._reader.movies().loc[
            entries["movieId"], ["movieId", "title", "year", "imdbId", "tmdbId"]
        ]
        table = movies.reset_index(drop=True).join(entries[columns[1:]])
        table.insert(0, "userId", user_id)
        return table

    @from_one_build
    def _membership_table(self, name: str | None) -> pd.DataFrame:
        state = self._reader.state
        parts = [state.parts[grouping_part(stored)] for stored in state.groupings]
        if name is not None or not parts:
            parts = [self._reader.grouping(name)]
        return membership_table(self._reader.database, parts)

    @from_one_build
    def _edge_table(self, name: str) -> pd.DataFrame:
        self._serve([name])
        database, part = self._reader.database, self._reader.state.parts[name]
        if name == "content":
            edges = export_resemblances(database, part)
        else:
            if name == "similarity":
                kind, value, nodes = "SIMILAR_TO", "score", ("User", pd.Index(user_table(database)["userId"]))
            else:
                kind, value, nodes = "SUGGESTS", "weight", ("Movie", self._reader.movies().index)
            matrix, ids = export_edges(database, kind, part, nodes, nodes, value).tocoo(), nodes[1]
            edges = pd.DataFrame({"source": ids[matrix.row], "target": ids[matrix.col], "score": matrix.data})
        return edges.sort_values(["source", "score", "target"], ascending=[True, False, True])
