"""Learns edges from ratings: a sparse ridge regression of each movie's likes on the other movies.

With `together` and `leads_to` as in `Pairs`, and A = together + diag(ridge + relative_ridge * its diagonal):

1. Estimate A^-1 leads_to by taking away what a few broad tastes (latent factors) explain, and keep each
   source's largest edges. This needs no inverse, and holds in memory only the rows of the *core*: the
   most-rated movies.
2. For each target, solve A w = leads_to exactly on the core sources that kept an edge to it.
3. Discount popular targets, and those with too few likes to trust.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from tqdm import tqdm

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.items.model import ItemsConfig
from graphrec.algorithms.items.pairs import Pairs
from graphrec.algorithms.items.row_products import largest_in_rows
from graphrec.algorithms.items.solve import solve_edges
from graphrec.algorithms.popularity import like_counts, rating_counts
from graphrec.algorithms.ratings import Ratings

MOVIES_PER_BLOCK = 64
FEWEST_EDGES = 10
MOST_EDGES_OUTSIDE_CORE = 50
EDGES_PER_RATING = 2
"""A movie may have `FEWEST_EDGES`, plus this many for each of its ratings. Most of a large catalogue is
rarely rated, so this keeps the graph small."""


@dataclass(frozen=True)
class _Core:
    """The most-rated movies' rows of A and of `leads_to`, and the broad tastes found in them."""

    system: NDArray[np.float32]
    leads_to: NDArray[np.float32]
    tastes: NDArray[np.float32]
    taste_leads_to: NDArray[np.float32]


def edge_budgets(raters: NDArray, config: ItemsConfig) -> NDArray:
    """The most edges that are learned out of each movie."""
    budgets = np.minimum(FEWEST_EDGES + EDGES_PER_RATING * raters, config.edges)
    outside_core = np.argsort(-raters, kind="stable")[config.core :]
    budgets[outside_core] = budgets[outside_core].clip(max=MOST_EDGES_OUTSIDE_CORE)
    return budgets


def regression_edges(ratings: Ratings, config: ItemsConfig) -> csr_array:
    """Movies x movies, from source to target. Edges lead only to movies that someone liked."""
    raters, likes = rating_counts(ratings), like_counts(ratings)
    shape = len(raters), len(raters)
    if not likes.any():
        return csr_array(shape, dtype=np.float32)
    order = np.argsort(-raters, kind="stable")
    discount = ((likes + 1) ** -config.popularity_discount * likes / (likes + 2))[order].astype(np.float32)
    pairs, budgets = Pairs.arrange(ratings, order, config), edge_budgets(raters, config)[order]
    # An edge to a well-liked movie changes more lists, so it is chosen a little sooner.
    reach = (likes[order] ** 0.2).astype(np.float32)
    targets, weights = _learn_edges(pairs, reach, budgets, config)
    weights *= discount[targets]
    kept = np.nonzero(weights)
    return csr_array((weights[kept], (order[kept[0]], order[targets[kept]])), shape)


def _learn_edges(
    pairs: Pairs, reach: NDArray, budgets: NDArray, config: ItemsConfig
) -> tuple[NDArray, NDArray]:
    """Sources x `config.edges` targets and weights, best first. A spare place holds -1 and 0."""
    diagonal = config.ridge + (1 + config.relative_ridge) * pairs.diagonal
    core = _core(pairs, diagonal, config)
    size = len(core.system)
    outside = range(size, len(reach))
    blocks = ranges(size, MOVIES_PER_BLOCK)
    blocks += [outside[block.start : block.stop] for block in ranges(len(outside), MOVIES_PER_BLOCK)]
    chosen = _with_progress("Choosing edges", _choose_edges, blocks, pairs, core, reach, config)
    targets, weights = map(np.concatenate, zip(*chosen, strict=True))
    spare = (targets < 0) | (np.arange(config.edges) >= budgets[:, None])
    targets[spare], weights[spare] = -1, 0
    weights /= diagonal[:, None]
    sources, places = np.nonzero(targets[:size] >= 0)
    weights[sources, places] = solve_edges(core.system, core.leads_to, sources, targets[sources, places])
    return targets, weights


def _with_progress(title: str, function: Callable[..., Any], blocks: list[range], *shared: Any) -> Iterable:
    return tqdm(map_blocks(function, blocks, *shared), title, len(blocks), leave=False, delay=2, disable=None)


def _core(pairs: Pairs, diagonal: NDArray, config: ItemsConfig) -> _Core:
    size = min(config.core, pairs.width)
    system, leads_to = np.empty((size, size), np.float32), np.empty((size, pairs.width), np.float32)
    blocks = ranges(size, MOVIES_PER_BLOCK)
    sums = _with_progress("Pairing movies", _pair_sums, blocks, pairs)
    for block, (together, leads) in zip(blocks, sums, strict=True):
        system[block.start : block.stop], leads_to[block.start : block.stop] = together[:, :size], leads
    np.fill_diagonal(system, diagonal[:size])
    tastes = _broad_tastes(system, config)
    return _Core(system, leads_to, tastes, tastes.T @ leads_to)


def _pair_sums(block: range, pairs: Pairs) -> tuple[NDArray, NDArray]:
    return pairs.sums(block)


def _broad_tastes(system: NDArray, config: ItemsConfig) -> NDArray[np.float32]:
    """Columns T with T' A T = I that span A's strongest directions, found by subspace iteration."""
    diagonal = system.diagonal()[:, None]
    shape = len(system), min(config.tastes, len(system))
    tastes = np.random.default_rng(config.seed).standard_normal(shape, np.float32) / np.sqrt(diagonal)
    pulled = system @ tastes
    for _ in range(2):
        # The ridge adds the same amount to every eigenvalue, which slows the iteration. Subtracting most
        # of it again separates the eigenvalues enough for two rounds to do.
        tastes = pulled / diagonal - 0.8 * tastes
        pulled = system @ tastes
        strengths, turn = np.linalg.eigh(tastes.T.astype(np.float64) @ pulled)
        clear = strengths > 1e-6 * strengths[-1]
        turn = (turn[:, clear] / np.sqrt(strengths[clear])).astype(np.float32)
        tastes, pulled = tastes @ turn, pulled @ turn
    return tastes


def _choose_edges(
    block: range, pairs: Pairs, core: _Core, reach: NDArray, config: ItemsConfig
) -> tuple[NDArray, NDArray]:
    """The largest of each source's `leads_to`, less what the other movies explain through the tastes."""
    size, rows = len(core.system), slice(block.start, block.stop)
    if block.start < size:
        leads_to = core.leads_to[rows]
        loadings = core.system[rows] @ core.tastes - core.system.diagonal()[rows, None] * core.tastes[rows]
    else:
        together, leads_to = pairs.sums(block)
        loadings = together[:, :size] @ core.tastes
    unexplained = leads_to - loadings @ core.taste_leads_to
    worth = np.maximum(unexplained, -config.negative_edges * unexplained) * reach[: pairs.width]
    np.fill_diagonal(worth[:, block.start :], 0)
    targets = largest_in_rows(worth, config.edges)
    return targets, np.take_along_axis(unexplained, targets, axis=1)
