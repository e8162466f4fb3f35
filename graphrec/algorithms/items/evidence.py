"""Weighs each learned edge by the evidence behind it: how many people, whether content agrees, and when."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.items.content_edges import Content, calendar_years
from graphrec.algorithms.items.model import ItemsConfig
from graphrec.algorithms.items.row_products import pair_products
from graphrec.algorithms.popularity import rating_counts
from graphrec.algorithms.ratings import AnyRatings, Ratings
from graphrec.algorithms.vectors import row_of_entry, with_data

RELEASE_WINDOW = 2.5
"""A movie is new for this many years from the start of its year."""


def common_raters(ratings: AnyRatings, first: NDArray, second: NDArray) -> NDArray[np.int32]:
    """How many people rated both `first[i]` and `second[i]`, for each i."""

    def in_share(share: Ratings) -> NDArray[np.int32]:
        raters = csr_array(with_data(share.stars, np.ones(share.stars.nnz, bool)).T)
        return pair_products(raters, first, second).astype(np.int32)

    return ratings.shares.total(in_share)


def weigh_by_evidence(
    edges: csr_array, ratings: AnyRatings, content: Content, config: ItemsConfig
) -> csr_array:
    """The same edges, each multiplied by three factors.

    With `alike` the cosine of the two movies' traits, scaled so that a tenth of the edges pass 1:

    - support / (support + doubt), where support is the people who rated both, plus `alike`, plus a half;
    - 1 + content_agreement * alike, over its mean;
    - 1 - release_discount * `_only_while_new`, at least a tenth. Similar movies lose half as much.
    """
    if not edges.nnz:
        return edges
    sources, targets = row_of_entry(edges), edges.indices
    people, cosines = common_raters(ratings, sources, targets), content.cosines(sources, targets)
    alike = (cosines / np.quantile(cosines, 0.9).clip(0.01)).clip(max=2)
    support = people + alike + 0.5
    agreement = 1 + config.content_agreement * alike
    coincidence = _only_while_new(ratings, content.years, sources, targets, people)
    factors = support / (support + config.doubt) * agreement / agreement.mean()
    factors *= (1 - config.release_discount * coincidence * (1 - alike.clip(max=1) / 2)).clip(0.1)
    return with_data(edges, (edges.data * factors).astype(np.float32))


def _only_while_new(
    ratings: AnyRatings, years: NDArray, sources: NDArray, targets: NDArray, people: NDArray
) -> NDArray:
    """From 0 to 1: how far a pair's people are confined to those who rated both movies as new releases.

    People see whatever is showing, so such a pair may share nothing else. It is measured against the
    source's own audience: while that has only seen it as a new release, no pair stands out.
    """
    window_ends = years + RELEASE_WINDOW
    while_new = ratings.where(
        lambda share: (share.times != 0) & (calendar_years(share.times) < window_ends[share.stars.indices])
    )
    usual = (rating_counts(while_new) / (rating_counts(ratings) + 0.001))[sources]
    return ((common_raters(while_new, sources, targets) / (people + 2) - usual) / (1 - usual)).clip(0)
