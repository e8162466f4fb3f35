"""Solves one small ridge regression for each target movie."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.compiled import kernel

TARGETS_PER_BLOCK = 32
TOLERANCE = 0.003
MOST_SWEEPS = 50


def solve_edges(system: NDArray, wanted: NDArray, sources: NDArray, targets: NDArray) -> NDArray[np.float32]:
    """Each edge's weight: for one target's edges E, from the sources S, w with system[S, S] w = wanted[E]."""
    count = targets.max(initial=0) + 1
    edges = csc_array((np.arange(len(sources)), (sources, targets)), shape=(len(system), count))
    by_target = (edges.indptr.astype(np.int64), edges.indices.astype(np.uint32))
    blocks = ranges(count, TARGETS_PER_BLOCK)
    solved = map_blocks(_solve_block, blocks, system, *by_target, wanted[edges.data])
    weights = np.empty(len(sources), np.float32)
    weights[edges.data] = np.concatenate(list(solved))
    return weights


def _solve_block(
    block: range, system: NDArray, starts: NDArray, sources: NDArray, wanted: NDArray
) -> NDArray:
    own = slice(starts[block.start], starts[block.stop])
    starts = starts[block.start : block.stop + 1] - own.start
    weights = np.zeros(starts[-1], np.float32)
    scratch = np.empty(np.diff(starts).max() ** 2, np.float32)
    _descend(system, starts, sources[own], wanted[own].copy(), weights, scratch)
    return weights


@kernel
def _descend(
    system: NDArray, starts: NDArray, sources: NDArray, residuals: NDArray, weights: NDArray, scratch: NDArray
) -> None:
    # Coordinate descent, a target at a time. Throughout, residuals = wanted - system @ weights.
    # `scratch` holds the target's own rows and columns of `system`, side by side so that they stay in cache.
    for target in range(len(starts) - 1):
        start, size = starts[target], starts[target + 1] - starts[target]
        own_sources, own_residuals = sources[start:], residuals[start:]
        for i in range(size):
            row, whole_row = scratch[i * size :], system[own_sources[i]]
            for k in range(size):
                row[k] = whole_row[own_sources[k]]
        for _ in range(MOST_SWEEPS):
            moved, total = 0.0, 0.0
            for i in range(size):
                row = scratch[i * size :]
                step = own_residuals[i] / row[i]
                weights[start + i] += step
                moved += abs(step)
                total += abs(weights[start + i])
                for k in range(size):
                    own_residuals[k] -= step * row[k]
            if moved <= TOLERANCE * total:
                break
