import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import pairwise_distances
from sklearn.metrics.pairwise import cosine_similarity

from graphrec.algorithms.content.likeness import METRICS, ROJEK_KINDS, WEIGHTS, Likeness, nearest_movies
from graphrec.algorithms.content.traits import Traits
from graphrec.errors import InputError
from graphrec_loader.formats.imdb import read_imdb

ORACLES = {"cosine": ["cosine"], "taxicab": ["manhattan"], "euclidean": ["euclidean"]}
ORACLES["sum"] = ["cosine", "manhattan", "euclidean"]


def random_films(seed, count=12):
    """Traits, and the same as a dense binary table for each kind."""
    rng = np.random.default_rng(seed)
    marks = {kind: rng.random((count, 5)) < 0.3 for kind in ROJEK_KINDS}
    for table in marks.values():
        table[0, 0] = True
    ids = [f"{number:02}" for number in range(count)]
    movies = pd.DataFrame(
        {"movieId": ids, "genres": [[f"g{x}" for x in np.flatnonzero(row)] for row in marks["genre"]]}
    )
    credits = [
        (ids[movie], f"{job}{person}", job, 0)
        for job in ("director", "writer")
        for movie, person in np.argwhere(marks[job])
    ]
    return Traits.from_tables(
        movies, pd.DataFrame(credits, columns=["movieId", "name", "job", "order"])
    ), marks


def assert_best_of(pairs, scores, marks, count):
    shared = sum(table.astype(int) @ table.T for table in marks.values())
    for source, row in enumerate(scores):
        candidates = [other for other in np.flatnonzero(shared[source]) if other != source]
        found = pairs[pairs["source"] == source]
        assert found["score"].tolist() == pytest.approx(
            sorted(row[candidates], reverse=True)[:count], abs=2e-6
        )
        assert found["score"].tolist() == pytest.approx(row[found["target"]], abs=2e-6)
        assert found.equals(found.sort_values(["score", "target"], ascending=[False, True]))


@given(st.integers(0, 999), st.sampled_from(METRICS), st.integers(1, 15))
def test_rojeks_distances_equal_scikit_learns(seed, metric, count):
    traits, marks = random_films(seed)
    apart = sum(pairwise_distances(1.0 * x, metric=name) for x in marks.values() for name in ORACLES[metric])
    assert_best_of(nearest_movies(traits, count, Likeness(metric=metric)), 1 / (1 + apart), marks, count)


@given(st.integers(0, 999), st.integers(1, 15))
def test_the_default_is_a_weighted_mean_of_cosines(seed, count):
    traits, marks = random_films(seed)
    scores = sum(
        WEIGHTS[kind] * cosine_similarity(table * np.log1p(len(table) / np.maximum(table.sum(axis=0), 1)))
        for kind, table in marks.items()
    )
    assert_best_of(nearest_movies(traits, count), scores / sum(map(WEIGHTS.get, marks)), marks, count)


@pytest.mark.parametrize(
    ("facet", "target", "because"),
    [
        ("story", 1, "same tag: heist; both plots mention: thief, vault"),
        ("cast", 2, "same actor: Ann"),
        ("production", 3, "same director: Bo; same company: Acme"),
    ],
)
def test_a_facet_compares_only_its_own_traits(facet, target, because):
    movies = pd.DataFrame(
        {
            "movieId": list("abcd"),
            "plot": ["The thief and the vault.", "A Vault, a thief", "The sea and the sky", None],
            "companies": [["Acme"], [], None, ["Acme"]],
        }
    )
    people = [(x, "Ann", "actor", 0) for x in "ac"] + [
        (x, "Bo", job, 0) for x in "ad" for job in ("director", "writer")
    ]
    credits = pd.DataFrame([*people, ("b", "Ann", "actor", 30)], columns=["movieId", "name", "job", "order"])
    traits = Traits.from_tables(
        movies, credits, pd.DataFrame({"movieId": ["a", "b"], "tag": ["Heist", "heist"]})
    )
    pairs = nearest_movies(traits, 5, Likeness(facet), sources=[0])
    assert pairs[["target", "because"]].to_numpy().tolist() == [[target, because]]


@pytest.mark.parametrize("metric", [None, "sum"])
def test_a_film_listed_twice_is_no_neighbour_of_itself_and_appears_once(metric):
    traits = Traits.from_tables(pd.DataFrame({"movieId": list("abc"), "genres": [["War"]] * 3}))
    pairs = nearest_movies(traits, 5, Likeness(metric=metric), copies=np.array([0, 0, 2]))
    assert pairs[["source", "target"]].to_numpy().tolist() == [[0, 2], [1, 2], [2, 0]]


@pytest.mark.parametrize("metric", [None, "sum"])
def test_movies_of_which_only_the_year_is_known_have_no_neighbours(metric):
    traits = Traits.from_tables(pd.DataFrame({"movieId": ["a", "b"], "year": [1990, 1990]}))
    assert nearest_movies(traits, 5, Likeness(metric=metric)).empty


def test_an_unknown_metric_names_the_choices():
    with pytest.raises(InputError, match="cosine, taxicab"):
        Likeness(metric="hamming")


def test_the_kid_leads_to_chaplin_by_every_metric(real_data):
    catalogue = read_imdb(real_data("imdb-subset"))
    traits = Traits.from_tables(catalogue.movies, catalogue.credits)
    titles = catalogue.movies.set_index("movieId")["title"][traits.movie_ids].to_numpy()
    for metric in (None, *METRICS):
        pairs = nearest_movies(
            traits, 5, Likeness(metric=metric), sources=[traits.movie_ids.get_loc("tt0012349")]
        )
        assert {"The Circus", "Modern Times"} <= set(titles[pairs["target"]])
