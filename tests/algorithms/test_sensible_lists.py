"""Lists that a film lover would recognise as right."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.sparse import csr_array

from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import item_hops
from graphrec.algorithms.popularity import prior, rating_counts
from graphrec.algorithms.ranking import rank
from graphrec.algorithms.ratings import Ratings
from graphrec_loader.formats.movielens import read_movielens

RINGS = "The Lord of the Rings: The "
GHIBLI = ["Spirited Away", "My Neighbor Totoro", "Princess Mononoke"]


@cache
def fitted(folder):
    dataset = read_movielens(folder)
    ratings = Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)
    return ratings, fit_items(ratings)


@pytest.fixture
def top_ten(real_data):
    def raters_by_title(data, stars_by_title):
        ratings, model = fitted(real_data(data))
        titles, raters = ratings.movies["title"].to_numpy(), rating_counts(ratings)
        history = np.zeros((1, len(titles)), np.float32)
        for title, stars in stars_by_title.items():
            history[0, max(np.flatnonzero(titles == title), key=raters.__getitem__)] = stars
        person = replace(ratings, stars=csr_array(history), times=np.zeros(len(stars_by_title), int))
        listed = rank(item_hops(person, model), prior(ratings), person.stars, 10).movies[0]
        return dict(zip(titles[listed], raters[listed], strict=True))

    return raters_by_title


def test_one_ghibli_film_leads_to_the_others_and_not_to_the_charts(top_ten):
    listed = top_ten("ml-latest-small", {"Spirited Away": 5}).keys()
    assert listed >= {"My Neighbor Totoro", "Princess Mononoke", "Howl's Moving Castle"}
    assert listed.isdisjoint({"Forrest Gump", "The Shawshank Redemption", "Pulp Fiction"})


@pytest.mark.parametrize(("stars", "sequels"), [(1, 0), (5, 2)])
def test_a_hated_film_does_not_bring_its_sequels(top_ten, stars, sequels):
    listed = top_ten(
        "ml-latest-small", {RINGS + "Fellowship of the Ring": stars, "The Matrix": 5, "Gladiator": 5}
    )
    assert len(listed.keys() & {RINGS + "Two Towers", RINGS + "Return of the King"}) == sequels


@pytest.mark.parametrize(("stars", "sequels"), [(1, 0), (5, 2)])
def test_star_wars_alone(top_ten, stars, sequels):
    listed = top_ten("ml-100k", {"Star Wars": stars})
    assert len(listed.keys() & {"The Empire Strikes Back", "Return of the Jedi"}) == sequels


def test_rare_films_do_not_bring_rarer_ones(top_ten):
    listed = top_ten("ml-latest-small", dict.fromkeys([*GHIBLI, "Ordet", "Winter Light", "Andrei Rublev"], 5))
    assert min(listed.values()) >= 3


def test_a_movie_with_one_like_still_suggests_others(real_data):
    ratings, model = fitted(real_data("ml-latest-small"))
    assert np.diff(model.weights.indptr)[ratings.likes.indices].min() >= 10
    assert (model.weights > 0).sum(axis=1)[ratings.likes.indices].min() >= 5


def test_a_shared_release_window_is_not_a_shared_taste(top_ten):
    listed = top_ten("ml-latest-small", {"Heat": 5}).keys()
    assert listed >= {"Casino", "Léon: The Professional", "The Usual Suspects"}
    assert listed.isdisjoint({"Leaving Las Vegas", "Executive Decision"})


def test_two_people_are_not_enough_to_link_two_films(top_ten):
    assert "The Prince of Tides" not in top_ten("ml-latest-small", {"Paris, Texas": 5})


def test_a_film_with_one_rating_leads_by_content_and_not_to_the_charts(real_data, top_ten):
    ratings, model = fitted(real_data("ml-latest-small"))
    moonlight = np.flatnonzero(ratings.movies["title"] == "Moonlight")[0]
    assert model.by_content[slice(*model.weights.indptr[moonlight : moonlight + 2])].all()
    listed = top_ten("ml-latest-small", {"Moonlight": 5}).keys()
    assert listed.isdisjoint({"Pulp Fiction", "The Matrix", "The Silence of the Lambs"})
