import logging
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.datasets import make_blobs

from graphrec.algorithms.clusters import clusterers, factors
from graphrec.algorithms.clusters.clustering import METHODS, cluster, silhouette_by_count
from graphrec.algorithms.clusters.features import genre_features, low_rated_genres, tag_features
from graphrec.algorithms.clusters.validity import validity
from graphrec.errors import InputError
from tests.made_up import grouping_of, random_stars, ratings_from

POINTS, TRUTH = make_blobs(
    [60, 40, 30], centers=[[1, 1], [4, 1], [2, 4]], cluster_std=0.3, shuffle=False, random_state=0
)


def test_a_missing_mean_is_what_the_user_would_probably_give():
    ratings = ratings_from([[5, 3, 0], [0, 5, 0], [0, 0, 0]], genres=[["War"], ["Drama"], ["Drama"]])
    assert genre_features(ratings, ["war", "DRAMA"]).to_dict("list") == {"War": [5, 5, 0], "Drama": [3, 5, 0]}
    assert list(genre_features(ratings)) == ["Drama", "War"]
    with pytest.raises(InputError, match=r"'western'.*Drama, War"):
        genre_features(ratings, ["Western"])


def test_tag_means_count_a_movie_once():
    ratings = ratings_from([[5, 2, 1]])
    tags = pd.DataFrame(
        {"movieId": ratings.movies.index[[0, 0, 1, 2]], "tag": ["Funny", "funny", "funny", "dull"]}
    )
    assert tag_features(ratings, tags, ["funny"]).to_dict("list") == {"funny": [3.5]}
    with pytest.raises(InputError, match="no tags"):
        tag_features(ratings, tags[:0])


def test_a_genre_is_rated_low_only_on_enough_ratings():
    ratings = ratings_from([[1, 2, 3], [1, 0, 0], [3, 3, 3]], genres=[["War"]] * 3)
    assert low_rated_genres(ratings)["War"].tolist() == [True, False, False]


def test_factors_solve_the_weighted_least_squares():
    stars = random_stars(30, 20)
    users, movies = factors.factorise(ratings_from(stars).stars, 4)
    for user, row in zip(users, stars, strict=True):
        weighted = movies.T * (1 + factors.CONFIDENCE_PER_STAR * row)
        expected = np.linalg.solve(weighted @ movies + factors.RIDGE * np.eye(4), weighted @ (row > 0))
        assert user == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [3, "auto"])
def test_every_method_finds_planted_clusters_largest_first(method, count):
    members = cluster(np.vstack([POINTS, [0, 0]]), method, count).members
    assert members.indices.tolist() == TRUTH.tolist()
    assert members[[-1]].nnz == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("points", [[[1]], [[1], [2]], [[1]] * 5, [[1], [1], [2], [5]]])
def test_tiny_audiences(method, points):
    assert cluster(points, method).members.sum(axis=1).tolist() == [1] * len(points)


def test_a_quadratic_method_fits_a_sample_and_says_so(monkeypatch, caplog):
    monkeypatch.setitem(clusterers.CLUSTERERS, "ward", replace(clusterers.CLUSTERERS["ward"], most_users=40))
    with caplog.at_level(logging.INFO, "graphrec"):
        assert cluster(POINTS, "ward", 3).members.indices.tolist() == TRUTH.tolist()
    assert "a sample of 40 of the 130 users" in caplog.text


def test_silhouette_by_count():
    scores = silhouette_by_count(POINTS, "ward")
    assert max(scores.values()) == scores[3] == pytest.approx(metrics.silhouette_score(POINTS, TRUTH))


@pytest.mark.parametrize("wrong", [{"method": "dbscan"}, {"count": 0}, {"count": 131}])
def test_bad_arguments(wrong):
    with pytest.raises(InputError):
        cluster(POINTS, **wrong)


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_validity_equals_the_definitions(form):
    groups = [np.flatnonzero(label == TRUTH) for label in range(3)]
    together = pdist(TRUTH[:, None]) == 0
    assert validity(grouping_of(groups, 130, form(POINTS))) == pytest.approx(
        {
            "mse": sum(len(group) * POINTS[group].var(axis=0).sum() for group in groups) / 130,
            "dunn": pdist(POINTS)[~together].min() / pdist(POINTS)[together].max(),
            "similarity": 1 - pdist(POINTS, "cosine")[together].mean(),
            "silhouette": metrics.silhouette_score(POINTS, TRUTH),
            "calinskiHarabasz": metrics.calinski_harabasz_score(POINTS, TRUTH),
            "daviesBouldin": metrics.davies_bouldin_score(POINTS, TRUTH),
        },
        rel=1e-4,
    )


def test_validity_of_overlapping_and_lone_communities():
    apart = validity(grouping_of([range(60), range(60, 100)], 130, POINTS))
    assert validity(grouping_of([range(62), range(59, 100)], 130, POINTS)) == apart
    assert np.isnan(validity(grouping_of([range(130)], 130, POINTS))["silhouette"])
