"""Loading data sets."""

from dataclasses import asdict

import pandas as pd

from graphrec.api.frames import frame
from graphrec.api.session import FilePath, Session
from graphrec.jobs.job import DEFAULT_METHOD_PARTS, Job
from graphrec.jobs.load import load_dataset, refuse_other_sources
from graphrec.store.datasets import Counts


class Loading(Session):
    def load_movielens(
        self, path: FilePath | None = None, variant: str | None = None, *, build: bool = True
    ) -> pd.DataFrame:
        """Load MovieLens from a folder or zip, or download a `variant` (by default "100k").

        Returns how many rows of each table were added, changed and skipped. Unless `build` is false,
        it ends by building what the default method needs.
        """
        from graphrec_loader.movielens import read_movielens
        from graphrec_loader.movielens_download import fetch_movielens

        dataset = read_movielens(fetch_movielens(variant or "100k") if path is None else path, variant)
        with self._job() as job:
            refuse_other_sources(job, dataset)
            counts = load_dataset(job, dataset)
            del dataset
            return finish_loading(job, counts, build)


def finish_loading(job: Job, counts: dict[str, Counts], build: bool) -> pd.DataFrame:
    if build:
        job.ensure(*DEFAULT_METHOD_PARTS)
        job.refresh(DEFAULT_METHOD_PARTS)
    rows = [{"table": table} | asdict(count) for table, count in counts.items()]
    return frame(rows, ["table", "added", "changed", "skipped"])
