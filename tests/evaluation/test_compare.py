import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.protocols import PROTOCOLS, anelli, fold, movielens
from graphrec.algorithms.popularity import popular_hops
from graphrec.errors import InputError
from graphrec.evaluation.compare import measure_stars
from graphrec.evaluation.plot import plot_evaluation
from graphrec.evaluation.splits import SPLITS, Split, random_split
from graphrec.recommend.methods import method_names
from tests.evaluation.comparing import evaluate
from tests.made_up import ratings_from, tiny_ratings, two_tastes

RATINGS = two_tastes()
METHODS = [*method_names(), "items-recent", "items-taste", "demographics"]


def ndcg(*arguments, **options):
    results = evaluate(*arguments, stars=False, **options)
    return results[results["metric"] == "ndcg"].set_index("method")["value"]


def test_personal_methods_find_planted_tastes():
    scores = ndcg(RATINGS, METHODS)
    assert (scores[["items", "items-recent", "neighbours", "community"]] > 1.3 * scores["popular"]).all()


def test_a_method_is_given_only_the_training_part():
    shown = []
    evaluate(RATINGS, {"spy": lambda train: shown.append(train) or popular_hops(train)}, seed=3)
    assert shown[0].stars.multiply(random_split(RATINGS, seed=3).test.stars).nnz == 0


def test_either_copy_is_a_hit_unless_one_was_seen():
    movies = {"title": ["Heat", "Heat", "Up"], "year": [1995, 1995, 2009]}
    train = ratings_from([[5, 0, 0], [0, 0, 0]], **movies)
    test = ratings_from([[0, 5, 0], [0, 5, 0]], **movies)
    results = evaluate(train, ["popular"], Split(train, test), n=1).set_index("metric")
    assert results.loc["ndcg", ["value", "users"]].tolist() == [1, 1]


@given(tiny_ratings(), st.sampled_from([*SPLITS, "replay"]))
def test_tiny_data_gives_figures_or_a_clear_error(ratings, split):
    try:
        results = evaluate(ratings, METHODS, split, share=0.4)
    except InputError as error:
        assert any(cause in str(error) for cause in ("timestamps", "4 stars or more", "to train on"))
    else:
        assert np.isfinite(results["value"]).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["best"]}, "Choose from items"),
        ({"split": "best"}, "Choose from random"),
        ({"n": 0}, "1 or more"),
        ({"known": 3}, "new-users"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        evaluate(RATINGS, **options)


def test_the_plot_has_a_bar_for_every_figure(tmp_path):
    results = evaluate(RATINGS)
    figure = plot_evaluation(results, "A $ title $^")
    figure.savefig(tmp_path / "plot.png")
    widths = [bar.get_width() for axes in figure.axes for bar in axes.patches]
    assert sorted(widths) == pytest.approx(sorted(results["value"]))


def test_the_published_popularity_figure_is_reproduced_and_the_best_beaten(real_data):
    real_data("ml-1m"), real_data("ml-1m-anelli")
    split = anelli()
    scores = ndcg(split.train, split=split)
    assert scores["popular"] == pytest.approx(0.1622, abs=5e-5)
    assert scores["items"] >= 0.347


@pytest.mark.parametrize("name", ["ML-100K random", "ML-100K latest"])
def test_accuracy_on_ml_100k(real_data, name):
    real_data("ml-100k")
    protocol = PROTOCOLS[name]
    method = "items-recent" if protocol.recent else "items"
    scores = [ndcg(split.train, [method], split)[method] for split in protocol.splits()]
    assert np.mean(scores) >= protocol.target


@pytest.mark.parametrize(
    ("known", "method"), [(0, "demographics"), (1, "items"), (3, "items"), (10, "items")]
)
def test_newcomers_do_better_than_with_popularity(real_data, known, method):
    real_data("ml-100k")
    runs = [
        ndcg(movielens("ml-100k"), [method, "popular"], "new-users", seed=s, known=known) for s in range(5)
    ]
    assert sum(runs)[method] > sum(runs)["popular"]


def test_predicted_stars_on_the_five_folds(real_data):
    folds = [fold(movielens("ml-100k"), file) for file in sorted(real_data("ml-100k").glob("u[1-5].test"))]
    assert np.mean([measure_stars(split)["rmse"].value for split in folds]) <= 0.915
