import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import csr_array
from scipy.stats import rankdata

from graphrec.algorithms.blocks import runner
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import HISTORY, ItemModel, ItemsConfig, item_hops
from graphrec.algorithms.items.pairs import Pairs
from graphrec.algorithms.items.solve import solve_edges
from graphrec.algorithms.popularity import like_counts
from graphrec.algorithms.vectors import row_of_entry
from graphrec.errors import InputError
from tests.made_up import ratings_from, tiny_ratings, two_tastes


@given(tiny_ratings())
def test_pair_sums_follow_their_definition(ratings):
    config, count = ItemsConfig(), len(ratings.movies)
    genres = np.array([[name in listed for name in ("Drama", "War")] for listed in ratings.movies["genres"]])
    genres = genres / np.sqrt(genres.sum(axis=1, keepdims=True).clip(1))
    together, leads_to = (config.genre_weight * genres @ genres.T for _ in range(2))
    diagonal = together.diagonal().copy()
    for user in np.unique(ratings.rows):
        own = ratings.rows == user
        stars, movies = ratings.stars.data[own], ratings.stars.indices[own]
        places = np.floor(rankdata(ratings.times[own]) + 0.5)
        near = np.exp(-np.abs(places[:, None] - places) / config.sitting_length)
        near = 1 - config.sitting_share * (1 - near) if ratings.times[own].any() else config.undated_nearness
        c = (len(stars) / 100) ** -config.activity_discount
        x, y = 1 + config.slope * (stars - 5), np.select([stars >= 4, stars >= 3], [1, config.lukewarm])
        together[np.ix_(movies, movies)] += c * near * np.outer(x, x)
        leads_to[np.ix_(movies, movies)] += c * near * np.outer(x, y)
        diagonal[movies] += c * x * x
    order = np.roll(np.arange(count), 1)
    pairs = Pairs.arrange(ratings, order, config)
    expected = [matrix[np.ix_(order, order)] for matrix in (together, leads_to)]
    np.testing.assert_allclose(next(pairs.sums([range(count)], lambda _, *both: both)), expected, rtol=1e-4)
    np.testing.assert_allclose(pairs.diagonal, diagonal[order], rtol=1e-4)


def test_each_target_is_solved_on_its_own_sources():
    rng = np.random.default_rng(0)
    history = rng.random((200, 50)) < 0.3
    together = history.T.astype(np.float32) @ history
    system, kept = together + np.diag(3 * together.diagonal()), rng.random((50, 50)) < 0.4
    sources, targets = np.nonzero(kept)
    weights = solve_edges(system, together[kept], sources, targets)
    for target, own in enumerate(kept.T):
        exact = np.linalg.solve(system[np.ix_(own, own)], together[own, target])
        np.testing.assert_allclose(weights[targets == target], exact, atol=2e-4)


@given(tiny_ratings())
def test_any_small_input_gives_a_sound_model(ratings):
    for config in (ItemsConfig(), ItemsConfig(core=2, targets=3, edges=2)):
        model = fit_items(ratings, config)
        weights = model.weights.toarray()
        assert weights.dtype == np.float32
        assert np.isfinite(weights).all()
        assert not weights.diagonal().any()
        sources, targets = row_of_entry(model.weights), model.weights.indices
        assert model.by_content[like_counts(ratings)[targets] == 0].all()
        rated = (ratings.stars.toarray() > 0).astype(int)
        assert model.people.tolist() == (rated.T @ rated)[sources, targets].tolist()
        assert 0 < model.mix < np.inf


@pytest.mark.parametrize("core", [40, 10])
def test_movies_suggest_their_own_taste_even_outside_the_core(core):
    weights = fit_items(two_tastes(), ItemsConfig(core=core, edges=8)).weights
    assert np.diff(weights.indptr).tolist() == [8] * 40
    assert (weights.argmax(axis=1) % 2 == np.arange(40) % 2).all()


def test_three_likes_are_enough_to_learn_from():
    assert fit_items(ratings_from([[5, 5], [5, 0]])).weights[0, 1] > 0


def test_the_model_does_not_depend_on_how_blocks_run():
    ratings = two_tastes(movies=200)
    token = runner.set(lambda function, blocks, shared: (function(block, *shared) for block in blocks))
    in_turn = fit_items(ratings)
    runner.reset(token)
    assert (fit_items(ratings).weights != in_turn.weights).nnz == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rigde": 5}, 'no setting called "rigde". Choose from: edges, '),
        ({"edges": 2.5}, "edges is 2.5. Give a whole number from 1 to 2,000"),
        ({"edges": True}, "edges is True"),
        ({"ridge": "9"}, "ridge is '9'. Give a number"),
        ({"ridge": float("nan")}, "ridge is nan"),
        ({"slope": -1}, "slope is -1. Give a number from 0 to 1"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        ItemsConfig.from_settings(settings)


def test_settings_survive_being_stored_as_json():
    config = ItemsConfig.from_settings({"edges": np.int64(7), "ridge": np.float32(2), "seed": 0})
    assert json.dumps(config.changes()) == '{"edges": 7, "ridge": 2.0}'
    assert ItemsConfig.from_settings(config.changes()) == config


def hops_of(stars, times=0, recent=False):
    model = ItemModel(csr_array((len(stars), len(stars))), 6.0)
    return item_hops(ratings_from([stars, np.zeros(len(stars))], times), model, recent)


def test_history_weights_and_the_fading_prior():
    hops = hops_of([1, 2, 3, 4, 5, 0.5, 2.5, 3.5, 4.5])
    assert hops.first.toarray()[0] == pytest.approx([-0.5, 0, 0.5, 0.8, 1, -0.75, 0.25, 0.7, 0.9])
    assert hops.prior_weight.tolist() == [2, 6]


def test_age_counts_strictly_later_ratings():
    weights = hops_of([5, 5, 5, 5], [0, 9, 7, 9], recent=True).first.toarray()[0]
    assert weights == pytest.approx((1 + np.array([3, 0, 2, 0]) / 3) ** -0.75)


def test_a_long_history_is_cut_by_weight_then_time_then_id():
    stars, times = [3] * (HISTORY + 2) + [0.5], [1] * (HISTORY + 1) + [2, 0]
    weighed = hops_of(stars, times).first.nonzero()[1]
    assert weighed.tolist() == [*range(HISTORY - 2), HISTORY + 1, HISTORY + 2]


@pytest.mark.parametrize(
    ("modules", "heavy"), [("items.model", "numba"), ("popularity", "numba"), ("stars", "scipy")]
)
def test_serving_needs_no_heavy_imports(modules, heavy):
    code = f"import sys; import graphrec.algorithms.{modules}; sys.exit({heavy!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
