"""`similar`, content lists, the default method's edges by content, and exports of what was built."""

import networkx as nx
import pandas as pd
import pytest

from graphrec.recommend.rows import LIST_COLUMNS
from tests.graph.test_contract import assert_same_as_batch
from tests.town import MOVIES, USERS, taste_of

UNRATED = f"id:{MOVIES}"


def test_a_movie_that_nobody_rated_leads_on_by_its_content(town):
    listed = town.recommend(like=UNRATED, n=5)
    assert set(listed["because"]) == {"you liked Horror Film 90 (by content)"}
    assert set(listed["movieId"].map(taste_of)) == {taste_of(MOVIES)}


def test_edges_by_content_are_the_same_in_the_batch_scorer(town):
    town.rate("first", UNRATED, 5)
    town.rate("first", "id:10", 4)
    town.rate("1", "id:89", 1)
    assert town.recommend("first")["because"].str.contains("by content").any()
    assert_same_as_batch(town, ["first", "1", "2"], n=30)
    assert_same_as_batch(town, ["first", "1"], recent=True)


def test_an_explanation_says_when_it_is_by_content(town):
    listed = town.recommend("first")
    row = listed[listed["because"].str.contains("by content")].iloc[0]
    paths = town.explain("first", f"id:{row['movieId']}")
    assert paths.set_index("movieId")["byContent"][str(MOVIES)]


def test_a_watchlist_ranks_unrated_movies_by_content(town):
    town.rate("keen", "id:85", 5)
    for movie in ("id:88", "id:20"):
        town.mark("keen", movie, "wants")
    reasons = town.recommend("keen", watchlist=True).set_index("movieId")["because"]
    assert reasons.to_dict() == {"88": "you liked Comedy Film 85 (by content)", "20": "popular"}


def test_similar_takes_the_audience_where_there_is_one(town):
    rated, unrated = town.similar("the matrix"), town.similar("id:88")
    assert tuple(rated.columns) == LIST_COLUMNS
    assert set(rated["because"]) == {"liked by the same people"}
    assert set(rated["movieId"][:5].map(taste_of)) == {taste_of(1)}
    assert unrated["because"][0] == "same genres: Drama, Comedy"
    assert town.similar("id:88", by="audience").empty


@pytest.mark.parametrize("by", ["content", "audience"])
def test_a_film_is_not_similar_to_its_own_copy(town, by):
    listed = town.similar("Listed Twice", by=by, n=500)["movieId"]
    assert len(listed) and not {"5", "8"} & set(listed)


def test_a_list_beyond_the_stored_edges_continues_them(town):
    town.build_content()
    long = town.similar("id:12", by="content", n=500)
    assert len(long) > 30
    pd.testing.assert_frame_equal(town.similar("id:12", by="content"), long[:10])
    westerns = town.rows("similar id:12 --by content --genre western -n 3")
    assert [row["movieId"] for row in westerns] == [id for id in long["movieId"] if taste_of(id) == 2][:3]


@pytest.mark.parametrize("options", [{"facet": "story"}, {"metric": "taxicab"}])
def test_facets_and_metrics_keep_the_contract_stored_or_not(town, options):
    town.build_content()
    assert_same_as_batch(town, ["1", "2"], method="content", **options)
    worked_out = town.similar("id:12", **options)
    town.build_content(**options)
    pd.testing.assert_frame_equal(town.similar("id:12", by="content"), worked_out)


def test_grouped_lists_follow_the_three_best_rated(town):
    for movie, stars in {"10": 5, "11": 4.5, "12": 4, "13": 3.5, "14": 1}.items():
        town.rate("fan", f"id:{movie}", stars)
    listed = pd.DataFrame(town.rows("recommend --user fan --method content --grouped -n 2"))
    assert listed["because"].str.extract(r"^based on \w+ Film (\d+) \(same genre")[0].tolist() == [
        *("10", "10", "11", "11", "12", "12")
    ]
    assert listed["movieId"].is_unique and not set(listed["movieId"]) & set(town.history("fan")["movieId"])
    assert "--method content" in town.command("recommend --user fan --grouped", fails=True).stderr


def test_groupings_and_graphs_are_exported(town, tmp_path):
    communities = town.communities(k=5)
    town.command("export groupings", tmp_path / "groups.csv")
    table = pd.read_csv(tmp_path / "groups.csv", dtype={"userId": str})
    members = table[table["membership"] == "member"].groupby("community")["userId"].agg(list)
    assert members.to_dict() == communities.set_index("community")["members"].to_dict()
    town.command("export similarity", tmp_path / "users.graphml")
    graph = nx.read_graphml(tmp_path / "users.graphml")
    assert len(graph) >= USERS and nx.utils.edges_equal(
        graph.to_undirected().edges, town.similarity_graph().edges
    )
    for what, kind in {"content": "RESEMBLES", "items": "SUGGESTS"}.items():
        town.export(what, tmp_path / f"{what}.graphml")
        graph = nx.read_graphml(tmp_path / f"{what}.graphml")
        assert graph.number_of_edges() == town.value(f"RETURN COUNT {{ ()-[:{kind}]->() }}")
        assert graph.nodes["1"]["title"] == "The Matrix"
