"""Adds and corrects a service's own films. It needs no job lock, so it never waits for a rebuild."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from graphrec.errors import InputError, NotFoundError
from graphrec.store.database import Database, Transaction, batches
from graphrec.store.listing import settle_listing
from graphrec.store.loading.datasets import Counts
from graphrec.store.people.entries import COUNT_CHANGE, journalled
from graphrec.store.reading.content import CREDITS
from graphrec_loader.formats.movies import DATES, PEOPLE, Film

_FILMS_AT_ONCE = 2000
_LINKED = ("genres", *PEOPLE)


def write_films(database: Database, films: Sequence[Film], *, must_exist: bool = False) -> Counts:
    """Each batch is whole or not there, and lists follow it from its commit on."""

    def write(transaction: Transaction, batch: slice) -> tuple[int, int]:
        # A new movie raises the ratings' revision, though it changes no rating.
        with journalled(transaction, pairs=[]):
            return _write(transaction, films[batch], must_exist)

    counts = Counts()
    for batch in batches(len(films), _FILMS_AT_ONCE):
        added, changed = database.transaction(partial(write, batch=batch))
        counts.added += added
        counts.changed += changed
    counts.skipped = len(films) - counts.written
    return counts


def _write(transaction: Transaction, films: Sequence[Film], must_exist: bool) -> tuple[int, int]:
    stored = _read(transaction, [film["movieId"] for film in films])
    changes, added = {}, 0
    for film in films:
        movie_id = film["movieId"]
        known = stored.get(movie_id, {})
        if must_exist and not known:
            raise NotFoundError(f'There is no movie with the id "{movie_id}".')
        _check_dates(known | film)
        if news := {name: value for name, value in film.items() if _differs(name, value, known.get(name))}:
            changes[movie_id] = news
            added += not known
    if not changes:
        return 0, 0
    transaction.run(
        "UNWIND $rows AS row MERGE (movie:Movie {movieId: row[0]}) SET movie += row[1]",
        rows=[
            [movie_id, {name: _stored_form(value) for name, value in news.items() if name not in _LINKED}]
            for movie_id, news in changes.items()
        ],
    )
    for name in _LINKED:
        if rows := [[movie_id, news[name] or []] for movie_id, news in changes.items() if name in news]:
            transaction.run(_SET_GENRES if name == "genres" else _set_credits(PEOPLE[name]), rows=rows)
    transaction.run(COUNT_CHANGE, step=added)
    settle_listing(transaction, catalogue_changed=True)
    return added, len(changes) - added


def _read(transaction: Transaction, movie_ids: list[str]) -> dict[str, Film]:
    people = ", ".join(
        f"""{name}: COLLECT {{
          MATCH (movie)<-[credit:{CREDITS[job]}]-(person) RETURN person.name ORDER BY credit.order
        }}"""
        for name, job in PEOPLE.items()
    )
    (films,) = transaction.run(
        f"""UNWIND $ids AS id MATCH (movie:Movie {{movieId: id}})
        RETURN collect(movie {{.*, genres: [(movie)-[:IN_GENRE]->(genre) | genre.name], {people}}})""",
        ids=movie_ids,
    ).value()
    return {film["movieId"]: film for film in films}


def _check_dates(film: Film) -> None:
    start, end = map(film.get, DATES)
    if start is not None and end is not None and end <= start:
        raise InputError(f'Movie "{film["movieId"]}": availableUntil would not be after availableFrom.')


def _stored_form(value: Any) -> Any:
    """What is empty or false is not stored."""
    return None if value is False or value == [] else value


def _differs(name: str, value: Any, stored: Any) -> bool:
    if name == "genres":
        return set(value or ()) != set(stored or ())
    return _stored_form(value) != _stored_form(stored)


_SET_GENRES = """UNWIND $rows AS row MATCH (movie:Movie {movieId: row[0]})
    CALL (movie) { MATCH (movie)-[link:IN_GENRE]->() DELETE link }
    FOREACH (name IN row[1] | MERGE (genre:Genre {name: name}) MERGE (movie)-[:IN_GENRE]->(genre))
    WITH count(*) AS done MATCH (genre:Genre) WHERE NOT EXISTS { (genre)--() } DELETE genre"""


def _set_credits(job: str) -> str:
    """A catalogue gives people no ids, so their names serve. Those who stay keep their ids and roles."""
    return f"""UNWIND $rows AS row MATCH (movie:Movie {{movieId: row[0]}})
        CALL (movie, row) {{
          MATCH (movie)<-[credit:{CREDITS[job]}]-(person) WHERE NOT person.name IN row[1] DELETE credit
          WITH person WHERE NOT EXISTS {{ (person)--() }} DELETE person
        }}
        WITH movie, row UNWIND range(0, size(row[1]) - 1) AS place
        WITH movie, place, row[1][place] AS name
        WITH *, head([(movie)<-[:{CREDITS[job]}]-(known {{name: name}}) | known.personId]) AS knownId
        MERGE (person:Person {{personId: coalesce(knownId, 'name:' + name)}})
        SET person:{job.capitalize()}, person.name = name
        MERGE (person)-[credit:{CREDITS[job]}]->(movie) SET credit.order = place"""
