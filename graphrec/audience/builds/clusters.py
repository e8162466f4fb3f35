"""Clusters the users, and stores the result as a grouping."""

import logging
from collections.abc import Sequence
from typing import Literal

import pandas as pd

from graphrec.algorithms.clusters.clustering import cluster
from graphrec.algorithms.clusters.features import FeatureChoice
from graphrec.algorithms.clusters.validity import validity
from graphrec.audience.builds.groupings import store_grouping
from graphrec.errors import InputError
from graphrec.job import Job
from graphrec.session import Session
from graphrec.store.reading.groupings import movie_tags

log = logging.getLogger("graphrec")


def build(
    job: Job,
    name: str,
    method: str,
    on: str,
    names: Sequence[str] | None,
    count: int | Literal["auto"],
    seed: int,
    asked: bool = False,
) -> None:
    """If not `asked` for, this is a refresh: settings that no longer fit the data must not stop it."""
    choice = feature_choice(job.session, on, names, seed)
    try:
        features = choice.of(job.ratings)
        grouping = cluster(features, method, count, seed=seed, name=name)
    except InputError as error:
        if asked:
            raise
        log.info("The grouping %s stays as it was. %s", name, error)
        return
    log.info(
        "%s on %s: silhouette %.3f.",
        method,
        choice.described(features),
        validity(grouping, seed)["silhouette"],
    )
    store_grouping(
        job,
        grouping,
        "clusters",
        {"name": name, "method": method, "on": on, "names": names, "count": count, "seed": seed},
        inputs=("ratings",) if on == "factors" else ("ratings", "catalogue"),
        default=job.state.default_grouping in (None, name),
    )


def feature_choice(session: Session, on: str, names: Sequence[str] | None, seed: int) -> FeatureChoice:
    tags = pd.DataFrame(movie_tags(session.database), columns=["movieId", "tag"]) if on == "tags" else None
    return FeatureChoice(on, names, seed, tags)
