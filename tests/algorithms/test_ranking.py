import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.popularity import listed_copies, on_listed_copies, popular_hops, prior
from graphrec.algorithms.ranking import rank, strongest_paths
from tests.made_up import ratings_from


def random_hops(rng, people):
    """Few distinct values, so that ties are common."""
    first, second = (rng.choice([-1, 0, 0, 0.5, 1], shape) for shape in [(people, 5), (5, 9)])
    return first, second, Hops(csr_array(first), csr_array(second), rng.choice([0, 0.5], people))


@given(st.integers(0, 999), st.sampled_from([0, 3, 600]), st.integers(0, 12), st.sampled_from([-1, 0, 0.4]))
def test_lists_follow_the_formula(seed, people, n, obscurity):
    rng = np.random.default_rng(seed)
    first, second, hops = random_hops(rng, people)
    popularity, seen, allowed = rng.choice([0, 0.5, 1], 9), rng.random((people, 9)) < 0.3, rng.random(9) < 0.8
    lists = rank(hops, popularity, csr_array(seen), n, allowed=allowed, obscurity=obscurity)
    scores = (first @ second + np.outer(hops.prior_weight, popularity)) * (popularity + 0.01) ** -obscurity
    for person in range(0, people, 1 + people // 7):
        candidates = np.flatnonzero(allowed & ~seen[person])
        best = sorted(candidates, key=lambda movie: -round(scores[person, movie], 6))[:n]
        assert lists.movies[person].tolist() == best + [-1] * (n - len(best))
        np.testing.assert_allclose(lists.scores[person, : len(best)], scores[person, best], atol=1e-6)
        assert np.isnan(lists.scores[person, len(best) :]).all()


def test_scores_equal_to_six_decimals_are_a_tie():
    hops = popular_hops(ratings_from([[0, 0, 0]]))
    lists = rank(hops, np.array([0.5, 0.5000004, 0.500001]), csr_array((1, 3)), 3)
    assert lists.movies.tolist() == [[2, 0, 1]]


@given(st.integers(0, 999), st.booleans())
def test_the_strongest_paths_are_the_largest_with_two_positive_hops(seed, restricted):
    rng = np.random.default_rng(seed)
    first, second, hops = random_hops(rng, 4)
    eligible = rng.random(first.shape) < (0.6 if restricted else 1)
    lists = rank(hops, np.zeros(9), csr_array((4, 9)), 10)
    firsts, seconds = strongest_paths(hops, lists, 2, eligible[first != 0] if restricted else None)
    found = np.append(hops.first.indices, -1)[firsts]
    assert (hops.second.indices[seconds[firsts >= 0]] == lists.movies[np.nonzero(firsts >= 0)[:2]]).all()
    for (person, place), movie in np.ndenumerate(lists.movies):
        products = first[person].clip(0) * eligible[person] * second[:, movie].clip(0) * (movie >= 0)
        best = sorted(np.flatnonzero(products), key=lambda through: -products[through])
        assert found[person, place].tolist() == [*best, -1, -1][:2]


def test_prior_is_likes_over_the_most_likes():
    assert prior(ratings_from([[5, 4, 3], [4, 0, 1]])).tolist() == [1, 0.5, 0]
    assert prior(ratings_from([[1, 0]])).tolist() == [0, 0]


def test_the_most_rated_copy_is_listed_and_seeing_either_counts():
    titles, years = ["Heat", "Heat", "Heat", "Up", "Up"], [1995, 1995, 1986, 2009, 2009]
    ratings = ratings_from([[5, 1, 0, 0, 0], [0, 2, 3, 0, 0]], title=titles, year=years)
    copies = listed_copies(ratings)
    assert copies.tolist() == [1, 1, 2, 3, 3]
    assert on_listed_copies(ratings.stars, copies).toarray().tolist() == [[0, 1, 0, 0, 0], [0, 1, 1, 0, 0]]
