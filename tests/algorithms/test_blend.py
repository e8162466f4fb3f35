from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from graphrec.algorithms.items.affinity import LEADERS, PROFILE_SIZE, Profiles, genre_vectors, movie_features
from graphrec.algorithms.items.blend import Blend, blend_hops, blend_weights
from graphrec.algorithms.items.blend_learning import LearnedBlend, learn_blend
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import ItemModel
from graphrec.algorithms.items.trends import DAY, Likes
from graphrec.algorithms.ranking import rank
from tests.audiences import NOW, live_audience
from tests.made_up import ratings_from


def test_the_score_is_the_formula():
    ratings = ratings_from([[5, 1, 0, 0], [0, 0, 0, 0]], times=[10, 20, 0, 0])
    edges = csr_array(([0.4, 0.1], ([0, 1], [2, 2])), (4, 4))
    profiles = Profiles(np.array([[3.0], [-1.5], [2.0], [9.0]]), leading_trend=0.4)
    hops = blend_hops(ratings, ItemModel(edges, 0.5), Blend(2, 3), np.array([0.1, 1, 0.5, 0.4]), profiles)
    lists = rank(hops, np.zeros(4), ratings.stars, 2)
    paths = (2 / 2**0.5 + 3 * (4 / 3) ** -0.75) * 0.4 - 0.5 * (2 / 2**0.5 + 3) * 0.1
    affinity = np.exp((3 + 1.5) / (2 + 8) * 2)
    assert lists.movies.tolist() == [[2, 3], [1, 2]]
    assert lists.scores[0] == pytest.approx([(1 + paths / 0.5) * 0.5 * affinity, 0.4], abs=1e-6)


@pytest.mark.parametrize(
    "column", [{"genres": [["Horror"], ["Comedy", "Romance"]] * 3}, {"year": [2023, 1990] * 3}]
)
def test_with_no_edges_people_get_the_genres_and_the_years_that_they_like(column):
    ratings = ratings_from([[5, 0, 5, 0, 0, 0], [0, 5, 0, 5, 0, 0]], times=NOW, **column)
    features, trend = movie_features(genre_vectors(ratings.movies), Likes.of(ratings, NOW)), np.ones(6)
    hops = blend_hops(
        ratings, ItemModel(csr_array((6, 6)), 1), Blend(), trend, Profiles.of(features, [1, 1, 0, 0], trend)
    )
    assert rank(hops, trend, ratings.stars, 1).movies.tolist() == [[4], [5]]


def test_with_no_edges_or_genres_people_get_what_their_part_of_the_audience_likes():
    ratings, trend = live_audience(taste=30, fashion=1), np.ones(160)
    features = movie_features(genre_vectors(ratings.movies), Likes.of(ratings, NOW))
    profiles = Profiles.of(features, [0, 0, 0, 1], trend)
    hops = blend_hops(ratings, ItemModel(csr_array((160, 160)), 1), Blend(), trend, profiles)
    lists = rank(hops, trend, ratings.stars, 10).movies
    assert ((lists + np.arange(150)[:, None]) % 2 == 0).mean() > 0.95


@pytest.mark.parametrize("stars", [[[0, 0]], [[5]], [[5] * 30] * 30, np.eye(30) * 5])
def test_an_audience_with_no_variety_still_has_finite_profiles(stars):
    ratings = ratings_from(stars, times=NOW)
    features = movie_features(genre_vectors(ratings.movies), Likes.of(ratings, NOW))
    assert features.shape == (len(ratings.movies), PROFILE_SIZE) and np.isfinite(features).all()


def test_movies_that_tie_for_the_last_place_are_not_leaders():
    trend = np.append(np.linspace(1, 0.5, LEADERS - 1), [0.1] * 50)
    assert (
        trend > Profiles.of(np.zeros((len(trend), PROFILE_SIZE)), [1] * 4, trend).leading_trend
    ).sum() == LEADERS - 1


def test_a_long_history_keeps_its_weightiest_ratings():
    weights = blend_weights(ratings_from([[5] * 600], times=np.arange(1, 601)), Blend())
    assert weights.nonzero()[1].tolist() == list(range(100, 600))


def test_each_audience_learns_what_drives_it():
    by_taste = learn_blend(live_audience(taste=30, fashion=1), NOW)
    by_fashion = learn_blend(live_audience(taste=1), NOW)
    assert by_taste.blend.taste + by_taste.blend.latest > 2 * (
        by_fashion.blend.taste + by_fashion.blend.latest
    )
    assert by_taste.ndcg["blend"] > 1.3 * by_taste.ndcg["trending"]
    assert by_fashion.ndcg["blend"] > 1.3 * by_fashion.ndcg["taste"]


def test_genres_are_learned_only_where_they_tell_people_apart():
    ratings = live_audience(taste=30)

    def learned(genres):
        movies = ratings.movies.assign(genres=[[genre] for genre in genres])
        return learn_blend(replace(ratings, movies=movies), NOW, lambda _: no_edges).blend.affinity[0]

    no_edges = ItemModel(csr_array((160, 160)), 1)
    assert learned("AB" * 80) > 3 * learned("AABB" * 40)


def test_learning_fits_twice_and_sees_nothing_after_now():
    ratings, then, fitted = live_audience(), NOW - 20 * DAY, []
    learned = learn_blend(ratings, then, lambda past: fitted.append(past) or fit_items(past))
    assert len(fitted) == 2
    assert learned.lists > 300
    assert learned == learn_blend(ratings.only(ratings.times <= then), then)


@pytest.mark.parametrize("users", [1, 5])
def test_too_little_past_gives_the_fixed_weights(users):
    assert learn_blend(live_audience(users=users), NOW) == LearnedBlend(Blend(), 0, {})
