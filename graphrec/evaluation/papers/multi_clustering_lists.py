"""The multi-clustering paper's predicted ratings, and its top 10 for story, cast and production."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from graphrec.algorithms.clusters.features import low_rated_genres
from graphrec.algorithms.content.genres import genre_matrix
from graphrec.algorithms.content.likeness import FACETS, content_vectors
from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.network.within import neighbours_within
from graphrec.algorithms.popularity import popular_hops
from graphrec.algorithms.ranking import rank
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import dense, divide_rows, with_data
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.papers.shared import film_names, measured
from graphrec.evaluation.splits import Split

PLACES = 10


def group_predictions(grouping: Grouping, train: Ratings, measure: str) -> NDArray:
    """Users x movies: the user's mean, plus the weighted mean of how far their neighbours were from theirs.

    Neighbours are the 30 nearest in the user's group, by stars. Where none rated a movie, the mean stands.
    """
    stars, similar = train.stars, neighbours_within(grouping, train.stars, measure)
    means = divide_rows(stars.sum(axis=1)[:, None], np.diff(stars.indptr))
    offsets = dense(similar @ with_data(stars, stars.data - means[train.rows, 0]))
    weights = dense(similar @ with_data(stars, np.ones_like(stars.data)))
    return np.clip(means + offsets / np.where(weights > 0, weights, 1), 0.5, 5)


def facet_lists(split: Split, traits: Traits, predicted: NDArray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every user's lists, and each facet's accuracy on the test part beside popularity's.

    A score, from 0 to 1, is the predicted stars over 5, times the movie's likeness in the facet to those
    that the user liked, as a share of the greatest. Rated movies and low-rated genres are left out.
    """
    train, exam = split.train, Exam.of(split)
    disliked = low_rated_genres(train).to_numpy(np.float32) @ genre_matrix(train.movies)[1].T > 0
    open_to = ~disliked & (dense(train.stars) == 0) & exam.allowed
    titles, tables, scores = film_names(train.movies), [], {}
    for facet, kinds in FACETS.items():
        vectors = content_vectors(traits, kinds)
        likeness = dense(train.likes @ vectors @ vectors.T) * open_to
        worth = csr_array(predicted / 5 * divide_rows(likeness, likeness.max(axis=1)))
        hops = Hops(eye_array(len(train.users), format="csr"), worth, 0.0)
        lists = rank(hops, np.zeros(len(titles)), train.stars, PLACES)
        listed = np.where(lists.scores > 0, lists.movies, -1)
        users, places = np.nonzero(listed >= 0)
        movies = listed[users, places]
        found = {"userId": train.users.index[users], "facet": facet, "rank": places + 1}
        found |= {"movieId": train.movies.index[movies], "title": titles[movies]}
        tables.append(pd.DataFrame(found | {"score": lists.scores[users, places]}))
        scores[facet] = measured(exam, listed[exam.users])
    scores["popular"] = measured(exam, exam.lists(popular_hops(train), PLACES).movies)
    return pd.concat(tables, ignore_index=True), pd.DataFrame(scores).T
