"""Dot products between the rows of a sparse matrix, and the largest values of each row of a dense one."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.ranking import insert
from graphrec.algorithms.vectors import index_arrays

PAIRS_PER_BLOCK = 50_000


def pair_products(matrix: csr_array, first: NDArray, second: NDArray) -> NDArray[np.float32]:
    """The dot product of rows `first[i]` and `second[i]`, for each i."""
    lengths = np.diff(matrix.indptr)
    first_is_longer = lengths[first] >= lengths[second]
    longer, shorter = (
        np.where(first_is_longer, *rows).astype(np.int64) for rows in ((first, second), (second, first))
    )
    order, products = np.argsort(longer), np.zeros(len(first), np.float32)
    blocks = ranges(len(order), PAIRS_PER_BLOCK)
    shared = _arrays(matrix), matrix.shape[1], longer[order], shorter[order]
    for block, found in zip(blocks, map_blocks(_pairs_block, blocks, *shared), strict=True):
        products[order[block.start : block.stop]] = found
    return products


def dense_product(left: csr_array, right: csr_array) -> NDArray[np.float32]:
    """`(left @ right).toarray()`, without the slow sparse result in between."""
    product = np.zeros((left.shape[0], right.shape[1]), np.float32)
    _multiply(_arrays(left), _arrays(right), product)
    return product


def largest_in_rows(values: NDArray, count: int) -> NDArray[np.int32]:
    """The columns of each row's `count` largest positive values, best first, then -1 for each spare place.

    Of equal values the earlier column comes first.
    """
    columns = np.full((len(values), count), -1, np.int32)
    _keep_largest(values, columns, np.zeros(columns.shape))
    return columns


def _arrays(matrix: csr_array) -> tuple[NDArray, NDArray, NDArray]:
    return *index_arrays(matrix), matrix.data.astype(np.float32, copy=False)


def _pairs_block(block: range, matrix: tuple, width: int, longer: NDArray, shorter: NDArray) -> NDArray:
    own, products = slice(block.start, block.stop), np.zeros(len(block), np.float32)
    _multiply_pairs(matrix, longer[own], shorter[own], np.zeros(width, np.float32), products)
    return products


@kernel
def _multiply_pairs(
    matrix: tuple, longer: NDArray, shorter: NDArray, dense_row: NDArray, products: NDArray
) -> None:
    # Pairs with the same longer row are adjacent. `dense_row` holds that row while they are worked
    # through, so that a pair costs only the length of its shorter row.
    starts, columns, values = matrix
    for pair in range(len(longer)):
        row, total = longer[pair], np.float32(0)
        if pair == 0 or longer[pair - 1] != row:
            for entry in range(starts[row], starts[row + 1]):
                dense_row[columns[entry]] = values[entry]
        for entry in range(starts[shorter[pair]], starts[shorter[pair] + 1]):
            total += values[entry] * dense_row[columns[entry]]
        products[pair] = total
        if pair + 1 < len(longer) and longer[pair + 1] != row:
            for entry in range(starts[row], starts[row + 1]):
                dense_row[columns[entry]] = 0


@kernel
def _multiply(left: tuple, right: tuple, product: NDArray) -> None:
    left_starts, middles, left_values = left
    right_starts, columns, right_values = right
    for row in range(len(product)):
        sums = product[row]
        for entry in range(left_starts[row], left_starts[row + 1]):
            middle, value = middles[entry], left_values[entry]
            for other in range(right_starts[middle], right_starts[middle + 1]):
                sums[columns[other]] += value * right_values[other]


@kernel
def _keep_largest(values: NDArray, columns: NDArray, largest: NDArray) -> None:
    for row in range(len(values)):
        smallest = 0.0
        for column in range(values.shape[1]):
            value = np.float64(values[row, column])
            if value > smallest:
                insert(columns[row], largest[row], column, value)
                smallest = largest[row, -1]
