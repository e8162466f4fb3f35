"""Clustering users."""

import logging
from collections.abc import Iterable
from numbers import Integral
from typing import Literal

import pandas as pd

from graphrec.audience.communities import grouping
from graphrec.checks import as_texts, check_choice, check_grouping_name, checked_whole
from graphrec.errors import InputError
from graphrec.job import job_on_data
from graphrec.session import Session

log = logging.getLogger("graphrec")
Names = str | Iterable[str] | None
Count = int | Literal["auto"]
MAX_SEED = 2**32 - 1


def clusters(
    session: Session,
    method: str = "kmeans",
    *,
    on: str | None = None,
    count: Count = "auto",
    genres: Names = None,
    tags: Names = None,
    seed: int = 0,
    name: str | None = None,
) -> pd.DataFrame:
    """Cluster the users, and store the result as the grouping `name` (by default, ON-METHOD)."""
    from graphrec.algorithms.clusters.clustering import METHODS

    check_choice("method", method, METHODS)
    on, names = _checked_settings(on, genres, tags, count, seed)
    name = f"{on}-{method}" if name is None else name
    check_grouping_name(name)
    with job_on_data(session) as job:
        job.run("clusters", name=name, method=method, on=on, names=names, count=count, seed=seed, asked=True)
        return grouping(session, name)


def compare_clusters(
    session: Session,
    *,
    on: str | None = None,
    count: Count = "auto",
    genres: Names = None,
    tags: Names = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Every method's validity measures, time, and nDCG@10 on held-out ratings. Stores nothing."""
    from graphrec.audience.builds.clusters import feature_choice
    from graphrec.evaluation.clusterings import Contest

    on, names = _checked_settings(on, genres, tags, count, seed)
    choice = feature_choice(session, on, names, seed)
    contest = Contest.of(session.ratings(), choice)
    table, _ = contest.compare(count)
    log.info(
        "Fitted on %s from 80%% of each user's ratings. On the rest, popular movies have ndcg %.4f.",
        choice.described(contest.features),
        contest.popular_ndcg(),
    )
    return table


def _checked_settings(
    on: str | None, genres: Names, tags: Names, count: Count, seed: int
) -> tuple[str, list[str] | None]:
    """What to cluster on, which naming genres or tags implies, and those names."""
    from graphrec.algorithms.clusters.clustering import check_count_limit
    from graphrec.algorithms.clusters.features import KINDS

    given = {"genres": as_texts(genres), "tags": as_texts(tags)}
    named = {kind: names for kind, names in given.items() if names}
    on = on or next(iter(named), "factors")
    check_choice("on", on, KINDS)
    if others := named.keys() - {on}:
        raise InputError(f"The users are clustered on {on}, so {min(others)} cannot be chosen as well.")
    if count != "auto":
        if not isinstance(count, Integral) or count < 1:
            raise InputError(f"The count is a whole number from 1, or auto, not {count!r}.")
        check_count_limit(count)
    if not 0 <= checked_whole("A seed", seed) <= MAX_SEED:
        raise InputError(f"A seed is from 0 to {MAX_SEED}, not {seed}.")
    return on, named.get(on)
