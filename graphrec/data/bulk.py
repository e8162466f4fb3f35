"""Fills an empty local graph with Neo4j's offline importer.

The edges of the default method are computed first, from the files, and imported together with the ratings.
So a new home's server starts only once, and no rating travels through it in either direction.
"""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from graphrec.job import Job, builder
from graphrec.server.home import Home
from graphrec.server.importer import run_importer
from graphrec.session import Session
from graphrec.store.builds import Draft
from graphrec.store.import_files import ImportFiles
from graphrec.store.loading.datasets import Counts
from graphrec.store.loading.importing import GraphImport, fits_importer
from graphrec.store.reading.export import export_movies
from graphrec_loader.dataset import Dataset

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.ratings import Ratings

log = logging.getLogger("graphrec")
DRAFTED_PARTS = ("items", "content")
"""The parts whose builders have a `draft(ratings, movies, traits)`, which needs no database."""


def suits_importer(session: Session, dataset: Dataset) -> bool:
    # A rating counts three times: a server would write it, read it back, and write what is built on it.
    connection = session.connection
    return (
        connection.repays_import(3 * len(dataset.ratings))
        and fits_importer(dataset)
        and connection.is_empty()
    )


class BulkLoad:
    """Once this is made, the data set's large table of ratings is no longer needed."""

    def __init__(self, staging: Home, dataset: Dataset, parts: Sequence[str]) -> None:
        log.info("Importing %s: %s ratings.", dataset.name, f"{len(dataset.ratings):,}")
        self._staging, self._files = staging, ImportFiles(staging.neo4j)
        self._graph = GraphImport(self._files)
        self.counts = {name: Counts(len(getattr(dataset, name))) for name in ("users", "movies", "ratings")}
        self.rest = self._graph.add_dataset(dataset)
        """What the importer does not take, and the server must write afterwards."""
        self._kinds = [kind for kind in DRAFTED_PARTS if kind in parts]
        self._indexed = _indexed(dataset) if parts else None
        self._drafts: dict[str, Draft] = {}

    def run(self, session: Session) -> None:
        if self._indexed:
            self._add_drafts(*self._indexed)
        self._graph.add_metadata(self.rest.name, last_build=len(self._kinds))
        run_importer(self._staging, self._files.arguments)
        session.connection.fill_from(self._staging)

    def hand_to(self, job: Job) -> None:
        """Spare the job that finishes the load from reading the ratings back, and from computing again."""
        if self._indexed:
            movies = export_movies(job.database).set_index("movieId").sort_index()
            # Finishing the load counted as the first change. Any later one must leave these builds stale.
            revisions = {"ratings": 1, "catalogue": 1}
            job.begin_with(replace(self._indexed[0], movies=movies), revisions, self._drafts)

    def _add_drafts(self, ratings: Ratings, traits: Traits) -> None:
        movies = _with_popularity(ratings)
        for build, kind in enumerate(self._kinds, 1):
            began, draft = time.time(), builder(kind).draft(ratings, movies, traits)
            number = build if self._graph.add_draft(draft, build) else None
            self._drafts[kind] = replace(draft, imported_as=number, seconds=time.time() - began)


def _indexed(dataset: Dataset) -> tuple[Ratings, Traits]:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.ratings import GIVEN, IMPLICIT, INFERRED, Ratings

    table = dataset.ratings
    kinds = np.full(len(table), GIVEN, np.int8)
    for name, kind in (("implicit", IMPLICIT), ("inferred", INFERRED)):
        if name in table:
            kinds[table[name].to_numpy(bool, na_value=False)] = kind
    users = dataset.users[["userId", "age", "gender", "occupation"]]
    ratings = Ratings.from_tables(table.assign(kind=kinds), dataset.movies, users)
    return ratings, Traits.from_tables(dataset.movies, tags=dataset.tags)


def _with_popularity(ratings: Ratings) -> pd.DataFrame:
    """The movies as `Session.movies` will give them, once their popularity has been built."""
    from graphrec.algorithms.popularity import listed_copies, prior

    copies, ids = listed_copies(ratings), ratings.movies.index
    is_listed = copies == np.arange(len(copies))
    return ratings.movies.assign(
        popularity=np.where(is_listed, prior(ratings), np.nan), sameAs=ids[copies].where(~is_listed)
    )
