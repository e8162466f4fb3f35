from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given

from graphrec.algorithms.stars import StarsModel, fit_stars
from tests.made_up import tiny_ratings, two_tastes


def test_a_new_history_counts_at_once():
    model = fit_stars(two_tastes())
    even, odd = model.predict([0, 2, 4, 1, 3, 5], [5, 5, 5, 1, 1, 1], [10, 11])
    assert even > 4 > 2.5 > odd
    even, odd = model.predict([0, 2, 4, 1, 3, 5], [1, 1, 1, 5, 5, 5], [10, 11])
    assert odd > even + 1.5


def test_nothing_known_gives_the_mean():
    ratings = two_tastes()
    assert fit_stars(ratings).predict([], [], [-1]) == pytest.approx(ratings.stars.data.mean())


def test_the_model_survives_a_round_trip_as_plain_arrays(tmp_path):
    model = fit_stars(two_tastes())
    np.savez(tmp_path / "stars.npz", allow_pickle=False, **asdict(model))
    with np.load(tmp_path / "stars.npz") as arrays:
        assert StarsModel(**arrays).predict([0], [5], [2]) == model.predict([0], [5], [2])


@given(tiny_ratings())
def test_batch_and_single_predictions_agree_within_the_range(ratings):
    model, movies = fit_stars(ratings), np.arange(len(ratings.movies))
    history = ratings.stars[[0]]
    single = model.predict(history.indices, history.data, movies)
    assert model.predict_many(ratings.stars, 0 * movies, movies) == pytest.approx(single, abs=1e-4)
    if ratings.stars.nnz:
        assert ratings.stars.data.min() <= single.min() <= single.max() <= ratings.stars.data.max()
