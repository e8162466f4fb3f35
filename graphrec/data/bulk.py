"""Loads millions of ratings into an empty local graph with Neo4j's offline importer."""

import logging

from graphrec.job import Job
from graphrec.server.home import Home
from graphrec.server.jars import PINNED
from graphrec.server.java import run_admin_tool
from graphrec.server.swap import discard_staging, staging_home
from graphrec.store.loading.import_files import fits_importer, write_import_files
from graphrec.store.reading.lookups import holds_data
from graphrec_loader.dataset import Dataset

log = logging.getLogger("graphrec")
FEWEST_RATINGS = 2_000_000
"""Below this, restarting the server costs more than the importer saves."""


def suits_importer(dataset: Dataset) -> bool:
    return len(dataset.ratings) >= FEWEST_RATINGS and fits_importer(dataset)


def stage_ratings(job: Job, home: Home, dataset: Dataset) -> Home | None:
    """Import beside the running server. Returns None if the graph holds anything that a swap would lose."""
    if holds_data(job.database):
        return None
    log.info("Importing %s: %s ratings. Neo4j then restarts.", dataset.name, f"{len(dataset.ratings):,}")
    staging = staging_home(home)
    try:
        arguments = write_import_files(dataset, staging.neo4j)
        run_admin_tool(staging, PINNED, "database", "import", "full", "neo4j", "--strict", *arguments)
        if not holds_data(job.database):
            return staging
    except BaseException:
        discard_staging(home)
        raise
    discard_staging(home)
    return None
