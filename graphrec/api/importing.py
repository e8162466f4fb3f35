"""Chooses between Neo4j's offline importer and ordinary writes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from graphrec.api.session import Session
from graphrec.jobs.job import Job, exclusive
from graphrec.jobs.load import check_dataset, load_dataset
from graphrec.store.datasets import Counts
from graphrec_loader.dataset import Dataset


class Importing(Session):
    @contextmanager
    def _loaded(
        self, dataset: Dataset, check: Callable[[Job, Dataset], None] | None
    ) -> Iterator[tuple[Job, dict[str, Counts]]]:
        """Load a data set that passes `check`, and keep the job for what follows."""
        check_dataset(dataset)
        with self._turn():
            imported = self._import_offline(dataset)
            with exclusive(self._reader, adopt=self._adopt) as job:
                if check:
                    check(job, dataset)
                counts = load_dataset(
                    job, replace(dataset, ratings=dataset.ratings[:0]) if imported else dataset
                )
                if imported:
                    counts |= {
                        name: Counts(len(getattr(dataset, name))) for name in ("users", "movies", "ratings")
                    }
                del dataset
                yield job, counts

    def _import_offline(self, dataset: Dataset) -> bool:
        from graphrec.jobs.bulk import stage_ratings, suits_importer
        from graphrec.server.swap import swap_in

        if self._remote or not suits_importer(dataset):
            return False
        with exclusive(self._reader, adopt=self._adopt) as job:
            staging = stage_ratings(job, self._home, dataset)
        if staging:
            self.close()
            swap_in(self._home, staging)
        return staging is not None
