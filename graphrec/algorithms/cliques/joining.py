"""Joins maximal cliques that share k-1 nodes into communities, without comparing every pair.

Two such cliques share a first node, and the other shared nodes are its later neighbours. So the order is
cut into windows, and the cliques that touch a window are compared as bitsets over only its nodes and
their later neighbours. A small dense graph is one window, and a large sparse one needs little memory.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.cliques import limits
from graphrec.algorithms.cliques.bits import count_bits, words_for
from graphrec.algorithms.cliques.components import components
from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.vectors import index_arrays, sets_from_labels

WINDOW_BITS = 1024
_PROBES = 32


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
    steps_left = limits.step_budget(nodes)
    bit_of = np.full(nodes, -1, np.int32)
    leaders = np.empty(cliques_in.nnz, np.int32)
    for window in range(nodes_in.shape[0]):
        columns = columns_in.indices[columns_in.indptr[window] : columns_in.indptr[window + 1]]
        span = slice(cliques_in.indptr[window], cliques_in.indptr[window + 1])
        touching = cliques_in.indices[span].astype(np.int32)
        bit_of[columns] = np.arange(len(columns))
        leaders[span] = touching
        words = words_for(len(columns))
        sets, kept = np.zeros((len(touching), words), np.int64), np.empty(len(touching), np.int32)
        leaves = _fill_sets(*index_arrays(cliques), touching, bit_of, sets, kept, int(k) - 1)
        tree = np.concatenate([sets[:leaves], sets[:leaves]])
        seeds = np.full(leaves, -1, np.int32)
        steps_left -= _join_sets(
            tree, sets, *np.empty((2, _PROBES + 1, words), np.int64), *np.empty((3, leaves + 64), np.int32),
            seeds, int(k) - 1, steps_left,
        )  # fmt: skip
        leaders[span][kept[:leaves]] = touching[kept[seeds]]
        if steps_left < 0:
            raise limits.too_dense(k, limits.step_budget(nodes))
        bit_of[columns] = -1
    return components(count, cliques_in.indices, leaders) @ cliques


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
def _fill_sets(
    starts: NDArray, members: NDArray, touching: NDArray, bit_of: NDArray, sets: NDArray, kept: NDArray,
    shared: int,
) -> int:  # fmt: skip
    # Keeps the cliques that have `shared` nodes in the window, and returns how many there are.
    count = 0
    for index in range(len(touching)):
        inside = 0
        for word in range(sets.shape[1]):
            sets[count, word] = 0
        for entry in range(starts[touching[index]], starts[touching[index] + 1]):
            bit = bit_of[members[entry]]
            if bit >= 0:
                sets[np.uint64(count), np.uint64(bit >> 6)] |= 1 << (bit & 63)
                inside += 1
        kept[count] = index
        count += inside >= shared
    return count


@kernel
def _join_sets(
    tree: NDArray, sets: NDArray, probes: NDArray, unions: NDArray,
    reached: NDArray, stack: NDArray, firsts: NDArray, seeds: NDArray, shared: int, budget: int,
) -> int:  # fmt: skip
    # Marks each set with the first one that reaches it, and returns the steps taken. `tree` is a binary
    # heap: a leaf is a set, and an inner node the union of the unreached below it, so a search skips every
    # branch that shares too few bits. Sets that were reached together are alike, so they search together,
    # as `probes`; unions[i] is the union of probes[i:]. Beside `stack`, `firsts` holds the first probe
    # that has not failed higher up.
    leaves, words, steps = len(seeds), tree.shape[1], 0
    for branch in range(leaves - 1, 0, -1):
        for word in range(words):
            tree[branch, word] = tree[2 * branch, word] | tree[2 * branch + 1, word]
    for seed in range(leaves):
        reached[0] = seed
        waiting = 1 if seeds[seed] < 0 else 0
        while waiting and steps <= budget:
            count = min(waiting, len(probes) - 1)
            waiting -= count
            for word in range(words):
                unions[count, word] = 0
                for probe in range(count - 1, -1, -1):
                    probes[probe, word] = sets[reached[waiting + probe], word]
                    unions[probe, word] = unions[probe + 1, word] | probes[probe, word]
            stack[0], firsts[0], depth = 1, 0, 1
            while depth:
                depth -= 1
                branch, probe = stack[depth], firsts[depth]
                if branch < 0:  # Both halves have been searched, and may have lost sets.
                    for word in range(words):
                        tree[-branch, word] = tree[-2 * branch, word] | tree[1 - 2 * branch, word]
                    continue
                while probe < count and _common(tree, branch, probes, probe) < shared:
                    steps += words
                    probe += 1
                    if probe & 7 == 1 and _common(tree, branch, unions, probe) < shared:
                        probe = count
                if probe == count:
                    continue
                if branch < leaves:
                    stack[depth], stack[depth + 1], stack[depth + 2] = -branch, 2 * branch + 1, 2 * branch
                    firsts[depth + 1] = firsts[depth + 2] = probe
                    depth += 3
                    continue
                # Sets that were listed in a row are often joined, and a comparison costs less than a search.
                low, high = branch - leaves, branch - leaves + 1
                while low and seeds[low - 1] < 0 and _common(sets, low, sets, low - 1) >= shared:
                    low -= 1
                while high < leaves and seeds[high] < 0 and _common(sets, high - 1, sets, high) >= shared:
                    high += 1
                for leaf in range(low, high):
                    seeds[leaf], reached[waiting] = seed, leaf
                    waiting += 1
                    for word in range(words):
                        tree[leaves + leaf, word] = 0
    return steps


@kernel
def _common(sets: NDArray, row: int, others: NDArray, other_row: int) -> int:
    common = 0
    for word in range(sets.shape[1]):
        common += count_bits(sets[np.uint64(row), word] & others[np.uint64(other_row), word])
    return common
