import itertools

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from graphrec import Graph, k_clique_communities
from graphrec.algorithms.network import similarity
from graphrec.errors import InputError
from graphrec.store.queries import shipped
from tests.servers import run
from tests.town import GENRES, USERS, taste_of


def member_sets(rows):
    return sorted(sorted(row["members"]) for row in rows)


def networkx_sets(graph, k):
    return sorted(map(sorted, nx.community.k_clique_communities(graph, k)))


def test_communities_work_straight_after_load_and_find_the_planted_tastes(town):
    result = town.command("communities --k 7")
    assert "Building similarity" in result.stderr
    assert "cover" in result.stderr
    families, communities = (table.splitlines() for table in result.stdout.split("\n\n"))
    assert families[0].split() == ["family", "size", "communities", "label"]
    assert communities[0].split()[:3] == ["grouping", "family", "community"]
    assert "in when people rated" in result.stderr
    assert {"sna", "network of ratings-percolation"} <= set(
        town.query("MATCH (p:GraphrecPart) RETURN p.name AS n")["n"]
    )
    tastes = [{taste_of(user) for user in members} for members in town.grouping()["members"]]
    assert all(len(taste) == 1 for taste in tastes)
    assert set.union(*tastes) == {0, 1, 2}


def test_families_and_labels_name_the_planted_tastes(town):
    found = town.communities(7)
    assert found.columns[:6].tolist() == ["grouping", "community", "label", "size", "genre", "members"]
    assert found["label"].is_unique
    for _, family in found.groupby("family"):
        members = set(family["members"].sum())
        (taste,) = {taste_of(user) for user in members}
        assert set(family["familySize"]) == {len(members)}
        assert GENRES[taste] in family["familyLabel"].iloc[0].split(":")[0]
    drawn = town.community_map()["families"]
    assert {f["family"]: f["communities"] for f in drawn} == found.groupby("family")["community"].agg(
        list
    ).to_dict()


def test_the_cypher_files_alone_serve_someone_who_came_after_the_build(town):
    town.communities(7)
    for movie in (10, 13, 16):
        town.rate("new", f"id:{movie}", 5)
    for name in ("recommend_community", "recommend_with_centralities"):
        listed = town.query(shipped(name).text, {"userId": "new", "n": 5, "options": {}})
        assert [taste_of(movie) for movie in listed["movieId"]] == [taste_of(10)] * 5
    own = town.query(shipped("my_communities").text, {"userId": "new", "options": {}})
    assert GENRES[taste_of(10)] in own["familyLabel"].item()
    town.delete_user("new")


def test_louvain_is_a_partition_with_networkxs_modularity(town):
    parts = town.communities(method="louvain")["members"]
    assert sorted(parts.sum()) == sorted(map(str, range(1, USERS + 1)))
    stored = town.groupings().set_index("grouping").loc["ratings-louvain"]
    expected = nx.community.modularity(town.similarity_graph(), parts, weight=None)
    assert stored["modularity"] == pytest.approx(expected, abs=1e-4)
    assert {taste_of(movie) for movie in town.recommend("1", method="community")["movieId"][:3]} == {1}
    town.drop_grouping("ratings-louvain")
    with pytest.raises(InputError, match="no range of k"):
        town.sweep([3, 4], method="louvain")


@pytest.mark.parametrize("option", ["--neighbours 8", "--threshold 0.7"])
def test_raw_similarity_equals_scikit_learn(town, option):
    town.command(f"build similarity --raw {option}")
    rated = town.query("MATCH (u)-[r:RATED]->(m) RETURN u.userId AS u, m.movieId AS m, r.rating AS stars")
    stars = rated.pivot(index="u", columns="m", values="stars").fillna(0)
    cosines = cosine_similarity(stars) - np.eye(USERS)
    edges = town.query(
        "MATCH (u:User)-[s:SIMILAR_TO]->() RETURN u.userId AS u, s.score AS score ORDER BY s.rank"
    )
    assert len(edges) > USERS / 2
    for user, row in zip(stars.index, -np.sort(-cosines), strict=True):
        expected = row[:8] if "neighbours" in option else row[row >= 0.7]
        assert edges["score"][edges["u"] == user].tolist() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("engine", ["fast", "networkx"])
def test_stored_communities_equal_networkx(town, engine):
    town.build_similarity(neighbours=7)
    graph = town.similarity_graph()
    rows = town.rows(f"communities --k 5 --engine {engine}")
    assert len(rows) > 3
    assert member_sets(rows) == networkx_sets(graph, 5)
    assert [row["size"] for row in rows] == sorted((len(row["members"]) for row in rows), reverse=True)
    cliques = town.rows(f"communities --k 5 --method cliques --engine {engine}")
    assert member_sets(cliques) == sorted(sorted(c) for c in nx.find_cliques(graph) if len(c) >= 5)


