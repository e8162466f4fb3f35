"""Network metrics, their queries, and rules."""

from itertools import combinations

import networkx as nx
import pytest

from graphrec.algorithms.network import centrality
from graphrec.errors import LimitError, NotFoundError

ORACLES = {
    "degree": nx.degree_centrality,
    "closeness": nx.closeness_centrality,
    "betweenness": nx.betweenness_centrality,
}


@pytest.fixture(scope="module")
def graph(town):
    town.build_similarity(neighbours=8)
    town.communities(k=5)
    return town


def test_a_shipped_query_measures_what_it_lacks(graph):
    assert len(graph.rows("query central-members --param community=1 --param n=3")) == 3


def members_of(graph):
    return dict(graph.grouping()[["community", "members"]].values)


def assert_communities_equal_networkx(graph):
    users, members = graph.similarity_graph(), members_of(graph)
    between = nx.empty_graph(members)
    between.add_edges_from(
        (one, two)
        for one, two in combinations(members, 2)
        if any(other in users[user] for user in members[one] for other in members[two])
    )
    assert 0 < between.number_of_edges() < len(members) * (len(members) - 1) / 2
    stored = graph.query("central_communities", {"n": 1000}).set_index("community")
    for name, oracle in ORACLES.items():
        assert stored[name].to_dict() == pytest.approx(oracle(between))
    densities = {number: nx.density(users.subgraph(own)) for number, own in members.items()}
    assert stored["density"].to_dict() == pytest.approx(densities)
    pairs = graph.centralities("pairs")
    assert len(pairs) == len(members) * (len(members) - 1) / 2
    assert set(map(tuple, pairs[pairs["links"] > 0][["community", "other"]].values)) == set(between.edges)


def test_users_equal_networkx_and_are_written_back(graph):
    table, users = graph.sna(of="users").set_index("userId"), graph.similarity_graph()
    for name, oracle in ORACLES.items():
        written = dict(graph.query(f"MATCH (u:User) RETURN u.userId, u.{name}").values)
        assert table[name].to_dict() == written == pytest.approx(oracle(users))
    assert not table["sampled"].any()
    assert graph.centralities(user=7)["degree"].tolist() == [table["degree"]["7"]]


def test_communities_equal_networkx(graph):
    assert_communities_equal_networkx(graph)


def test_the_queries_on_members_and_bridges(graph):
    users, members = graph.similarity_graph(), members_of(graph)
    central = graph.query("central_members", {"community": 2, "n": 4})["userId"].tolist()
    assert central == sorted(members[2], key=lambda user: (-users.degree(user), user))[:4]
    assert [member["userId"] for member in graph.community_card(2)["central"]] == central[:3]

    def reached(user):
        return [number for number, own in members.items() if {user, *users[user]} & set(own)]

    bridges = graph.query("bridges", {"n": 1000})
    assert set(bridges["userId"]) == {user for user in users if len(reached(user)) > 1}
    assert bridges["betweenness"].is_monotonic_decreasing
    for user in bridges["userId"][:5]:
        own = graph.communities_of(user).query("membership == 'member'")["community"].tolist()
        assert own == [number for number in members if user in members[number]]


def test_the_list_with_centralities_is_the_community_list(graph):
    communities = graph.centralities("communities").set_index("community")
    for user in ("1", "2", "3"):
        rows = graph.query("recommend_with_centralities", {"userId": user, "n": 5})
        assert rows["movieId"].tolist() == graph.recommend(user, method="community", n=5)["movieId"].tolist()
        assert rows["communityDegree"].tolist() == communities["degree"][rows["community"]].tolist()
        assert (rows["fanDegree"] > 0).all()


def test_rules_count_the_likes_of_one_community(graph):
    members = members_of(graph)[1]
    rule = graph.rows("rules --community 1 --support 0.2 -n 1")[0]
    likes = graph.query("MATCH (u)-[r:RATED]->(m) WHERE r.rating >= 4 RETURN u.userId AS u, m.movieId AS m")
    liked = likes[likes["u"].isin(members)].replace({"m": {"8": "5"}}).groupby("u")["m"].agg(set)

    def share(*movies):
        return sum({"5" if m == "8" else m for m in movies} <= own for own in liked) / len(members)

    given, implied = rule["antecedentIds"], rule["consequentId"]
    assert rule["support"] == pytest.approx(share(*given, implied))
    assert rule["people"] == round(rule["support"] * len(members))
    assert graph.rules()["people"].min() >= 10 and (graph.rules(community=1)["people"] >= 10).all()
    assert rule["lift"] == pytest.approx(rule["support"] / share(*given) / share(implied))
    with pytest.raises(NotFoundError, match="no community 999"):
        graph.rules(community=999)
    with pytest.raises(LimitError, match="higher --support"):
        graph.rules(0.001, max_length=9)


def test_metrics_follow_a_rebuilt_grouping(graph):
    graph.communities(k=4)
    assert_communities_equal_networkx(graph)
    graph.clusters(genres="Horror", count=2)
    graph.rate("late", "id:10", 5)
    assert graph.communities_of("late")["membership"].tolist() == ["closest"]
    graph.build()
    assert not graph.status()["value"].astype(str).str.contains("stale").any()
    assert graph.grouping("genres-kmeans")["size"].sum() == len(graph.centralities())
    assert_communities_equal_networkx(graph)


def test_sampled_values_are_labelled(graph, monkeypatch):
    monkeypatch.setattr(centrality, "EXACT_NODES", 100)
    monkeypatch.setattr(centrality, "SAMPLED_SOURCES", 10)
    graph.build_similarity(neighbours=9)
    assert graph.sna(of="users")["sampled"].all()


def test_an_adopted_graph_keeps_its_own_degree(graph):
    graph.clear()
    graph.query(
        """UNWIND range(1, 4) AS i CREATE (:Movie {movieId: toString(i), title: 'Film ' + i})
        WITH count(*) AS made UNWIND range(1, 6) AS i CREATE (u:User {userId: toString(i), degree: 'PhD'})
        WITH u, i MATCH (m:Movie) WHERE (i + toInteger(m.movieId)) % 3 > 0
        CREATE (u)-[:RATED {rating: 5}]->(m)""",
        write=True,
    )
    graph.command("--adopt clusters --count 2")
    rows = graph.rows("sna --of users")
    assert {row["userId"]: row["degree"] for row in rows} == nx.degree_centrality(graph.similarity_graph())
    assert graph.value("MATCH (u:User) RETURN collect(DISTINCT u.degree)") == ["PhD"]
    assert isinstance(graph.community_card(1)["central"][0]["degree"], float)
