"""Turns any method's two hops into ranked lists, and finds the paths that explain them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.hops import Hops

PEOPLE_PER_BLOCK = 512
Rows = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float64]]


@dataclass(frozen=True)
class Lists:
    """People x places, best first. Where candidates run out, `movies` holds -1 and `scores` NaN."""

    movies: NDArray[np.int32]
    scores: NDArray[np.float64]


def rank(
    hops: Hops,
    prior: NDArray,
    seen: csr_array,
    n: int,
    *,
    allowed: NDArray[np.bool_] | None = None,
    obscurity: float = 0.0,
) -> Lists:
    """Each person's `n` best movies among those that are allowed and not in their row of `seen`.

        score = round((first @ second + prior_weight * prior) * (prior + 0.01) ** -obscurity, 6)

    Equal scores are ordered by position. A movie that no path reaches is still a candidate.
    `obscurity` runs from -1 (popular) to 1 (obscure).
    """
    people = hops.first.shape[0]
    lists = Lists(np.full((people, n), -1, np.int32), np.full((people, n), np.nan))
    prior = np.asarray(prior, np.float64)
    boost = (prior + 0.01) ** -obscurity
    if allowed is not None:
        boost[~allowed] = np.nan
    prior_weights = np.full(people, hops.prior_weight, np.float64)
    shared = (_rows(hops.first), _rows(hops.second), _rows(seen), prior_weights, prior, boost, n)
    blocks = ranges(people, PEOPLE_PER_BLOCK) if n else []
    for block, (movies, scores) in zip(blocks, map_blocks(_rank_block, blocks, *shared), strict=True):
        lists.movies[block], lists.scores[block] = movies, scores
    lists.scores[lists.movies < 0] = np.nan
    return lists


def contributors(
    hops: Hops, lists: Lists, eligible_first: csr_array | None = None, count: int = 3
) -> NDArray[np.int32]:
    """People x places x `count`: the stepping stones that add most to each listed movie, -1 padded.

    Only a path whose two hops are both positive counts, and only from a stone that is non-zero in
    `eligible_first` (such as the liked movies). Equal products are ordered by position.
    """
    first = hops.first if eligible_first is None else hops.first.multiply(eligible_first != 0)
    shared = (
        _rows(csr_array(first).sorted_indices()),
        _rows(hops.second),
        lists.movies,
        hops.second.shape[1],
    )
    blocks = ranges(len(lists.movies), PEOPLE_PER_BLOCK)
    stones = np.full((*lists.movies.shape, count), -1, np.int32)
    for block, found in zip(blocks, map_blocks(_contributors_block, blocks, *shared, count), strict=True):
        stones[block] = found
    return stones


@kernel
def insert(keys: NDArray[np.int32], values: NDArray[np.float64], key: int, value: float) -> None:
    """Put a value that beats the last into descending `values`, behind its equals."""
    place = len(values) - 1
    while place > 0 and values[place - 1] < value:
        keys[place], values[place] = keys[place - 1], values[place - 1]
        place -= 1
    keys[place], values[place] = key, value


def _rows(matrix: csr_array) -> Rows:
    """Fixed types, so that each kernel is compiled once."""
    return (
        np.asarray(matrix.indptr, np.int64),
        np.asarray(matrix.indices, np.int32).view(np.uint32),
        np.asarray(matrix.data, np.float64),
    )


def _rank_block(
    block: range,
    first: Rows,
    second: Rows,
    seen: Rows,
    prior_weights: NDArray,
    prior: NDArray,
    boost: NDArray,
    n: int,
) -> tuple[NDArray, NDArray]:
    movies, scores = np.full((len(block), n), -1, np.int32), np.full((len(block), n), -np.inf)
    sums = np.zeros(len(prior))
    _fill_lists(block.start, first, second, seen, prior_weights, prior, boost, sums, movies, scores)
    return movies, scores


@kernel
def _fill_lists(
    start: int,
    first: Rows,
    second: Rows,
    seen: Rows,
    prior_weights: NDArray,
    prior: NDArray,
    boost: NDArray,
    sums: NDArray,
    movies: NDArray,
    scores: NDArray,
) -> None:
    # `sums` is zero between people. A seen or barred movie scores NaN, which beats nothing.
    first_starts, stones, first_weights = first
    second_starts, targets, second_weights = second
    seen_starts, seen_movies, _ = seen
    for row in range(len(movies)):
        person = start + row
        for hop in range(first_starts[person], first_starts[person + 1]):
            stone, weight = stones[hop], first_weights[hop]
            for edge in range(np.uint64(second_starts[stone]), np.uint64(second_starts[stone + 1])):
                sums[targets[edge]] += weight * second_weights[edge]
        for entry in range(seen_starts[person], seen_starts[person + 1]):
            sums[seen_movies[entry]] = np.nan
        prior_weight, worst = prior_weights[person], -np.inf
        for movie in range(len(sums)):
            score = (sums[movie] + prior_weight * prior[movie]) * boost[movie]
            sums[movie] = 0.0
            if score > worst:
                score = np.floor(score * 1e6 + 0.5) / 1e6
                if score > worst:
                    insert(movies[row], scores[row], movie, score)
                    worst = scores[row, -1]


def _contributors_block(
    block: range, first: Rows, second: Rows, listed: NDArray, movie_count: int, count: int
) -> NDArray:
    stones = np.full((len(block), listed.shape[1], count), -1, np.int32)
    places = np.full(movie_count + 1, -1, np.int32)
    _fill_contributors(block.start, first, second, listed, places, stones, np.zeros(stones.shape))
    return stones


@kernel
def _fill_contributors(
    start: int, first: Rows, second: Rows, listed: NDArray, places: NDArray, best: NDArray, products: NDArray
) -> None:
    # `places` maps a movie to its place in the current list. Its spare last slot takes the -1 padding.
    first_starts, stones, first_weights = first
    second_starts, targets, second_weights = second
    for row in range(len(best)):
        person = start + row
        for place in range(listed.shape[1]):
            places[listed[person, place]] = place
        for hop in range(first_starts[person], first_starts[person + 1]):
            stone, weight = np.int64(stones[hop]), first_weights[hop]
            if weight > 0:
                for edge in range(second_starts[stone], second_starts[stone + 1]):
                    place, product = places[targets[edge]], weight * second_weights[edge]
                    if place >= 0 and product > products[row, place, -1]:
                        insert(best[row, place], products[row, place], stone, product)
        for place in range(listed.shape[1]):
            places[listed[person, place]] = -1
