"""Learns edges from ratings: a sparse ridge regression of each movie's likes on the other movies.

With `together` and `leads_to` as in `Pairs`, and A = together + diag(ridge + relative_ridge * its diagonal):

1. Estimate A^-1 leads_to by taking away what a few broad tastes (latent factors) explain, and keep each
   source's largest edges. This needs no inverse, and holds in memory only the rows of the *core*: the
   most-rated movies.
2. For each target, solve A w = leads_to exactly on the core sources that kept an edge to it.
3. Discount popular targets, and those with too few likes to trust.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from tqdm import tqdm

from graphrec.algorithms.blocks import on_threads, ranges
from graphrec.algorithms.items.model import ItemsConfig
from graphrec.algorithms.items.pairs import Pairs
from graphrec.algorithms.items.row_products import largest_in_rows
from graphrec.algorithms.items.solve import solve_edges
from graphrec.algorithms.popularity import like_counts, rating_counts
from graphrec.algorithms.ratings import AnyRatings

MOVIES_PER_BLOCK = 64
FEWEST_EDGES = 10
MOST_EDGES_OUTSIDE_CORE = 50
EDGES_PER_RATING = 2
"""A movie may have `FEWEST_EDGES`, plus this many for each of its ratings. Most of a large catalogue is
rarely rated, so this keeps the graph small."""


def edge_budgets(raters: NDArray, config: ItemsConfig) -> NDArray:
    """The most edges that are learned out of each movie."""
    budgets = np.minimum(FEWEST_EDGES + EDGES_PER_RATING * raters, config.edges)
    outside_core = np.argsort(-raters, kind="stable")[config.core :]
    budgets[outside_core] = budgets[outside_core].clip(max=MOST_EDGES_OUTSIDE_CORE)
    return budgets


def regression_edges(ratings: AnyRatings, config: ItemsConfig) -> csr_array:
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
    system, leads_to = _core_sums(pairs, diagonal, config)
    size, tastes = len(system), _broad_tastes(system, config)
    chooser = _Chooser(tastes, tastes.T @ leads_to, reach[: pairs.width], config)
    # The core's sums are here already, and are too large to be worth sending to a cluster.
    chosen = list(on_threads(chooser.in_core, ranges(size, MOVIES_PER_BLOCK), (system, leads_to)))
    # Only these sums are needed to solve the edges. The rest take more memory than anything else here.
    wanted = np.take_along_axis(leads_to, np.concatenate([targets for targets, _ in chosen]), axis=1)
    del leads_to
    outside = range(size, len(reach))
    blocks = [outside[block.start : block.stop] for block in ranges(len(outside), MOVIES_PER_BLOCK)]
    chosen += _with_progress("Choosing edges", pairs.sums(blocks, chooser.outside_core), len(blocks))
    targets, weights = map(np.concatenate, zip(*chosen, strict=True))
    spare = (targets < 0) | (np.arange(config.edges) >= budgets[:, None])
    targets[spare], weights[spare] = -1, 0
    weights /= diagonal[:, None]
    solved = np.nonzero(targets[:size] >= 0)
    weights[solved] = solve_edges(system, wanted[solved], solved[0], targets[solved])
    return targets, weights


def _with_progress(title: str, results: Iterable, count: int) -> Iterable:
    return tqdm(results, title, count, leave=False, delay=2, disable=None)


def _core_sums(pairs: Pairs, diagonal: NDArray, config: ItemsConfig) -> tuple[NDArray, NDArray]:
    """The most-rated movies' rows of A, and of `leads_to`."""
    size = min(config.core, pairs.width)
    system, leads_to = np.empty((size, size), np.float32), np.empty((size, pairs.width), np.float32)
    blocks = ranges(size, MOVIES_PER_BLOCK)
    sums = pairs.sums(blocks, lambda block, together, leads: (block, together[:, :size], leads))
    for block, together, leads in _with_progress("Pairing movies", sums, len(blocks)):
        system[block.start : block.stop], leads_to[block.start : block.stop] = together, leads
    np.fill_diagonal(system, diagonal[:size])
    return system, leads_to


def _broad_tastes(system: NDArray, config: ItemsConfig) -> NDArray:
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


@dataclass(frozen=True)
class _Chooser:
    """The largest of each source's `leads_to`, less what the other movies explain through the tastes."""

    tastes: NDArray[np.float32]
    taste_leads_to: NDArray[np.float32]
    reach: NDArray[np.float32]
    config: ItemsConfig

    def in_core(self, block: range, system: NDArray, leads_to: NDArray) -> tuple[NDArray, NDArray]:
        rows = slice(block.start, block.stop)
        loadings = system[rows] @ self.tastes - system.diagonal()[rows, None] * self.tastes[rows]
        return self._largest(block, leads_to[rows], loadings)

    def outside_core(self, block: range, together: NDArray, leads_to: NDArray) -> tuple[NDArray, NDArray]:
        return self._largest(block, leads_to, together[:, : len(self.tastes)] @ self.tastes)

    def _largest(self, block: range, leads_to: NDArray, loadings: NDArray) -> tuple[NDArray, NDArray]:
        unexplained = leads_to - loadings @ self.taste_leads_to
        worth = np.maximum(unexplained, -self.config.negative_edges * unexplained) * self.reach
        np.fill_diagonal(worth[:, block.start :], 0)
        targets = largest_in_rows(worth, self.config.edges)
        return targets, np.take_along_axis(unexplained, targets, axis=1)
