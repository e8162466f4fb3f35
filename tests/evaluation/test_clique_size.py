import pytest

from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.groups.leanings import leaning_hops
from graphrec.algorithms.groups.nesting import percolate
from graphrec.algorithms.network.similarity import fit_space, nearest
from graphrec.evaluation.clique_size import choose_k, ndcg_by_k
from tests.evaluation.comparing import evaluate
from tests.made_up import ratings_from, two_tastes


def test_k_is_the_one_that_evaluate_scores_best():
    ratings, options = two_tastes(), {"raw": True, "neighbours": 8}

    def community(train):
        vectors = fit_space(train, "raw").embed(train.stars)
        members, nesting = percolate(nearest(vectors, count=8), 4)
        return leaning_hops(Grouping("", members, vectors), nesting, train)

    scores = ndcg_by_k(ratings, "ratings", "percolation", options)
    expected = evaluate(ratings, {"community": community}, stars=False).set_index("metric")["value"]["ndcg"]
    assert scores[4] == pytest.approx(expected)
    assert 14 not in scores
    assert scores[choose_k(ratings, "ratings", "percolation", options)] == max(scores.values())


@pytest.mark.parametrize("on", ["ratings", "demographics"])
@pytest.mark.parametrize("stars", [[[5]], [[1, 2, 1, 2, 1]] * 4, [[5] * 5] * 2])
def test_with_nothing_to_score_k_is_the_usual_one(stars, on):
    assert choose_k(ratings_from(stars), on, "percolation", {}) == 11
