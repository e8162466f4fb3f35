"""Connected components by union-find. Importing scipy's takes longer than finding a small graph's cliques."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.vectors import sets_from_labels


def components(count: int, sources: NDArray, targets: NDArray) -> csr_array:
    """Components x nodes, for `count` nodes with a link between each source and its target."""
    labels = np.arange(count, dtype=np.int32)
    _label(np.asarray(sources, np.int32), np.asarray(targets, np.int32), labels)
    return sets_from_labels(labels)


@kernel
def _label(sources: NDArray, targets: NDArray, parents: NDArray) -> None:
    # A node's parent never comes after it, so the last pass can overwrite the parents with labels from 0.
    for link in range(len(sources)):
        one, other = sources[link], targets[link]
        while parents[one] != parents[other]:
            if parents[one] < parents[other]:
                one, other = other, one
            above = parents[one]
            parents[one] = parents[other]
            one = above
    found = 0
    for node in range(len(parents)):
        is_root = parents[node] == node
        parents[node] = found if is_root else parents[parents[node]]
        found += is_root
