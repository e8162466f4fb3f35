import doctest
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from graphrec import estimator
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import item_hops
from graphrec.algorithms.popularity import prior
from graphrec.algorithms.ranking import rank
from graphrec.errors import InputError, NotFoundError, RefusedError
from graphrec.estimator import ItemRecommender
from tests.made_up import two_tastes

RATINGS = two_tastes()
FRAME = pd.DataFrame(
    {
        "userId": RATINGS.rows + 100,
        "movieId": RATINGS.stars.indices + 100,
        "rating": RATINGS.stars.data,
        "timestamp": RATINGS.times + 10**9,
    }
)


@pytest.fixture(scope="module")
def model():
    return ItemRecommender().fit(FRAME)


def test_the_docstrings_example_runs():
    failed, attempted = doctest.testmod(estimator)
    assert attempted and not failed


def test_lists_are_those_of_the_item_model(model):
    expected = rank(item_hops(RATINGS, fit_items(RATINGS)), prior(RATINGS), RATINGS.stars, 5)
    for user in (0, 1, 77):
        listed = model.recommend(user + 100, 5)
        assert listed["movieId"].astype(int).tolist() == (expected.movies[user] + 100).tolist()
        assert listed["score"].tolist() == pytest.approx(expected.scores[user])


def test_given_ratings_stand_alone_or_on_top_of_a_users(model):
    own = FRAME[FRAME["userId"] == 100].set_index("movieId")["rating"]
    listed = model.recommend(100)
    pd.testing.assert_frame_equal(model.recommend(ratings=own), listed)
    assert listed["movieId"][0] not in set(model.recommend(100, ratings={listed["movieId"][0]: 1})["movieId"])
    assert model.recommend(ratings={101: 5}, n=3)["because"].tolist() == ["you liked movie 101"] * 3
    assert model.recommend(n=999)["because"].tolist() == ["popular"] * 40


def test_a_movie_that_nobody_rated_is_reached_by_content():
    movies = pd.DataFrame({"movieId": range(100, 141), "genres": ["Horror", "Comedy"] * 20 + ["Horror"]})
    model = ItemRecommender().fit(FRAME, movies)
    assert set(model.recommend(ratings={140: 5})["because"]) == {"you liked movie 140 (by content)"}
    reasons = model.recommend(ratings={100: 5}, n=40).set_index("movieId")["because"]
    assert reasons[["140", "102"]].tolist() == ["you liked movie 100 (by content)", "you liked movie 100"]


def test_it_can_be_cloned_changed_and_pickled(model):
    copy = clone(ItemRecommender(ridge=50)).set_params(edges=3)
    assert repr(copy) == "ItemRecommender(edges=3, ridge=50.0)"
    assert np.diff(copy.fit(FRAME).model_.weights.indptr).max() == 3
    assert pickle.loads(pickle.dumps(model)).recommend(100).equals(model.recommend(100))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda model: ItemRecommender(depth=3), InputError, 'no setting called "depth"'),
        (lambda model: ItemRecommender().recommend(1), RefusedError, "Call fit first"),
        (lambda model: ItemRecommender().fit(FRAME.assign(rating=9)), InputError, "not between 0.5 and 5"),
        (lambda model: model.recommend(7), NotFoundError, 'no user "7"'),
        (lambda model: model.recommend({100: 5}), InputError, "A user is one id"),
        (lambda model: model.recommend(ratings={7: 5}), NotFoundError, 'no movie "7"'),
        (lambda model: model.recommend(ratings={100: 6}), InputError, "Give stars from 0.5 to 5"),
        (lambda model: model.recommend(100, 0), InputError, "Ask for 1 or more"),
    ],
)
def test_bad_input_gets_a_clear_error(model, call, error, message):
    with pytest.raises(error, match=message):
        call(model)


def test_it_needs_no_database():
    code = "import sys, graphrec.estimator; sys.exit('neo4j' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
