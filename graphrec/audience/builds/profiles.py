"""Stores the demographic profiles and the similarity between them."""

import logging

from graphrec.algorithms.network.profiles import ATTRIBUTES, find_profiles, profile_similarity
from graphrec.algorithms.vectors import sets_from_labels
from graphrec.job import Job
from graphrec.store.loading.datasets import property_rows

log = logging.getLogger("graphrec")


def build(job: Job) -> None:
    profiles = find_profiles(job.ratings.users)
    rows = property_rows(profiles.table)
    with job.build("profiles") as new:
        new.summary["profiles"] = len(rows)
        if not rows:
            return
        log.info("Building profiles: linking %s kinds of user by age, gender and occupation.", len(rows))
        labelled = [
            row | {"label": ", ".join(row[name] for name in ATTRIBUTES if name in row)} for row in rows
        ]
        nodes = new.nodes("Profile", labelled)
        new.edges("HAS_PROFILE", job.users, nodes, sets_from_labels(profiles.of_user).T)
        new.edges("SIMILAR_TO", nodes, nodes, profile_similarity(profiles.table), "score")
