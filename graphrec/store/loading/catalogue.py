"""Adds what IMDb or TMDB knows to the graph's movies. Nothing that is already there is overwritten."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from numpy.typing import NDArray

from graphrec.store.database import Database, batches
from graphrec.store.edges import Nodes, create_edges
from graphrec.store.loading.datasets import Counts, property_rows, write_genres
from graphrec.store.reading.content import CREDITS, JOBS


def fill_movies(database: Database, movies: pd.DataFrame, refreshed: Sequence[str]) -> Counts:
    """Create the new movies, and fill the gaps of the others. `refreshed` properties are replaced."""
    rows = database.value(
        """MATCH (movie:Movie)
        RETURN collect([movie.movieId, keys(movie), [name IN $refreshed | movie[name]],
                        EXISTS { (movie)-[:IN_GENRE]->() }])""",
        refreshed=list(refreshed),
    )
    stored = {
        movie_id: (dict.fromkeys(keys) | dict(zip(refreshed, public, strict=True)), has_genres)
        for movie_id, keys, public, has_genres in rows
    }
    writes, counts = [], Counts()
    for row in property_rows(movies):
        known, has_genres = stored.get(row["movieId"], ({}, False))
        genres = row.pop("genres", [])
        news = {
            name: value
            for name, value in row.items()
            if name not in known or (name in refreshed and value != known[name])
        }
        if news or (genres and not has_genres):
            writes.append({"movieId": row["movieId"], "news": news, "genres": [] if has_genres else genres})
            counts.added += not known
            counts.changed += bool(known)
    database.write_rows(
        "UNWIND $rows AS row MERGE (movie:Movie {movieId: row.movieId}) SET movie += row.news", writes
    )
    write_genres(database, pd.DataFrame(writes, columns=["movieId", "genres"]))
    counts.skipped = len(movies) - counts.written
    return counts


def export_credits(database: Database) -> pd.DataFrame:
    """movieId, personId, name and job."""
    records = database.stream(
        """MATCH (movie:Movie)
        RETURN movie.movieId, [(movie)<-[credit:DIRECTED|WROTE|ACTED_IN]-(person)
                               | [person.personId, person.name, type(credit)]]"""
    )
    rows = [(movie, person, name, JOBS[kind]) for movie, people in records for person, name, kind in people]
    return pd.DataFrame(rows, columns=["movieId", "personId", "name", "job"], dtype="str")


def add_credits(database: Database, credits: pd.DataFrame) -> int:
    """Create these credits, which the graph lacks. Returns how many people are new."""
    count = "RETURN COUNT { (:Person) }"
    before = database.value(count)
    for job, rows in credits.groupby("job"):
        database.write_rows(
            f"""UNWIND $rows AS row
            MERGE (person:Person {{personId: row[0]}}) ON CREATE SET person.name = row[1]
            SET person:{job.capitalize()}""",
            rows.drop_duplicates("personId")[["personId", "name"]].to_numpy().tolist(),
        )
        details = {name: rows[name] for name in ("role", "order")}
        _link(database, CREDITS[job], {"Person": rows["personId"], "Movie": rows["movieId"]}, details)
    return database.value(count) - before


def add_keywords(database: Database, keywords: pd.DataFrame) -> Counts:
    """A keyword is a tag that no user need have given. Its `count` stays the number of users who did."""
    if keywords.empty:
        return Counts()
    stored = database.value(
        "MATCH (movie)-[has:HAS_TAG]->(tag) RETURN collect([movie.movieId, tag.name, has.keyword])"
    )
    is_keyword = {(movie_id, name): marked for movie_id, name, marked in stored}
    pairs = list(zip(keywords["movieId"], keywords["keyword"], strict=True))
    new = keywords[[pair not in is_keyword for pair in pairs]]
    tagged = [pair for pair in pairs if not is_keyword.get(pair, True)]
    database.write_rows("UNWIND $rows AS name MERGE (:Tag {name: name})", new["keyword"].unique().tolist())
    details = {"count": pd.Series(0, new.index), "keyword": pd.Series(True, new.index)}
    _link(database, "HAS_TAG", {"Movie": new["movieId"], "Tag": new["keyword"]}, details)
    database.write_rows(
        """UNWIND $rows AS row MATCH (:Movie {movieId: row[0]})-[has:HAS_TAG]->(:Tag {name: row[1]})
        SET has.keyword = true""",
        tagged,
    )
    return Counts(len(new), len(tagged), len(pairs) - len(new) - len(tagged))


def _link(database: Database, kind: str, ends: dict[str, pd.Series], details: dict[str, pd.Series]) -> None:
    """Create an edge for each row. `ends` holds the ids of the sources and then of the targets, by label."""
    (rows, sources), (columns, targets) = (_coded(label, ids) for label, ids in ends.items())
    values = {name: column.to_numpy(object, na_value=None) for name, column in details.items()}
    create = partial(create_edges, kind=kind, sources=sources, targets=targets)
    for batch in batches(len(rows)):
        some = {name: column[batch] for name, column in values.items()}
        database.transaction(partial(create, rows=rows[batch], columns=columns[batch], values=some))


def _coded(label: str, ids: pd.Series) -> tuple[NDArray, Nodes]:
    codes, distinct = pd.factorize(ids)
    return codes, Nodes.keyed(label, distinct)
