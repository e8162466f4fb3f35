"""Turns any method's two hops into ranked lists, and finds the paths that explain them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.hops import Affinities, Hops
from graphrec.algorithms.vectors import index_arrays

PEOPLE_PER_BLOCK = 512
Rows = tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64]]
_ALL = np.zeros(0, bool)
"""In place of flags beside a matrix's entries: every entry counts."""


@dataclass(frozen=True)
class Lists:
    """People x places, best first. Where candidates run out, `movies` holds -1 and `scores` NaN."""

    movies: NDArray[np.int32]
    scores: NDArray[np.float64]


def rank(
    hops: Hops,
    prior: NDArray,
    seen: csr_array | None,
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
    prior = np.asarray(prior if hops.prior is None else hops.prior, np.float64)
    boost = (prior + 0.01) ** -obscurity if obscurity else np.ones(len(prior))
    if allowed is not None:
        boost = np.where(allowed, boost, np.nan)
    prior_weights = np.full(people, hops.prior_weight, np.float64)
    seen_movies = index_arrays(csr_array((people, len(prior))) if seen is None else seen)
    shared = (
        _rows(hops.first),
        _rows(hops.second),
        seen_movies,
        prior_weights,
        prior,
        hops.affinities and tuple(hops.affinities),
        boost,
        n,
    )
    return Lists(*_in_blocks(_rank_block, people, *shared))


def strongest_paths(
    hops: Hops,
    lists: Lists,
    count: int = 3,
    first_is_reason: NDArray[np.bool_] | None = None,
    second_is_reason: NDArray[np.bool_] | None = None,
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The paths that add most to each listed movie, as two arrays of people x places x `count`.

    They hold each path's position in `hops.first.data` and in `hops.second.data`, or -1 where paths run
    out. Only a path whose two hops are both positive counts, and only if the flags beside those two arrays
    allow it. Of equal paths, the earlier in `hops.first` comes first.
    """
    flags = [_ALL if given is None else given for given in (first_is_reason, second_is_reason)]
    shared = (_rows(hops.first), _rows(hops.second), *flags, lists.movies, hops.second.shape[1], count)
    return _in_blocks(_paths_block, len(lists.movies), *shared)


def _in_blocks(
    function: Callable[..., tuple[NDArray, NDArray]], people: int, *shared: Any
) -> tuple[NDArray, NDArray]:
    if people <= PEOPLE_PER_BLOCK:
        return function(range(people), *shared)
    ones, twos = zip(*map_blocks(function, ranges(people, PEOPLE_PER_BLOCK), *shared), strict=True)
    return np.concatenate(ones), np.concatenate(twos)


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
    return (*index_arrays(matrix), np.asarray(matrix.data, np.float64))


def _rank_block(
    block: range,
    first: Rows,
    second: Rows,
    seen: tuple[NDArray, NDArray],
    prior_weights: NDArray,
    prior: NDArray,
    affinities: Affinities | None,
    boost: NDArray,
    n: int,
) -> tuple[NDArray, NDArray]:
    movies, scores = np.full((len(block), n), -1, np.int32), np.full((len(block), n), -np.inf)
    if n:
        _fill_lists(block.start, first, second, seen, prior_weights, prior, affinities, boost, movies, scores)
    return movies, scores


@kernel
def _fill_lists(
    start: int,
    first: Rows,
    second: Rows,
    seen: tuple[NDArray, NDArray],
    prior_weights: NDArray,
    prior: NDArray,
    affinities: Affinities | None,
    boost: NDArray,
    movies: NDArray,
    scores: NDArray,
) -> None:
    # `sums` is zero between people. A seen or barred movie scores NaN, which beats nothing.
    first_starts, middles, first_weights = first
    second_starts, targets, second_weights = second
    seen_starts, seen_movies = seen
    sums = np.zeros(len(prior))
    for row in range(len(movies)):
        person = start + row
        for hop in range(first_starts[person], first_starts[person + 1]):
            through, weight = middles[hop], first_weights[hop]
            if weight != 0:
                for edge in range(np.uint64(second_starts[through]), np.uint64(second_starts[through + 1])):
                    sums[targets[edge]] += weight * second_weights[edge]
        for entry in range(seen_starts[person], seen_starts[person + 1]):
            sums[seen_movies[entry]] = np.nan
        prior_weight, worst = prior_weights[person], -np.inf
        if affinities is not None:
            people, profiles, leaders = affinities
            for movie in leaders:
                product = 0.0
                for axis in range(profiles.shape[1]):
                    product += people[person, axis] * profiles[movie, axis]
                sums[movie] = (sums[movie] + prior_weight) * np.exp(product) - prior_weight
        for movie in range(len(sums)):
            personal = sums[movie] if affinities is None else sums[movie] * prior[movie]
            score = (personal + prior_weight * prior[movie]) * boost[movie]
            sums[movie] = 0.0
            if score > worst:
                score = np.floor(score * 1e6 + 0.5) / 1e6
                if score > worst:
                    insert(movies[row], scores[row], movie, score)
                    worst = scores[row, -1]
        scores[row][movies[row] < 0] = np.nan


def _paths_block(block: range, *shared: Any) -> tuple[NDArray, NDArray]:
    return _find_paths(block.start, len(block), *shared)


@kernel
def _find_paths(
    start: int,
    people: int,
    first: Rows,
    second: Rows,
    first_is_reason: NDArray,
    second_is_reason: NDArray,
    listed: NDArray,
    movie_count: int,
    count: int,
) -> tuple[NDArray, NDArray]:
    first_starts, middles, first_weights = first
    second_starts, targets, second_weights = second
    shape = people, listed.shape[1], count
    firsts, seconds, shares = np.full(shape, -1, np.int32), np.full(shape, -1, np.int32), np.zeros(shape)
    # `places` maps a movie to its place in the current list. Its spare last slot takes the -1 padding.
    places = np.full(movie_count + 1, -1, np.int32)
    for row in range(people):
        person = start + row
        for place in range(listed.shape[1]):
            places[listed[person, place]] = place
        for hop in range(first_starts[person], first_starts[person + 1]):
            through, weight = middles[hop], first_weights[hop]
            if weight <= 0 or (len(first_is_reason) and not first_is_reason[hop]):
                continue
            for edge in range(np.uint64(second_starts[through]), np.uint64(second_starts[through + 1])):
                place = places[targets[edge]]
                if place < 0 or (len(second_is_reason) and not second_is_reason[edge]):
                    continue
                share, at = weight * second_weights[edge], count - 1
                if share > shares[row, place, at]:
                    while at > 0 and shares[row, place, at - 1] < share:
                        shares[row, place, at] = shares[row, place, at - 1]
                        firsts[row, place, at] = firsts[row, place, at - 1]
                        seconds[row, place, at] = seconds[row, place, at - 1]
                        at -= 1
                    shares[row, place, at], firsts[row, place, at], seconds[row, place, at] = share, hop, edge
        for place in range(listed.shape[1]):
            places[listed[person, place]] = -1
    return firsts, seconds
