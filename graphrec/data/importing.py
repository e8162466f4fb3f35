"""Chooses between Neo4j's offline importer and ordinary writes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from graphrec.data.datasets import check_dataset, load_dataset
from graphrec.job import Job, exclusive
from graphrec.session import Session
from graphrec.store.loading.datasets import Counts
from graphrec_loader.dataset import Dataset


@contextmanager
def loaded(
    session: Session, dataset: Dataset, check: Callable[[Job, Dataset], None] | None
) -> Iterator[tuple[Job, dict[str, Counts]]]:
    """Load a data set that passes `check`, and keep the job for what follows."""
    check_dataset(dataset)
    with session.connection.turn():
        imported = _import_offline(session, dataset)
        with exclusive(session) as job:
            if check:
                check(job, dataset)
            counts = load_dataset(job, replace(dataset, ratings=dataset.ratings[:0]) if imported else dataset)
            if imported:
                counts |= {
                    name: Counts(len(getattr(dataset, name))) for name in ("users", "movies", "ratings")
                }
            del dataset
            yield job, counts


def _import_offline(session: Session, dataset: Dataset) -> bool:
    from graphrec.data.bulk import stage_ratings, suits_importer
    from graphrec.server.swap import swap_in

    if session.connection.remote or not suits_importer(dataset):
        return False
    with exclusive(session) as job:
        staging = stage_ratings(job, session.connection.home, dataset)
    if staging:
        session.close()
        swap_in(session.connection.home, staging)
    return staging is not None
