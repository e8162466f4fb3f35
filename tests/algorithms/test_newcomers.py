import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from graphrec.algorithms.newcomers import audience_favourites, demographic_hops
from tests.made_up import ratings_from, tiny_ratings

USERS = {"age": pd.array([20, 60, 20, None], "Int64"), "gender": ["F", "F", "M", None]}
RATINGS = ratings_from(5 * np.eye(4), users=USERS)


@pytest.mark.parametrize(
    ("age", "gender", "weights"),
    [
        (20, "F", [1, 0, 0.6, 0]),
        (25, None, [np.exp(-0.5), 0, np.exp(-0.5), 0]),
        (None, "M", [0.6, 0.6, 1, 0.6]),
        (None, None, [1, 1, 1, 1]),
    ],
)
def test_similar_users_weigh_more(age, gender, weights):
    shares = audience_favourites(RATINGS, pd.DataFrame({"age": [age], "gender": [gender]})).toarray()[0]
    assert shares == pytest.approx((np.array(weights) + 10 / 4) / (sum(weights) + 10))


def test_each_audience_keeps_its_row_and_only_its_favourites():
    audiences = pd.DataFrame({"age": [60, 20, 60, 20], "gender": ["F", "M", "F", "F"]})
    assert audience_favourites(RATINGS, audiences, count=1).indices.tolist() == [1, 2, 1, 0]


@given(tiny_ratings())
def test_without_demographics_everyone_gets_the_overall_share(ratings):
    hops = demographic_hops(ratings)
    overall = ratings.likes.sum(axis=0) / max(len(set(ratings.rows)), 1)
    np.testing.assert_allclose((hops.first @ hops.second).toarray() - overall, 0, atol=1e-6)
