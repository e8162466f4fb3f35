"""Joins maximal cliques that share k-1 nodes into communities, without comparing every pair.

Two such cliques share a first node, and the other shared nodes are its later neighbours. So the order is
cut into windows, and the cliques that touch a window are compared as bitsets over only its nodes and
their later neighbours. A small dense graph is one window, and a large sparse one needs little memory.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from graphrec.algorithms.bits import count_bits, words_for
from graphrec.algorithms.cliques import limits
from graphrec.algorithms.cliques.ordering import index_arrays
from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.vectors import sets_from_labels

WINDOW_BITS = 512


def join_cliques(cliques: csr_array, later: csr_array, k: int) -> csr_array:
    """Communities x nodes, from cliques x nodes."""
    count, nodes = cliques.shape
    if not count:
        return cliques
    window_of = np.empty(nodes, np.int32)
    _cut_windows(*index_arrays(later), np.full(nodes, -1, np.int32), window_of, WINDOW_BITS)
    nodes_in = sets_from_labels(window_of)
    columns_in = nodes_in + nodes_in @ later
    cliques_in = csr_array((cliques @ csr_array(nodes_in.T)).T)
    steps_left = limits.step_budget(later.nnz)
    bit_of = np.full(nodes, -1, np.int32)
    leaders = np.empty(cliques_in.nnz, np.int32)
    for window in range(nodes_in.shape[0]):
        columns = columns_in.indices[columns_in.indptr[window] : columns_in.indptr[window + 1]]
        span = slice(cliques_in.indptr[window], cliques_in.indptr[window + 1])
        touching = cliques_in.indices[span].astype(np.int32)
        bit_of[columns] = np.arange(len(columns))
        leaders[span] = touching
        tree = np.zeros((2 * len(touching), words_for(len(columns))), np.int64)
        scratch = np.empty((3, len(touching) + 64), np.int32)
        steps_left -= _join_window(
            *index_arrays(cliques), touching, bit_of, tree, np.empty(tree.shape[1], np.int64),
            *scratch, leaders[span], int(k) - 1, steps_left,
        )  # fmt: skip
        if steps_left < 0:
            raise limits.too_dense(k)
        bit_of[columns] = -1
    joins = csr_array((np.ones(len(leaders), bool), (cliques_in.indices, leaders)), shape=(count, count))
    return sets_from_labels(connected_components(joins, directed=False)[1]) @ cliques


@kernel
def _cut_windows(starts: NDArray, later: NDArray, seen_in: NDArray, window_of: NDArray, most: int) -> None:
    # From the end, where the densest part is, so that it falls in one window.
    window = bits = 0
    for node in range(len(window_of) - 1, -1, -1):
        if bits >= most:
            window, bits = window + 1, 0
        window_of[node] = seen_in[node] = window
        bits += 1
        for edge in range(starts[node], starts[node + 1]):
            bits += seen_in[later[edge]] != window
            seen_in[later[edge]] = window


@kernel
def _join_window(
    starts: NDArray, members: NDArray, touching: NDArray, bit_of: NDArray, tree: NDArray, probe: NDArray,
    kept: NDArray, queue: NDArray, stack: NDArray, leaders: NDArray, shared: int, budget: int,
) -> int:  # fmt: skip
    # Gives each clique the first one that reaches it as its leader, and returns the steps taken.
    # `tree` is a binary heap: a leaf is a clique, and an inner node the union of the unreached below it,
    # so a search skips every branch that shares too few bits.
    words = tree.shape[1]
    leaves = 0
    for index in range(len(touching)):
        inside = 0
        for entry in range(starts[touching[index]], starts[touching[index] + 1]):
            inside += bit_of[members[entry]] >= 0
        kept[leaves] = index
        leaves += inside >= shared
    for leaf in range(leaves):
        clique = touching[kept[leaf]]
        for entry in range(starts[clique], starts[clique + 1]):
            bit = bit_of[members[entry]]
            if bit >= 0:
                tree[leaves + leaf, bit >> 6] |= 1 << (bit & 63)
    for branch in range(leaves - 1, 0, -1):
        for word in range(words):
            tree[branch, word] = tree[2 * branch, word] | tree[2 * branch + 1, word]
    steps = 0
    for seed in range(leaves):
        if kept[seed] < 0:
            continue
        leader = touching[kept[seed]]
        queue[0], head, tail = leader, 0, 1
        while head < tail:
            for word in range(words):
                probe[word] = 0
            for entry in range(starts[queue[head]], starts[queue[head] + 1]):
                bit = bit_of[members[entry]]
                if bit >= 0:
                    probe[bit >> 6] |= 1 << (bit & 63)
            head += 1
            stack[0], depth = 1, 1
            while depth:
                depth -= 1
                branch = stack[depth]
                if branch < 0:  # Both halves have been searched, and may have lost cliques.
                    for word in range(words):
                        tree[-branch, word] = tree[-2 * branch, word] | tree[1 - 2 * branch, word]
                    continue
                common = 0
                for word in range(words):
                    common += count_bits(tree[branch, word] & probe[word])
                steps += words
                if common < shared:
                    continue
                if branch < leaves:
                    stack[depth], stack[depth + 1], stack[depth + 2] = -branch, 2 * branch + 1, 2 * branch
                    depth += 3
                    continue
                index = kept[branch - leaves]
                leaders[index], kept[branch - leaves] = leader, -1
                queue[tail] = touching[index]
                tail += 1
                for word in range(words):
                    tree[branch, word] = 0
            if steps > budget:
                return steps
    return steps
