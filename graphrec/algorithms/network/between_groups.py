"""How a Grouping's communities hang together, within and between, on the graph of similar users."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from graphrec.algorithms.blocks import ranges
from graphrec.algorithms.groups.centres import centroids, sizes
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.vectors import dense, keep_entries, row_of_entry, undirected
from graphrec.errors import LimitError

MAX_LINKS = 30_000_000
"""In the graph between communities, counting each both ways."""

_ADVICE = "Use a grouping with fewer communities, such as one with a larger --k or by --method percolation."


def community_graph(grouping: Grouping, similar: csr_array) -> csr_array:
    """Communities x communities, symmetric: how many pairs of a member of each are similar users."""
    graph, by_community = undirected(similar), csr_array(grouping.members.T, dtype=np.float64)
    parts, links = [csr_array((0, by_community.shape[0]))], 0
    for block in ranges(by_community.shape[0], 256):
        part = by_community[block.start : block.stop] @ graph @ grouping.members
        parts.append(keep_entries(part, part.indices != block.start + row_of_entry(part)))
        links += parts[-1].nnz
        if links > MAX_LINKS:
            raise LimitError(f"More than {MAX_LINKS // 2:,} pairs of communities are linked. {_ADVICE}")
    return csr_array(vstack(parts, format="csr")).sorted_indices()


def densities(grouping: Grouping, similar: csr_array) -> NDArray[np.float64]:
    """The share of each community's pairs of members that are linked; 0 for a community of one."""
    graph, by_community = undirected(similar), csr_array(grouping.members.T, dtype=np.float64)
    size = sizes(grouping)
    linked = np.zeros(len(size))
    for block in ranges(len(size), 1024):
        members = by_community[block.start : block.stop]
        linked[block] = ((members @ graph) * members).sum(axis=1)
    return linked / np.maximum(size * (size - 1), 1)


def group_similarity(grouping: Grouping) -> NDArray[np.float64]:
    """Communities x communities: the cosine between centroids, from -1 to 1, as seen from the mean member.

    Seen from zero, mean ratings would make every two communities look nearly the same.
    """
    size = sizes(grouping)
    centres = centroids(grouping).astype(np.float64)
    products, shares = dense(centres @ centres.T), size / max(int(size.sum()), 1)
    to_mean = products @ shares
    products += shares @ to_mean - to_mean - to_mean[:, None]
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    cosines = np.clip(products / lengths / lengths[:, None], -1, 1)
    np.fill_diagonal(cosines, 1)
    return cosines
