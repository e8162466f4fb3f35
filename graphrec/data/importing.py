"""Loads a data set of ratings, by Neo4j's offline importer or by ordinary writes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from graphrec.data.datasets import check_dataset, load_dataset
from graphrec.job import Job, exclusive
from graphrec.server.swap import staging_folder
from graphrec.session import Session
from graphrec.store.loading.datasets import Counts
from graphrec_loader.dataset import Dataset


@contextmanager
def loaded(
    session: Session, dataset: Dataset, check: Callable[[Job, Dataset], None] | None, parts: Sequence[str]
) -> Iterator[tuple[Job, dict[str, Counts]]]:
    """Load a data set that passes `check`, and keep the job, which will build these `parts` next.

    A caller that holds no reference to the data set lets its memory be freed before those builds.
    """
    from graphrec.data.bulk import BulkLoad, suits_importer

    check_dataset(dataset)
    with session.connection.turn():
        bulk = None
        if suits_importer(session, dataset):
            with staging_folder(session.connection.home) as staging:
                bulk = BulkLoad(staging, dataset, parts)
                dataset = bulk.rest
                bulk.run(session)
            session.forget_state()
        with exclusive(session) as job:
            if check and not bulk:
                check(job, dataset)
            counts = load_dataset(job, dataset)
            if bulk:
                counts |= bulk.counts
                bulk.hand_to(job)
            del dataset, bulk
            yield job, counts
