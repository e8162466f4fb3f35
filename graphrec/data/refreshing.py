"""What is built at the end of a load."""

import logging

from graphrec.job import DEFAULT_METHOD_PARTS, REBUILD_SHARE, Job
from graphrec.store.listing import settle_listing
from graphrec.store.loading.written import LARGE_GRAPH_RATINGS
from graphrec.store.state import count_contents

log = logging.getLogger("graphrec")


def refresh_after_load(job: Job, more_parts: tuple[str, ...], *, only_ratings: bool) -> None:
    """`only_ratings` says that the load told nothing new about any film, from which edges could be made."""
    if only_ratings and _edges_can_wait(job):
        _refresh_trends(job)
        return
    # Once content has been built, a load keeps it fresh.
    parts = {*DEFAULT_METHOD_PARTS, *more_parts, "content"}
    job.refresh([name for name in job.state.parts if name in parts])
    job.ensure(*DEFAULT_METHOD_PARTS, *more_parts)


def _edges_can_wait(job: Job) -> bool:
    state = job.state
    if not state.parts.keys() >= set(DEFAULT_METHOD_PARTS):
        return False
    items = state.parts["items"]
    learned_from = items.summary.get("ratingCount", 0)
    changed = max(job.written.count, state.changed_ratings(items, count_contents(job.database)["ratings"]))
    return learned_from >= LARGE_GRAPH_RATINGS and changed <= REBUILD_SHARE * learned_from


def _refresh_trends(job: Job) -> None:
    trending = job.state.parts["trending"]
    if trending.inputs["ratings"] != job.revisions["ratings"]:
        # Only a listed film gets a trend, and the file may have named new ones.
        job.database.transaction(settle_listing)
        job.run("trending", **trending.parameters)
    if job.state.is_stale("items"):
        log.info(
            f"The trends are up to date. The edges between films wait until {REBUILD_SHARE:.0%} of the "
            "ratings have changed, or for `graphrec build`."
        )
