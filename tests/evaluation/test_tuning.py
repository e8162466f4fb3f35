import json
import time
from dataclasses import replace

import numpy as np
import pytest

from graphrec.algorithms.items.model import ItemsConfig
from graphrec.errors import InputError
from graphrec.evaluation import tuning
from graphrec.evaluation.splits import Split, random_split, time_split
from graphrec.evaluation.tuning import SEARCHED, tune_items
from tests.made_up import random_stars, ratings_from, two_tastes


def misleading_genres(users=150, movies=100):
    """Ten small tastes, with genres that cut across them. Ratings are few, so the genres mislead."""
    suits = np.subtract.outer(np.arange(users), np.arange(movies)) % 10 == 0
    stars = 5 * (suits & (np.random.default_rng(0).random(suits.shape) < 0.4))
    return ratings_from(stars, genres=[[f"genre {movie // 10}"] for movie in range(movies)])


def test_settings_win_where_the_defaults_are_wrong_for_the_data():
    found = tune_items(misleading_genres(), trials=15)
    assert found.wins
    assert found.trials == 15
    assert found.settings["genre_weight"] < ItemsConfig().genre_weight
    assert found.gain.low < found.gain.value == pytest.approx(found.tuned_score - found.default_score)
    assert ItemsConfig.from_settings(json.loads(json.dumps(found.settings))).changes() == found.settings


def test_nothing_wins_on_noise():
    assert not tune_items(ratings_from(random_stars(80, 60)), trials=12).wins


def test_the_search_does_not_see_the_ratings_that_judge_it():
    ratings = two_tastes()

    def with_other_stars_held_back(part):
        split = random_split(part)
        if part is not ratings:
            return split
        return Split(
            split.train, replace(split.test, stars=split.test.with_values(6 - split.test.stars.data))
        )

    usual, other = (
        tune_items(ratings, split=way, trials=6) for way in (random_split, with_other_stars_held_back)
    )
    assert usual.settings == other.settings != {}
    assert usual.default_score > other.default_score


def test_the_time_budget_is_kept_with_a_split_by_time():
    ratings = two_tastes()
    tune_items(ratings, trials=1)  # Compiling and importing are not what is timed.
    started = time.monotonic()
    assert tune_items(ratings, 1.5, split=time_split).trials >= 1
    assert time.monotonic() - started < 5
    hurried = tune_items(ratings, 1e-6)
    assert (hurried.settings, hurried.trials, hurried.wins) == ({}, 0, False)


def test_each_range_is_allowed_and_holds_the_default():
    for name, (low, high) in SEARCHED.items():
        ItemsConfig(**{name: low}), ItemsConfig(**{name: high})
        assert low <= getattr(tuning.DEFAULTS, name) <= high


@pytest.mark.parametrize("options", [{"seconds": 0}, {"seconds": float("nan")}, {"trials": 0}])
def test_an_impossible_budget_is_refused(options):
    with pytest.raises(InputError, match="Give"):
        tune_items(two_tastes(), **options)
