from dataclasses import replace

import numpy as np
import pytest

from graphrec.errors import InputError
from graphrec.evaluation.splits import SPLITS, given_split, latest_split, new_user_split, time_split
from tests.made_up import ratings_from, two_tastes

RATINGS = two_tastes()


@pytest.mark.parametrize("name", SPLITS)
def test_every_rating_is_in_exactly_one_part(name):
    split = SPLITS[name](RATINGS, 0.2, 1)
    assert (split.train.stars + split.test.stars != RATINGS.stars).nnz == 0
    assert split.train.stars.nnz + split.test.stars.nnz == RATINGS.stars.nnz
    assert split.test.stars.nnz / RATINGS.stars.nnz == pytest.approx(0.2, abs=0.02)
    assert (SPLITS[name](RATINGS, 0.2, 1).test.stars != split.test.stars).nnz == 0


@pytest.mark.parametrize("name", ["random", "new-users"])
def test_the_seed_changes_the_split(name):
    assert (SPLITS[name](RATINGS, seed=1).test.stars != SPLITS[name](RATINGS, seed=2).test.stars).nnz


@pytest.mark.parametrize("name", SPLITS)
def test_a_share_must_be_a_fraction(name):
    with pytest.raises(InputError, match="between 0 and 1"):
        SPLITS[name](RATINGS, 20)


def test_latest_holds_each_users_newest_dated_ratings():
    times = [[4, 9, 0, 8], [3, 0, 0, 0], [1, 0, 0, 0]]
    split = latest_split(ratings_from([[5, 5, 5, 5], [5, 5, 5, 5], [5, 0, 0, 0]], times), 0.5)
    assert (split.test.stars.toarray() > 0).tolist() == [[0, 1, 0, 1], [1, 0, 0, 0], [0, 0, 0, 0]]


def test_time_trains_only_on_what_is_known_to_be_earlier():
    split = time_split(ratings_from([[5] * 5], [0, 1, 4, 3, 2]), 0.5)
    assert (split.train.times.tolist(), split.test.times.tolist()) == ([1, 2], [4, 3])


@pytest.mark.parametrize("split", [latest_split, time_split])
@pytest.mark.parametrize("time", [0, 1234])
def test_time_splits_need_timestamps(split, time):
    with pytest.raises(InputError, match="no timestamps"):
        split(ratings_from([[5, 4, 3]], time))


@pytest.mark.parametrize("known", [0, 3])
def test_new_users_keep_only_their_known_ratings(known):
    split = new_user_split(RATINGS, known=known)
    assert set(np.diff(split.train.stars.indptr)[split.test.rows]) == {known}


def test_given_parts_are_lined_up_by_id_and_do_not_overlap():
    train, test = ratings_from([[5, 4], [3, 0]]), ratings_from([[2, 1]], 7)
    test = replace(test, movies=test.movies.rename({"0000": "0001", "0001": "new"}))
    split = given_split(train, test)
    assert split.train.movies.index.tolist() == ["0000", "0001", "new"]
    assert split.train.stars.toarray().tolist() == [[5, 0, 0], [3, 0, 0]]
    assert split.test.stars.toarray().tolist() == [[0, 2, 1], [0, 0, 0]]
    assert split.test.times.tolist() == [7, 7]
