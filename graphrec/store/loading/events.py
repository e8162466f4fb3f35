"""Writes a batch of events in one transaction, as one RATED edge for each user and film."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from graphrec.store.database import Database, Transaction
from graphrec.store.edges import Nodes, create_edges
from graphrec.store.latest_likes import Pair
from graphrec.store.loading.datasets import Counts
from graphrec.store.loading.ratings import replace_ratings
from graphrec.store.loading.strength import Rated, after_event
from graphrec.store.loading.written import COLUMNS
from graphrec.store.people.entries import COUNT_CHANGE, LOCK_USER, journalled, lock_for_entries
from graphrec.store.people.erasure import erased_among
from graphrec_loader.dataset import Event

UNKNOWN_MOVIE = "There is no such movie. Add it to the catalogue first."
ERASED = "This user was deleted. Only an event with a later timestamp is taken."


@dataclass
class Outcome:
    """`refused` says why each event that was left out was, by its place in the batch."""

    users: Counts = field(default_factory=Counts)
    ratings: Counts = field(default_factory=Counts)
    refused: dict[int, str] = field(default_factory=dict)
    written: dict[Pair, Rated] = field(default_factory=dict)

    def table(self) -> pd.DataFrame:
        rows = [(*pair, rated["rating"], rated.get("timestamp", 0)) for pair, rated in self.written.items()]
        return pd.DataFrame(rows, columns=COLUMNS)


def write_loaded_events(database: Database, events: Sequence[Event]) -> Outcome:
    """For a job, which keeps track of its own writes. Users that are new are created."""

    def write(transaction: Transaction) -> Outcome:
        lock_for_entries(transaction)
        return _write(transaction, events, None)

    return database.transaction(write)


def write_posted_events(database: Database, events: Sequence[Event], now: int) -> Outcome:
    """The same outside a job. `now` dates the events that have no time of their own."""

    def write(transaction: Transaction) -> Outcome:
        with journalled(transaction, [event[:2] for event in events]):
            return _write(transaction, events, now)

    return database.transaction(write)


def _write(transaction: Transaction, events: Sequence[Event], now: int | None) -> Outcome:
    refused = _refusals(transaction, events)
    taken = [event for place, event in enumerate(events) if place not in refused]
    pairs = dict.fromkeys(event[:2] for event in taken)
    users, stored, unrated = _lock_and_read(transaction, list(pairs))
    ratings: dict[Pair, Any] = dict(stored)
    undated: Counter[tuple] = Counter()
    for event in taken:
        if (pair := event[:2]) not in unrated:
            if event.timestamp is None and event.plays is None and event.progress is None:
                # With no times to tell them apart, the same row several times in one batch is a rewatch.
                undated[event] += 1
                event = event._replace(plays=undated[event])
            ratings[pair] = after_event(ratings.get(pair), event, now)
    new = {pair: rated for pair, rated in ratings.items() if pair not in stored}
    changes = {pair: ratings[pair] for pair, rated in stored.items() if ratings[pair] != rated}
    if new:
        _create(transaction, new)
    if changes:
        replace_ratings(transaction, [[*pair, rated] for pair, rated in changes.items()])
    transaction.run(COUNT_CHANGE, step=len(new) + len(changes)).consume()
    counts = Counts(len(new), len(changes), len(pairs) - len(new) - len(changes))
    return Outcome(users, counts, refused, new | changes)


def _refusals(transaction: Transaction, events: Sequence[Event]) -> dict[int, str]:
    erased_at = erased_among(transaction, {event.user_id for event in events})
    (unknown,) = transaction.run(
        "UNWIND $ids AS id WITH id WHERE NOT EXISTS { (:Movie {movieId: id}) } RETURN collect(id)",
        ids=list({event.movie_id for event in events}),
    ).value()
    unknown = set(unknown)
    return {
        place: UNKNOWN_MOVIE if event.movie_id in unknown else ERASED
        for place, event in enumerate(events if unknown or erased_at else ())
        if event.movie_id in unknown or (event.timestamp or 0) <= erased_at.get(event.user_id, -1)
    }


def _lock_and_read(
    transaction: Transaction, pairs: list[Pair]
) -> tuple[Counts, dict[Pair, Rated], set[Pair]]:
    """How many users are new, the ratings that these pairs have, and the pairs that people un-rated."""
    place_of: dict[str, int] = {}
    wanted: dict[str, list[int]] = {}
    for user_id, movie_id in pairs:
        wanted.setdefault(user_id, []).append(place_of.setdefault(movie_id, len(place_of)))
    movies = Nodes.movies(list(place_of))
    # Each user's edges are walked once. A search for each pair would walk them again for each event.
    result = transaction.run(
        f"""WITH {movies.listed("$movieIds")} AS movies
        UNWIND $wanted AS row
        MERGE (user:User {{userId: row[0]}}) {LOCK_USER}
        WITH user, [place IN row[1] | movies[place]] AS own
        WITH user, [(user)-[rated:RATED]->(movie) WHERE movie IN own
                    | [movie.movieId, properties(rated)]] AS ratings
        WHERE ratings <> [] OR user.graphrecUnrated IS NOT NULL
        RETURN collect([user.userId, ratings, coalesce(user.graphrecUnrated, [])])""",
        movieIds=list(place_of),
        wanted=list(wanted.items()),
    )
    (rows,) = result.value()
    added = result.consume().counters.nodes_created
    return (
        Counts(added, 0, len(wanted) - added),
        {(user_id, movie_id): rated for user_id, ratings, _ in rows for movie_id, rated in ratings},
        {(user_id, movie_id) for user_id, _, movie_ids in rows for movie_id in movie_ids},
    )


def _create(transaction: Transaction, ratings: Mapping[Pair, Rated]) -> None:
    (rows, user_ids), (columns, movie_ids) = (
        pd.factorize(np.array(ids, object)) for ids in zip(*ratings, strict=True)
    )
    values = {
        name: np.fromiter((rated.get(name) for rated in ratings.values()), object, len(ratings))
        for name in sorted(set().union(*ratings.values()))
    }
    create_edges(transaction, "RATED", Nodes.users(user_ids), Nodes.movies(movie_ids), rows, columns, values)
