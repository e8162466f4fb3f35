"""A method is one module and one Cypher file. This adds a toy one, and uses it everywhere."""

import sys

import pytest

from graphrec.recommend import methods
from graphrec.store import queries
from tests.graph import test_contract as contract
from tests.graph.test_contract import graph  # noqa: F401
from tests.web.site import body, running_site

MODULE = '''
"""From the movies that someone liked to those of the year after."""
import numpy as np
from scipy.sparse import csr_array

from graphrec.algorithms.hops import Hops
from graphrec.recommend.method import Method, Paths


class NextYear(Method):
    query = "recommend_next_year"
    named_paths = 1

    def parts(self, session):
        return ["popularity"]

    def paths(self, session, people):
        return Paths(self.trained(people.ratings, None), people.catalogue.ids, people.catalogue.names)

    def trained(self, ratings, traits):
        years = ratings.movies["year"].to_numpy(float, na_value=np.nan)
        return Hops(ratings.likes, csr_array(years[:, None] + 1 == years, dtype=float), 0.5)


METHOD = NextYear
'''
CYPHER = """// Movies from the year after those that a user liked.
// :param {userId: '196', n: 10, options: {}}
MATCH (user:User {userId: $userId}), (movie:Movie)
WHERE movie.graphrecPrior >= 0 AND NOT movie.movieId IN $options.except
  AND ($options.only IS NULL OR movie.movieId IN $options.only)
  AND NOT movie.movieId IN [(user)-[:RATED|WATCHED|DISMISSED]->(m) | coalesce(m.graphrecSameAs, m.movieId)]
WITH movie, movie.graphrecPrior AS prior, COLLECT {
  MATCH (user)-[rated:RATED]->(liked) WHERE rated.rating >= 4 AND liked.year + 1 = movie.year
  RETURN {id: liked.movieId, name: liked.title, share: 1.0} ORDER BY liked.movieId
} AS paths
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year,
       round((size(paths) + 0.5 * prior) * (prior + 0.01) ^ -$options.obscurity, 6) AS score,
       coalesce('you liked ' + paths[0].name, movie.graphrecStanding) AS because,
       paths[..$options.paths] AS paths
ORDER BY score DESC, movieId LIMIT $n
"""


@pytest.fixture(scope="module")
def toy(graph, tmp_path_factory):  # noqa: F811
    """As if the two files were in graphrec/recommend/methods and cypher/."""
    folder = tmp_path_factory.mktemp("toy")
    (folder / "next_year.py").write_text(MODULE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(methods, "__path__", [*methods.__path__, str(folder)])
        patch.setitem(
            queries.shipped_queries(), "recommend_next_year", queries.Query("recommend_next_year", CYPHER)
        )
        yield "next_year"
    methods.method_named.cache_clear()
    del sys.modules[f"{methods.__name__}.next_year"]


def test_the_command_line_and_http_find_it(graph, toy):  # noqa: F811
    rows = graph.rows(f"recommend --user late --method {toy} -n 2")
    assert {(row["year"], row["because"]) for row in rows} == {
        (1941, "you liked Comedy Film 10"),
        (1944, "you liked Comedy Film 13"),
    }
    with running_site(graph) as site:
        assert body(site.get(f"/api/users/late/recommendations?method={toy}&n=2")) == rows
        assert toy in site.get("/openapi.json").text


def test_evaluate_measures_it_and_content(graph, toy):  # noqa: F811
    ndcg = graph.evaluate([toy, "content"]).query("metric == 'ndcg'").set_index("method")["value"]
    assert 0 < ndcg[toy] < ndcg["content"]


def test_it_keeps_the_contract(graph, toy):  # noqa: F811
    assert toy in methods.method_names()
    contract.test_cypher_equals_the_batch_scorer(graph, toy)
    contract.test_cypher_equals_the_batch_scorer_with_options(graph, toy, {"obscurity": 1, "genres": "drama"})
    contract.test_every_unseen_film_is_listed_once_and_nothing_else(graph, toy)
    contract.test_ties_are_ordered_by_movie_id(graph, toy)
    contract.test_an_unknown_user_is_an_error(graph, toy)
