"""Recomputing derived edges."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from graphrec.api.checks import check_likeness
from graphrec.api.frames import frame
from graphrec.api.session import Session
from graphrec.jobs.job import DEFAULT_METHOD_PARTS, Job


class Building(Session):
    def build(self) -> pd.DataFrame:
        """Rebuild whatever is stale, with its own parameters, and whatever the default method lacks."""
        with self._job_on_data() as job:
            before = job.state.stamps
            job.ensure(*DEFAULT_METHOD_PARTS)
            job.refresh(list(job.state.parts))
            return _built_since(job, before)

    def build_items(self) -> pd.DataFrame:
        """Learn the SUGGESTS edges anew, with popularity and the newcomers' favourites."""
        return self._build({kind: {} for kind in DEFAULT_METHOD_PARTS})

    def build_content(self, *, facet: str | None = None, metric: str | None = None) -> pd.DataFrame:
        """Link each movie to those that most resemble it. See `similar` for `facet` and `metric`."""
        check_likeness(facet, metric)
        return self._build({"content": {"facet": facet, "metric": metric}})

    def build_similarity(
        self, *, raw: bool = False, neighbours: int | None = None, threshold: float | None = None
    ) -> pd.DataFrame:
        """Link each user to the most similar others by cosine, and each demographic profile likewise.

        `raw` compares the stars themselves, not 32 taste factors. With neither `neighbours` nor
        `threshold`, the number of neighbours is chosen so that communities at k = 11 come out well.
        """
        return self._build(
            {"similarity": {"raw": raw, "neighbours": neighbours, "threshold": threshold}, "profiles": {}}
        )

    def _build(self, parameters_by_kind: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
        with self._job_on_data() as job:
            before = job.state.stamps
            for kind, parameters in parameters_by_kind.items():
                job.run(kind, **parameters)
            return _built_since(job, before)


def _built_since(job: Job, before: Mapping[str, int]) -> pd.DataFrame:
    rows = [
        {"part": name, "built": part.build != before.get(name), "edges": part.summary.get("edges")}
        for name, part in job.state.parts.items()
    ]
    return frame(rows, ["part", "built", "edges"])
