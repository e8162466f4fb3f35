"""Stores the graph between a grouping's communities, and their metrics and similarity."""

import logging

import numpy as np
from scipy.sparse import csr_array, triu

from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.network.between_groups import community_graph, densities
from graphrec.algorithms.network.centrality import centralities
from graphrec.algorithms.vectors import keep_entries, ranks_in_row
from graphrec.audience.builds.groupings import stored_members, stored_similarity
from graphrec.audience.builds.sna import similarity_matrix
from graphrec.job import Job
from graphrec.store.reading.groupings import community_nodes, network_part

log = logging.getLogger("graphrec")
MAX_STORED_LINKS = 125_000
MAX_PATH_STEPS = 5_000_000_000
"""Sources times links: a few seconds' work. Thousands of cliques can have millions of links."""


def build(job: Job, grouping: str) -> None:
    part = job.session.grouping(grouping)
    users, similar = similarity_matrix(job)
    stored = Grouping(grouping, stored_members(job.session, part, users))
    links = community_graph(stored, similar)
    sources = MAX_PATH_STEPS // max(links.nnz, 1)
    found = centralities(links, sources=sources if sources < links.shape[0] else None)
    table, nodes = stored_similarity(job.session, part), community_nodes(job.database, part)
    pairs = np.triu_indices(len(table), 1)
    with job.build(
        "community_network",
        {"grouping": grouping},
        name=network_part(grouping),
        inputs=(part.name, "similarity"),
    ) as new:
        new.edges("LINKED_TO", nodes, nodes, _each_once(links).astype(np.int64), "weight")
        new.edges("SIMILAR_TO", nodes, nodes, csr_array((table[pairs], pairs), shape=links.shape), "score")
        new.properties(
            nodes,
            degree=found.degree.tolist(),
            closeness=found.closeness.tolist(),
            betweenness=found.betweenness.tolist(),
            density=densities(stored, similar).tolist(),
            sampled=[found.sampled] * links.shape[0],
        )
        new.summary |= {"links": links.nnz // 2, "sampled": found.sampled}
    if len(table) < links.shape[0]:
        log.info("The similarity table holds the %d largest communities.", len(table))


def _each_once(links: csr_array) -> csr_array:
    """From the larger community to the smaller. Of too many links, each community keeps its strongest."""
    if links.nnz // 2 > MAX_STORED_LINKS:
        each = max(1, MAX_STORED_LINKS // links.shape[0])
        log.info(
            f"The metrics use all {links.nnz // 2:,} links; each community's {each} strongest are stored."
        )
        strongest = keep_entries(links, ranks_in_row(links) < each)
        links = strongest.maximum(strongest.T)
    return csr_array(triu(links, 1))
