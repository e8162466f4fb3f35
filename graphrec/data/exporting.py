"""Taking data out of the graph."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from graphrec.checks import FilePath, Id, check_choice, checked_user
from graphrec.data import export_files as writing
from graphrec.errors import InputError
from graphrec.frames import frame
from graphrec.job import require_parts
from graphrec.session import Session, empty_graph_error, from_one_build
from graphrec.store.reading.content import export_resemblances
from graphrec.store.reading.export import export_edges, export_movies
from graphrec.store.reading.tables import membership_table, rating_parts, user_table
from graphrec.store.retry import retried
from graphrec.store.state import count_contents, grouping_part

GRAPHS = ("similarity", "items", "content")
TABLES = ("ratings", "movies", "users", "history", "groupings", *GRAPHS)


@retried
def table(
    session: Session, what: str, *, user: Id | None = None, grouping: str | None = None
) -> pd.DataFrame:
    """One of the graph's tables."""
    return pd.concat(_table_parts(session, what, user, grouping), ignore_index=True)


@retried
def export(
    session: Session,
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
        rows = write(_table_parts(session, what, user, grouping), target)
    elif what in GRAPHS:
        edges = table(session, what, user=user, grouping=grouping)
        rows = writing.write_graphml(
            table(session, "users" if what == "similarity" else "movies"), edges, target
        )
    else:
        raise InputError(f"GraphML is for {', '.join(GRAPHS)}. Write {what} as .csv or .parquet.")
    return frame([{"file": str(target), "rows": rows}], ["file", "rows"])


def _table_parts(
    session: Session, what: str, user: Id | None, grouping: str | None
) -> Iterable[pd.DataFrame]:
    check_choice("what to export", what, TABLES)
    if (user is not None) != (what == "history"):
        raise InputError("--user goes with `export history`, and that needs it.")
    if grouping is not None and what != "groupings":
        raise InputError("--grouping goes with `export groupings`.")
    database = session.database
    session.refresh().require_complete()
    if not count_contents(database)["movies"]:
        raise empty_graph_error()
    if what == "ratings":
        return rating_parts(database)
    if user is not None:
        return [_history_table(session, checked_user(user))]
    if what == "groupings":
        return [_membership_table(session, grouping)]
    if what in GRAPHS:
        return [_edge_table(session, what)]
    return [user_table(database) if what == "users" else _movie_table(session)]


def _movie_table(session: Session) -> pd.DataFrame:
    movies = export_movies(session.database).sort_values("movieId")
    lists = {name: movies[name].map("|".join).astype("str") for name in ("otherTitles", "genres")}
    return movies.assign(**lists).drop(columns=["popularity", "sameAs", "standing", "availableFrom"])


def _history_table(session: Session, user_id: str) -> pd.DataFrame:
    session.require_user(user_id)
    columns = ["movieId", "kind", "rating", "timestamp"]
    entries = frame(session.run("history", userId=user_id), columns)
    entries = entries.astype(dict(zip(columns, ["str", "str", "float64", "Int64"], strict=True)))
    movies = session.movies().loc[entries["movieId"], ["movieId", "title", "year", "imdbId", "tmdbId"]]
    table = movies.reset_index(drop=True).join(entries[columns[1:]])
    table.insert(0, "userId", user_id)
    return table


@from_one_build
def _membership_table(session: Session, name: str | None) -> pd.DataFrame:
    state = session.state
    parts = [state.parts[grouping_part(stored)] for stored in state.groupings]
    if name is not None or not parts:
        parts = [session.grouping(name)]
    return membership_table(session.database, parts)


@from_one_build
def _edge_table(session: Session, name: str) -> pd.DataFrame:
    require_parts(session, [name])
    database, part = session.database, session.state.parts[name]
    if name == "content":
        edges = export_resemblances(database, part)
    else:
        if name == "similarity":
            kind, value, nodes = "SIMILAR_TO", "score", ("User", pd.Index(user_table(database)["userId"]))
        else:
            kind, value, nodes = "SUGGESTS", "weight", ("Movie", session.movies().index)
        matrix, ids = export_edges(database, kind, part, nodes, nodes, value).tocoo(), nodes[1]
        edges = pd.DataFrame({"source": ids[matrix.row], "target": ids[matrix.col], "score": matrix.data})
    return edges.sort_values(["source", "score", "target"], ascending=[True, False, True])
