"""Maximal cliques by Bron-Kerbosch with a pivot, on bitsets over one node's neighbours at a time."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import map_blocks
from graphrec.algorithms.cliques import limits
from graphrec.algorithms.cliques.bits import count_bits, lowest_bit, words_for
from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.vectors import index_arrays

_BLOCKS = 8
_CLIQUES, _STEPS = 0, 1  # Places in the tally that the kernels keep.


def list_cliques(later: csr_array, k: int) -> csr_array:
    """Cliques x nodes, for the maximal cliques of k or more nodes. `later` is from `ordered_core`."""
    nodes = later.shape[0]
    most = max(limits.MAX_CLIQUES, limits.CLIQUES_PER_NODE * nodes)
    budget = limits.step_budget(nodes)
    # The costly nodes are next to each other in the order, so each block takes every eighth.
    blocks = [range(first, nodes, _BLOCKS) for first in range(_BLOCKS)]
    lengths, members, steps = [np.zeros(1, np.int32)], [], 0
    for block_lengths, block_members, block_steps in map_blocks(
        _list_block, blocks, later, csr_array(later.T), k, most, budget
    ):
        lengths.append(block_lengths)
        members.append(block_members)
        steps += block_steps
        if steps > budget:
            raise limits.too_dense(k, budget)
        if sum(map(len, lengths)) - 1 > most:
            raise limits.too_many_cliques(k, most, "cliques")
        if sum(map(np.sum, lengths)) > limits.MAX_MEMBERSHIPS:
            raise limits.too_many_cliques(k, limits.MAX_MEMBERSHIPS, "nodes in all cliques")
    starts, columns = np.cumsum(np.concatenate(lengths), dtype=np.int32), np.concatenate(members)
    return csr_array((np.ones(len(columns), bool), columns, starts), shape=(len(starts) - 1, nodes))


def _list_block(
    block: range, later: csr_array, earlier: csr_array, k: int, most: int, budget: int
) -> tuple[NDArray, NDArray, int]:
    """Stops as soon as it has passed a limit. The kernels allocate nothing, which halves compile time."""
    most_later = int(np.diff(later.indptr).max(initial=0))
    most_around = most_later + int(np.diff(earlier.indptr).max(initial=0))
    narrow, wide, depths = words_for(most_later), words_for(most_around), most_later + 2
    # Pages of these two that are never written take no memory.
    starts = np.empty(most + 2, np.int32)
    members = np.empty(min(limits.MAX_MEMBERSHIPS, (most + 1) * depths) + depths, np.int32)
    starts[0] = 0
    tally = np.zeros(2, np.int64)
    _list_roots(
        np.arange(block.start, block.stop, block.step), *index_arrays(later), *index_arrays(earlier),
        np.full(later.shape[0], -1, np.int32),
        np.empty((most_around + 1, narrow), np.int64), np.empty((most_later, wide), np.int64),
        np.empty((depths, narrow), np.int64), np.empty((depths, wide), np.int64),
        np.empty((depths, narrow), np.int64), np.empty(depths, np.int32),
        starts, members, tally, int(k), budget,
    )  # fmt: skip
    starts = starts[: tally[_CLIQUES] + 1]
    refused = tally[_CLIQUES] > most or starts[-1] > limits.MAX_MEMBERSHIPS or tally[_STEPS] > budget
    return np.diff(starts), members[: 0 if refused else starts[-1]].copy(), int(tally[_STEPS])


@kernel
def _list_roots(
    roots: NDArray, later_starts: NDArray, later: NDArray, earlier_starts: NDArray, earlier: NDArray,
    slot_of: NDArray, to_later: NDArray, to_all: NDArray,
    candidates: NDArray, excluded: NDArray, branches: NDArray, clique: NDArray,
    starts: NDArray, members: NDArray, tally: NDArray, k: int, budget: int,
) -> None:  # fmt: skip
    # Each clique is found from its first node, the root. The root's later neighbours take the first
    # slots, and its earlier ones the rest. `to_later` holds each slot's links to the former, and
    # `to_all` their links to every slot.
    for root in roots:
        first = np.int64(later_starts[root])
        count = np.int64(later_starts[root + 1]) - first
        if count < k - 1:
            continue
        first_earlier = np.int64(earlier_starts[root])
        around = count + np.int64(earlier_starts[root + 1]) - first_earlier
        narrow, wide = (count + 63) >> 6, (around + 63) >> 6
        for word in range(wide):
            excluded[1, word] = 0
            for slot in range(count):
                to_all[slot, word] = 0
        for word in range(narrow):
            candidates[1, word] = 0
        for slot in range(count):
            slot_of[later[first + slot]] = slot
            candidates[1, slot >> 6] |= 1 << (slot & 63)
        slots = 0
        for index in range(around):
            node = later[first + index] if index < count else earlier[first_earlier + index - count]
            for word in range(narrow):
                to_later[slots, word] = 0
            links = 0
            for edge in range(later_starts[node], later_starts[node + 1]):
                slot = slot_of[later[edge]]
                if slot >= 0:
                    to_later[slots, slot >> 6] |= 1 << (slot & 63)
                    links += 1
            tally[_STEPS] += np.int64(later_starts[node + 1] - later_starts[node])
            if index >= count:
                if links < k - 1:  # It cannot extend a clique that is large enough.
                    continue
                excluded[1, slots >> 6] |= 1 << (slots & 63)
            for word in range(narrow):
                rest = to_later[slots, word]
                while rest:
                    to_all[(word << 6) + lowest_bit(rest), slots >> 6] |= 1 << (slots & 63)
                    rest &= rest - 1
            slots += 1
        for slot in range(count):
            slot_of[later[first + slot]] = -1
            for word in range(narrow):  # So far each link between later neighbours is held one way.
                to_all[slot, word] |= to_later[slot, word]
                to_later[slot, word] = to_all[slot, word]
        clique[0] = root
        if not _search(
            later[first:], narrow, (slots + 63) >> 6, to_later, to_all,
            candidates, excluded, branches, clique, starts, members, tally, k, budget,
        ):  # fmt: skip
            return


@kernel
def _search(
    node_of: NDArray, narrow: int, wide: int, to_later: NDArray, to_all: NDArray,
    candidates: NDArray, excluded: NDArray, branches: NDArray, clique: NDArray,
    starts: NDArray, members: NDArray, tally: NDArray, k: int, budget: int,
) -> bool:  # fmt: skip
    # Row `size` of `candidates` and `excluded` holds the slots linked to all of clique[:size], and of
    # `branches`, the candidates still to try. Returns False once a limit is passed.
    size, steps, entering = 1, tally[_STEPS], True
    while size and steps <= budget:
        if entering:
            left = 0
            for word in range(narrow):
                left += count_bits(candidates[size, word])
                branches[size, word] = 0
            pivot, pivot_links = -1, -1
            for word in range(wide if size + left >= k else 0):
                free = candidates[size, word] if word < narrow else 0
                rest = free | excluded[size, word]
                while rest and pivot_links < left:
                    bit = rest & -rest
                    slot = (word << 6) + lowest_bit(rest)
                    rest ^= bit
                    links = 0
                    for other in range(narrow):
                        links += count_bits(candidates[size, other] & to_later[slot, other])
                    steps += narrow + 1
                    if size + 1 + links < k and free & bit:
                        candidates[size, word] ^= bit
                    elif links > pivot_links:
                        pivot, pivot_links = slot, links
            if pivot >= 0:
                for word in range(narrow):
                    branches[size, word] = candidates[size, word] & ~to_later[pivot, word]
            elif size >= k:
                end = starts[tally[_CLIQUES]]
                for index in range(size):
                    members[end + index] = clique[index]
                tally[_CLIQUES] += 1
                starts[tally[_CLIQUES]] = end + size
                if tally[_CLIQUES] + 1 == len(starts) or end + size + len(clique) > len(members):
                    return False
        word = 0
        while word < narrow and not branches[size, word]:
            word += 1
        entering = word < narrow
        if not entering:
            size -= 1
            continue
        slot = (word << 6) + lowest_bit(branches[size, word])
        for other in range(narrow):
            candidates[size + 1, other] = candidates[size, other] & to_later[slot, other]
        for other in range(wide):
            excluded[size + 1, other] = excluded[size, other] & to_all[slot, other]
        bit = 1 << (slot & 63)
        branches[size, word] ^= bit
        candidates[size, word] ^= bit
        excluded[size, word] |= bit
        clique[size] = node_of[slot]
        size += 1
        steps += wide + 8
    tally[_STEPS] = steps
    return steps <= budget
