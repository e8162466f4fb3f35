from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from graphrec.algorithms.groups.rules import COLUMNS, association_rules
from graphrec.errors import InputError, LimitError


@given(st.integers(0, 999), st.integers(1, 150), st.sampled_from([0.05, 0.25, 0.5]), st.integers(2, 4))
def test_rules_equal_counting_every_set(seed, users, support, max_length):
    liked = np.random.default_rng(seed).random((users, 7)) < np.linspace(0.9, 0.1, 7)
    expected = {}
    for length in range(2, max_length + 1):
        for movies in combinations(range(7), length):
            both = liked[:, movies].all(axis=1)
            for movie in movies if both.mean() >= support else ():
                others = tuple(other for other in movies if other != movie)
                confidence = both.sum() / liked[:, others].all(axis=1).sum()
                if confidence >= 0.5:
                    lift = confidence / liked[:, movie].mean()
                    expected[others, movie] = pytest.approx([both.mean(), confidence, lift])
    rules = association_rules(csr_array(liked), support, 0.5, max_length)
    assert {(row[0], row[1]): row[2:] for row in rules.to_numpy().tolist()} == expected
    assert rules["lift"].is_monotonic_decreasing


@pytest.mark.parametrize("users", [0, 3])
def test_no_likes_give_no_rules(users):
    rules = association_rules(csr_array((users, 4)))
    assert (len(rules), list(rules)) == (0, COLUMNS)


def test_too_low_a_support_is_refused():
    with pytest.raises(LimitError, match="higher --support"):
        association_rules(csr_array(np.ones((2, 2000))), 0.01)


@pytest.mark.parametrize("wrong", [{"support": 0}, {"support": 10}, {"confidence": 2}, {"max_length": 1}])
def test_bad_arguments(wrong):
    with pytest.raises(InputError):
        association_rules(csr_array((1, 1)), **wrong)
