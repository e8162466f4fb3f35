"""Fits the movie-to-movie graph.

Edges are learned from the ratings (`regression.py`) and weighed by the evidence behind them (`evidence.py`).
A movie with few ratings also gets edges from its content (`content_edges.py`).

Those are sized by a *typical* edge: the median of the movies' strongest learned edges, with each movie
counted once for each of its ratings.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from graphrec.algorithms import popularity
from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.items.content_edges import (
    EDGES_OUT,
    Content,
    content_share,
    incoming_edges,
    outgoing_edges,
)
from graphrec.algorithms.items.evidence import common_raters, weigh_by_evidence
from graphrec.algorithms.items.model import ItemModel, ItemsConfig
from graphrec.algorithms.items.regression import FEWEST_EDGES, edge_budgets, regression_edges
from graphrec.algorithms.ratings import AnyRatings
from graphrec.algorithms.vectors import keep_entries, ranks_in_row, row_of_entry, with_data

DEFAULTS = ItemsConfig()
CONTENT_LEAD = 10
"""Where hardly anything is rated, the prior is this much weaker, so that content leads a list."""


def fit_items(
    ratings: AnyRatings,
    config: ItemsConfig = DEFAULTS,
    traits: Traits | None = None,
    prior: NDArray | None = None,
) -> ItemModel:
    """Learn which movies each movie suggests.

    Without `traits`, content is the genres and years in `ratings.movies`. `prior` says how well known each
    movie is, from 0 to 1, and content edges prefer the better known. It defaults to the share of likes.
    """
    raters, content = popularity.rating_counts(ratings), Content.of(ratings, traits)
    prior = popularity.prior(ratings) if prior is None else prior
    with threadpool_limits(1, "blas"):  # The work is already split over one thread for each core.
        learned = weigh_by_evidence(regression_edges(ratings, config), ratings, content, config)
        outgoing = outgoing_edges(ratings, content, prior, config)
        incoming = incoming_edges(ratings, content, config)
    typical = _at_median_rating(learned.max(axis=1).toarray(), raters) or 1.0
    shares = content_share(raters, config)
    described = np.diff(outgoing.indptr) > 0
    # A movie with hardly any ratings trades its learned edges for those by content, if it has any.
    learned.data *= (1 - shares**2 * described)[row_of_entry(learned)]

    # With no ratings at all, a movie may keep all its edges by content, to fill a list by itself.
    budgets = np.maximum(edge_budgets(raters, config), np.minimum(EDGES_OUT * shares**4, config.edges))
    weights = _strongest(learned + typical * outgoing, budgets, config.negligible * typical)
    weights = csr_array(weights + typical * incoming, dtype=np.float32).sorted_indices()
    sources, targets = row_of_entry(weights), weights.indices
    people = common_raters(ratings, sources, targets)
    from_ratings = learned[sources, targets] if weights.nnz else weights.data
    # An edge that nobody stands behind comes from the shared genres in the regression.
    by_content = (people == 0) | (weights.data - from_ratings > np.abs(from_ratings))
    mix = config.prior_share * typical / (1 + CONTENT_LEAD * _at_median_rating(shares, raters))
    return ItemModel(weights, mix, by_content, people)


def _at_median_rating(values: NDArray, raters: NDArray) -> float:
    """The median of the movies' values, with each movie counted once for each of its ratings."""
    return float(np.quantile(values, 0.5, weights=raters if raters.any() else None, method="inverted_cdf"))


def _strongest(edges: csr_array, budgets: NDArray, negligible: float) -> csr_array:
    """Each source's budget of its largest edges. Beyond its best few, negligible ones are dropped too."""
    sizes = np.abs(edges.data)
    ranks = ranks_in_row(with_data(edges, sizes))
    worthwhile = (ranks < FEWEST_EDGES) | (sizes > negligible)
    return keep_entries(edges, worthwhile & (ranks < budgets[row_of_entry(edges)]))
