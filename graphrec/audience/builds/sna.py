"""Stores each user's degree, closeness and betweenness on the similarity graph."""

import logging

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.network.centrality import centralities
from graphrec.audience.builds.similarity import stored_graph
from graphrec.job import Job
from graphrec.store.edges import Nodes
from graphrec.store.reading.groupings import user_ids

log = logging.getLogger("graphrec")


def build(job: Job) -> None:
    users, similar = similarity_matrix(job)
    log.info("Building sna: measuring how central each user is.")
    found = centralities(similar)
    columns = {"degree": found.degree, "closeness": found.closeness, "betweenness": found.betweenness}
    with job.build("sna", inputs=("similarity",)) as new:
        # The plain names may be an adopted graph's own, so the queries read graphrecCentrality.
        new.properties(
            Nodes.users(users),
            graphrecCentrality=np.column_stack(list(columns.values())).tolist(),
            **{name: values.tolist() for name, values in columns.items()},
        )
        new.for_queries["sampled"] = new.summary["sampled"] = found.sampled
    if found.sampled:
        log.info("With this many users, closeness and betweenness are estimated from a sample of paths.")


def similarity_matrix(job: Job) -> tuple[pd.Index, csr_array]:
    """Every user's id, and the stored edges between them."""
    users = pd.Index(user_ids(job.database), dtype="str")
    return users, stored_graph(job, users)
