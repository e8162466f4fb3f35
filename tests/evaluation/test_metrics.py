import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse import csr_array
from sklearn import metrics as oracle

from graphrec.evaluation import metrics


@given(st.integers(0, 999), st.integers(1, 12))
def test_list_metrics_agree_with_scikit_learn(seed, n):
    rng = np.random.default_rng(seed)
    scores, relevant = rng.random((1, 12)), rng.random((1, 12)) < 0.3
    relevant[0, 0] = True
    order = np.argsort(-scores)
    found = metrics.accuracy_by_user(order[:, :n], csr_array(relevant))
    listed = np.isin(np.arange(12), order[0, :n])
    assert found["ndcg"] == pytest.approx(oracle.ndcg_score(relevant, scores, k=n))
    assert found["precision"] == pytest.approx(oracle.precision_score(relevant[0], listed))
    assert found["recall"] == pytest.approx(oracle.recall_score(relevant[0], listed))
    assert found["hit_rate"] == relevant[0, listed].any()
    whole = metrics.accuracy_by_user(order, csr_array(relevant))
    assert whole["map"] == pytest.approx(oracle.average_precision_score(relevant[0], scores[0]))


def test_padding_is_never_a_hit():
    found = metrics.accuracy_by_user(np.array([[1, 2, -1]]), csr_array([[1, 0, 1, 1, 1]]))
    assert found["precision"] == pytest.approx(1 / 3)
    assert found["map"] == pytest.approx(1 / 2 / 3)


def test_the_interval_of_a_mean_is_students():
    values = np.random.default_rng(0).random(30)
    interval = stats.ttest_1samp(values, 0).confidence_interval()
    assert metrics.mean(values) == pytest.approx((values.mean(), *interval))
    assert np.isnan(metrics.mean(values[:1])[1:]).all()


def test_coverage_and_novelty():
    listed = np.array([[0, 1], [0, -1]])
    assert metrics.coverage(listed, 8).value == 0.25
    assert metrics.novelty(listed, np.array([8, 1, 0]), 8).value == pytest.approx(1)


def test_star_errors_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    actual, predicted = rng.random((2, 200))
    found = metrics.star_errors(predicted - actual, 2 * rng.integers(20, size=200))
    assert found["rmse"].value == pytest.approx(oracle.root_mean_squared_error(actual, predicted))
    assert found["mae"].value == pytest.approx(oracle.mean_absolute_error(actual, predicted))
    assert all(low < value < high for value, low, high in found.values())
