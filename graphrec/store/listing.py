"""Which movies lists may show.

Queries list a movie only if it has a `graphrecPrior` and, where time counts, a `graphrecTrend`. So a movie
that is hidden, or outside its dates, has these two put aside until it returns. Its ratings and edges stay.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from graphrec.store.builds import Build
from graphrec.store.database import Database, Transaction
from graphrec.store.state import State

COUNT_CATALOGUE_CHANGE = (
    "MATCH (graph:Graphrec) SET graph.catalogueRevision = graph.catalogueRevision + $step"
)
_IS_WITHHELD = """coalesce(movie.hidden OR movie.availableFrom > timestamp() / 1000
                   OR movie.availableUntil <= timestamp() / 1000, false)"""
_SETTLE = f"""MATCH (graph:Graphrec {{adopted: false}})
    CALL () {{
      MATCH (movie:Movie) WHERE {_IS_WITHHELD}
        AND coalesce(movie.graphrecPrior, movie.graphrecTrend) IS NOT NULL
      SET movie.graphrecWithheldPrior = coalesce(movie.graphrecPrior, movie.graphrecWithheldPrior),
          movie.graphrecWithheldTrend = coalesce(movie.graphrecTrend, movie.graphrecWithheldTrend)
      REMOVE movie.graphrecPrior, movie.graphrecTrend
      RETURN count(*) AS withheld
    }}
    CALL () {{  // A movie that no build has seen starts with no likes and no trend.
      MATCH (:GraphrecPart {{name: 'popularity'}})
      WITH CASE WHEN EXISTS {{ (:GraphrecPart {{name: 'trending'}}) }} THEN 0.0 END AS noTrend
      MATCH (movie:Movie) WHERE movie.graphrecSameAs IS NULL
        AND (movie.graphrecPrior IS NULL OR (movie.graphrecTrend IS NULL AND noTrend IS NOT NULL))
        AND NOT {_IS_WITHHELD}
      SET movie.graphrecPrior = coalesce(movie.graphrecPrior, movie.graphrecWithheldPrior, 0.0),
          movie.graphrecTrend = coalesce(movie.graphrecTrend, movie.graphrecWithheldTrend, noTrend),
          movie.graphrecStanding = coalesce(movie.graphrecStanding, 'no likes yet')
      REMOVE movie.graphrecWithheldPrior, movie.graphrecWithheldTrend
      RETURN count(*) AS listed
    }}
    RETURN withheld + listed AS changed"""
_NOTE_NEXT_DATE = """MATCH (graph:Graphrec {adopted: false})
    CALL () {
      MATCH (movie:Movie) UNWIND [movie.availableFrom, movie.availableUntil] AS date
      WITH date WHERE date > $settledAt RETURN min(date) AS next
    }
    SET graph.listingDue = next"""


def settle_listing(transaction: Transaction, *, catalogue_changed: bool = False) -> None:
    """List what may be listed now and nothing else, and note when that next changes by itself."""
    transaction.run(COUNT_CATALOGUE_CHANGE, step=0)
    # Taken first, so that a date which passes during this transaction is still due after it.
    (settled_at,) = transaction.run("RETURN timestamp() / 1000").value()
    has_changed = any(transaction.run(_SETTLE).value())
    transaction.run(_NOTE_NEXT_DATE, settledAt=settled_at)
    transaction.run(COUNT_CATALOGUE_CHANGE, step=int(catalogue_changed or has_changed)).consume()


@contextmanager
def settled_at_switch(build: Build) -> Iterator[None]:
    """Goes around a build's writes of either property, since the catalogue may change while it runs."""
    # Every writer locks the metadata before any movie, so that none of them deadlock.
    build.at_switch(COUNT_CATALOGUE_CHANGE, step=0)
    yield
    build.at_switch(_SETTLE)


def settle_if_due(database: Database, state: State) -> bool:
    """Costs no query unless a date of availability has passed. Returns whether one had."""
    if state.loading or state.listing_due is None or time.time() < state.listing_due:
        return False
    # A build may have settled the movies already, but what was read from the catalogue must still expire.
    database.transaction(lambda transaction: settle_listing(transaction, catalogue_changed=True))
    return True


def withheld_movies(database: Database) -> frozenset[str]:
    """The ids of the movies that are hidden or outside their dates."""
    return frozenset(
        database.value(
            f"""MATCH (:Graphrec {{adopted: false}}), (movie:Movie) WHERE {_IS_WITHHELD}
            RETURN collect(movie.movieId)"""
        )
    )
