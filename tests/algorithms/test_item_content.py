"""Edges by content, and how learned edges are weighed by their evidence."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, random_array

from benchmarks.new_films import held_out, nearest_sums, with_tmdb
from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.items.content_edges import Content
from graphrec.algorithms.items.evidence import weigh_by_evidence
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import ItemsConfig, item_hops
from graphrec.algorithms.items.row_products import dense_product, pair_products
from graphrec.algorithms.popularity import prior
from graphrec.algorithms.ranking import rank
from tests.made_up import ratings_from, two_tastes

NEW = 40
YEAR = 365.25 * 24 * 3600


def with_new_horror(likes=0, year=2020):
    """Even movies are horror and odd ones comedies. The last is one more horror, with only a few likes."""
    stars = two_tastes().stars.toarray()
    new = np.zeros((len(stars), 1))
    new[: 2 * likes : 2] = 5
    genres = [["Horror"], ["Comedy"]] * 20 + [["Horror"]]
    return ratings_from(np.hstack([stars, new]), genres=genres, year=[*range(1981, 2021), year])


def list_for(movie, ratings, model, n=10, popularity=None):
    history = csr_array(([5.0], ([0], [movie])), shape=(1, len(ratings.movies)))
    hops = item_hops(replace(ratings, stars=history, times=np.zeros(1, int)), model)
    return rank(hops, prior(ratings) if popularity is None else popularity, history, n).movies[0]


def test_a_new_film_is_linked_both_ways_with_its_own_kind():
    ratings = with_new_horror()
    model = fit_items(ratings)
    edges = model.weights.tocoo()
    touching = (edges.row == NEW) | (edges.col == NEW)
    assert model.by_content.tolist() == touching.tolist()
    assert not model.people[touching].any()
    assert (list_for(NEW, ratings, model) % 2 == 0).all()
    assert edges.row[edges.col == NEW].tolist() == list(range(0, NEW, 2))


def test_content_gives_way_as_ratings_arrive():
    def from_content(likes):
        ratings = with_new_horror(likes)
        both = fit_items(ratings).weights
        added = both - fit_items(ratings, ItemsConfig(content_in=0, content_out=0)).weights
        return np.array([added[:, [NEW]].sum(), added[[NEW]].sum()]) / both.sum()

    amounts = [from_content(likes) for likes in (0, 1, 3, 10, 40)]
    assert all((more > less).all() for more, less in pairwise(amounts))
    assert (amounts[1] > amounts[0] / 2).all()
    assert amounts[-1] == pytest.approx(0, abs=1e-6)


def test_a_new_release_starts_higher_than_an_old_film_that_nobody_rated():
    new, old = (fit_items(with_new_horror(year=year)).weights[:, [NEW]].sum() for year in (2020, 2000))
    assert new > 2 * old > 0


@pytest.mark.parametrize("own_ratings", [0, 6])
def test_content_leads_the_public_votes_in_a_catalogue_without_an_audience(own_ratings):
    stars = np.zeros((1, 60))
    stars[0, :own_ratings] = 5
    ratings = ratings_from(stars, genres=[["Drama"]] * 60)
    ids = ratings.movies.index
    credits = pd.DataFrame({"movieId": ids, "name": np.arange(60) % 10, "job": "director", "order": 0})
    traits = Traits.from_tables(ratings.movies.reset_index(), credits)
    votes = np.where(np.arange(60) % 10 == 3, 0.01, 1)
    model = fit_items(ratings, traits=traits, prior=votes)
    assert set(list_for(3, ratings, model, 5, votes)) == {13, 23, 33, 43, 53}


def test_traits_are_matched_to_the_ratings_by_id():
    ratings = with_new_horror()
    others = pd.DataFrame({"movieId": ["0", "0002", "0040"], "genres": [["A"], ["B"], ["B"]]})
    assert fit_items(ratings, traits=Traits.from_tables(others)).weights[[NEW]].indices.tolist() == [2]


def test_a_year_alone_links_nothing():
    assert fit_items(ratings_from(np.zeros((1, 5)), year=2020)).weights.nnz == 0


def test_a_movie_has_a_bounded_number_of_edges():
    stars = np.zeros((30, 300))
    stars[:, :3] = 5
    weights = fit_items(ratings_from(stars, genres=[["Drama"]] * 300), ItemsConfig(edges=15)).weights
    assert 15 <= np.diff(weights.indptr).max() <= 30


def weighed_from_first(ratings):
    """What becomes of equal edges from movie 0 to movies 1 and 2."""
    edges = csr_array(([1.0, 1.0], ([0, 0], [1, 2])), shape=(3, 3))
    return weigh_by_evidence(edges, ratings, Content.of(ratings, None), ItemsConfig()).data


def test_an_edge_counts_for_less_with_fewer_people_or_unlike_content():
    many, few = weighed_from_first(ratings_from([[5, 5, 5]] + [[5, 5, 0]] * 30))
    assert many > 0.9 > 0.5 > few
    alike, unlike = weighed_from_first(ratings_from([[5, 5, 5]] * 2, genres=[["War"], ["War"], ["Drama"]]))
    assert alike > 1.2 * unlike


def test_an_edge_counts_for_less_if_its_people_only_saw_both_as_new_releases():
    stars = [[5, 5, 0]] * 20 + [[5, 0, 5]] * 20
    times = np.repeat([(1996 - 1970) * YEAR, (2010 - 1970) * YEAR], 20).astype(int)[:, None]
    while_new, later = weighed_from_first(ratings_from(stars, times, year=1995))
    assert while_new < later / 2
    assert np.ptp(weighed_from_first(ratings_from(stars, times[0], year=1995))) == 0


def test_row_products_equal_scipys():
    matrix = random_array((30, 20), density=0.3, format="csr", dtype=np.float32, rng=0)
    expected, (first, second) = (matrix @ matrix.T).toarray(), np.random.default_rng(0).choice(30, (2, 200))
    np.testing.assert_allclose(dense_product(matrix, csr_array(matrix.T)), expected, rtol=1e-5)
    np.testing.assert_allclose(pair_products(matrix, first, second), expected[first, second], rtol=1e-5)


def test_held_out_films_are_ranked_better_than_by_sums_of_the_nearest(real_data):
    real_data("ml-latest-small"), real_data("tmdb-5000")
    ratings, traits, films = with_tmdb()
    exam = held_out(ratings, films, seed=0)
    stored = exam.ndcg(item_hops(exam.train, fit_items(exam.train, traits=traits)))
    assert stored > 1.15 * max(nearest_sums(exam, traits).values())