def test_many_users_get_fewer_stored_edges_and_the_same_results(town, monkeypatch, no_grace):
    def results():
        town.build_similarity()
        # A new session has to find the graph again, since it has not kept the one that was built.
        with Graph(town.home) as other:
            members = sorted(map(sorted, other.communities(7)["members"]))
        lists = [town.recommend(1, method="neighbours"), town.recommend_all(method="neighbours")]
        return members, [own["movieId"].tolist() for own in lists]

    expected = results()
    monkeypatch.setattr(similarity, "MOST_EXACT", USERS - 1)
    assert results() == expected
    edges = "MATCH (:User)-[s:SIMILAR_TO]->() RETURN [max(s.rank), count(*)]"
    assert town.value(edges) == [10, 10 * USERS]
    town.build_similarity(neighbours=20)
    assert town.value(edges) == [20, 20 * USERS]


def test_every_user_is_a_member_or_closest_and_knows_their_labels(town):
    town.build_similarity(neighbours=7)
    found = town.communities(5)
    users = town.query(
        """MATCH (u:User) RETURN u.userId AS id, u.communities AS labels,
           COUNT { (u)-[:CLOSEST_TO]->(:Community {grouping: 'ratings-percolation'}) } AS closest"""
    )
    assert 0 < users["closest"].sum() < USERS
    for user, labels, closest in users.to_numpy():
        assert labels == [row.label for row in found.itertuples() if user in row.members]
        assert closest == (not labels)


def test_a_subgraph_can_be_exported_and_percolated(town):
    users = [str(user) for user in range(1, 80)]
    subgraph = town.similarity_graph(users)
    assert nx.utils.edges_equal(subgraph.edges, town.similarity_graph().subgraph(users).edges)
    assert sorted(map(sorted, k_clique_communities(subgraph, 4))) == networkx_sets(subgraph, 4)


def test_demographic_communities_equal_those_of_the_users_own_graph(town):
    users = town.query("MATCH (u:User) RETURN u.userId, u.age, u.gender, u.occupation").to_numpy()
    graph = nx.Graph((a[0], b[0]) for a, b in itertools.combinations(users, 2) if (a[1:] == b[1:]).sum() >= 2)
    assert member_sets(town.rows("communities --k 11 --on demographics")) == networkx_sets(graph, 11)
    assert (
        town.value("MATCH (:User)-[:HAS_PROFILE]->(p:Profile) WHERE (p)-[:SIMILAR_TO]->() RETURN count(*)")
        == USERS
    )


def test_a_sweep_stores_nothing_and_agrees_with_single_runs(town):
    town.build_similarity(neighbours=12)
    single = town.communities(6)
    before = town.contents(":Community")
    sweep = {row["k"]: row for row in town.rows("communities --k 4-7")}
    assert list(sweep) == [4, 5, 6, 7]
    assert sweep[6]["communities"] == len(single)
    assert sweep[6]["coverage"] == pytest.approx(len(set(single["members"].sum())) / USERS, abs=1e-4)
    assert sweep[6]["largestShare"] == pytest.approx(single["size"].max() / USERS, abs=1e-4)
    assert town.contents(":Community") == before


def test_too_large_a_k_finds_nothing_and_lists_stay_full(town):
    assert town.rows("communities --k 140") == []
    assert len(town.recommend("1", method="community")) == 10


def test_numpy_numbers_serve_as_parameters(town):
    town.build_similarity(raw=np.False_, neighbours=np.int64(20), threshold=np.float32(0.25))
    assert town.communities(np.int64(7)).equals(town.communities(7))
    assert town.sweep(np.arange(6, 8))["k"].tolist() == [6, 7]
    assert len(town.clusters(count=np.int32(3), seed=np.int64(1))) == 3
    with pytest.raises(InputError, match="whole number"):
        town.communities(7.5)


def test_an_edge_list_needs_no_database(tmp_path):
    karate = nx.relabel_nodes(nx.karate_club_graph(), str)
    nx.write_edgelist(karate, tmp_path / "edges.txt", data=False)
    result = run(
        "communities --k 3 --format csv --edges",
        tmp_path / "edges.txt",
        env={"GRAPHREC_HOME": f"{tmp_path}/home"},
    )
    assert [line.rsplit(",", 1)[1] for line in result.stdout.splitlines()] == ["size", "25", "6", "3"]
    assert not (tmp_path / "home").exists()
