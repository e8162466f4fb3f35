"""How liked each movie is, and which copy stands for a movie that is listed twice."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.ratings import LIKED, AnyRatings, Ratings
from graphrec_loader.titles.duplicates import find_duplicates

POPULAR_PRIOR, POPULAR_LIKES = 0.1, 5
"""A movie is called popular with a tenth of the most likes of any movie, if that is five or more."""


def like_counts(ratings: AnyRatings) -> NDArray[np.int64]:
    return ratings.shares.total(
        lambda share: np.bincount(share.stars.indices[share.stars.data >= LIKED], minlength=len(share.movies))
    )


def rating_counts(ratings: AnyRatings) -> NDArray[np.int64]:
    return ratings.shares.total(lambda share: np.bincount(share.stars.indices, minlength=len(share.movies)))


def prior(ratings: AnyRatings) -> NDArray[np.float64]:
    """Each movie's likes over the most likes; all 0 where nobody liked anything."""
    likes = like_counts(ratings)
    return likes / likes.max(initial=1)


def standings(prior: NDArray, likes: NDArray) -> NDArray[np.str_]:
    """What can truthfully be said for each movie that no path leads to."""
    # Half of the most likes is popular in any audience, however small.
    is_popular = (prior >= 0.5) | ((prior >= POPULAR_PRIOR) & (likes >= POPULAR_LIKES))
    # A prior that is high with no likes comes from the public's votes.
    is_popular |= (prior >= POPULAR_PRIOR) & (likes == 0) & (likes.max(initial=0) < POPULAR_LIKES)
    return np.select([is_popular, likes > 0], ["popular", "liked by some"], "no likes yet")


def popular_hops(ratings: Ratings) -> Hops:
    """No paths: the prior alone."""
    return Hops(csr_array((len(ratings.users), 0)), csr_array((0, len(ratings.movies))), 1.0)


def listed_copies(ratings: AnyRatings) -> NDArray[np.int64]:
    """For each movie, the position of the copy that lists show: the most rated of its duplicates, or itself.

    The first position wins a tie.
    """
    raters, copies = rating_counts(ratings), np.arange(len(ratings.movies))
    for ids in find_duplicates(ratings.movies.reset_index(names="movieId")):
        duplicates = ratings.movies.index.get_indexer(ids)
        copies[duplicates] = duplicates[raters[duplicates].argmax()]
    return copies


def on_listed_copies(marks: csr_array, copies: NDArray) -> csr_array:
    """People x movies: True at the listed copy of each movie that has an entry in `marks`."""
    moved = csr_array((np.ones(marks.nnz, bool), copies[marks.indices], marks.indptr.copy()), marks.shape)
    moved.sum_duplicates()
    return moved
