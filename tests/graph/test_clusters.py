import pandas as pd
import pytest

from graphrec.algorithms.clusters.clustering import METHODS
from graphrec.cli import clusters as command
from graphrec.errors import GraphrecError, NotFoundError
from tests.town import GENRES, USERS, taste_of

LABELS = "MATCH (u:User) RETURN u.userId AS id, u.communities AS labels"


def labels_on_users(graph):
    return {row["id"]: row["labels"] for row in graph.query(LABELS).to_dict("records")}


def labels_in(table):
    labels = {str(user): [] for user in range(1, USERS + 1)}
    for row in table.to_dict("records"):
        for user in row["members"]:
            labels[user].append(row["label"])
    return labels


def test_the_command_offers_every_method():
    assert command.METHODS == METHODS


def test_auto_finds_the_planted_tastes_and_their_genres(town):
    rows = town.rows("clusters")
    assert len(rows) == 3
    for row in rows:
        assert {GENRES[taste_of(user)] for user in row["members"]} == {row["genre"]}
    assert town.groupings()[["grouping", "default"]].values.tolist() == [["factors-kmeans", True]]


def test_clusters_never_take_the_default_from_communities(town):
    communities = town.communities(k=5)
    ward = town.rows("clusters --method ward --genre horror --genre Comedy --count 4 --name four")
    assert len(ward) == 4
    assert town.grouping().equals(communities)
    assert labels_on_users(town) == labels_in(communities)
    because = set(town.recommend("1", method="community", grouping="four")["because"])
    assert {f"liked in your community: {row['label']}" for row in ward if "1" in row["members"]} <= because


def test_dropping_the_default_hands_over_and_leaves_nothing_behind(town):
    town.communities(k=5)
    town.clusters(count=2, name="heir")
    town.sna()
    town.command("groupings --drop ratings-percolation")
    assert labels_on_users(town) == labels_in(town.grouping("heir")) == labels_in(town.grouping())
    for name in town.groupings()["grouping"]:
        town.drop_grouping(name)
    assert set(labels_on_users(town).values()) == {None}
    assert town.value("RETURN COUNT { (:Community|Grouping) } + COUNT { ()-[:LINKED_TO]->() }") == 0
    assert not town.status()["item"].str.contains("grouping|network").any()
    with pytest.raises(NotFoundError, match="no grouping 'heir'"):
        town.drop_grouping("heir")


def test_all_compares_every_method_and_stores_nothing(town):
    before = town.groupings()
    table = pd.DataFrame(town.rows("clusters --method all --count 3")).set_index("method")
    assert tuple(table.index) == METHODS
    assert table.notna().all(axis=None)
    popular_like = town.compare_clusters(count=1)["ndcg"].max()
    assert table.loc["kmeans", "ndcg"] > 1.5 * popular_like
    assert town.groupings().equals(before)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"genres": "Jazz"}, "No movie has the genre 'jazz'"),
        ({"on": "tags"}, "no tags"),
        ({"on": "factors", "genres": "Horror"}, "cannot be chosen"),
        ({"count": 0}, "whole number"),
        ({"count": 400}, "Cannot make 400"),
        ({"count": 501}, "limit of 500"),
        ({"seed": -1}, "seed"),
        ({"name": " "}, "name"),
    ],
)
def test_bad_settings_are_explained_and_change_nothing(town, settings, message):
    before = town.groupings()
    with pytest.raises(GraphrecError, match=message):
        town.clusters(**settings)
    assert town.groupings().equals(before)


def test_tags_are_read_from_the_graph_and_a_tiny_graph_has_a_report(town, village_files, tmp_path):
    town.refill(village_files)
    assert town.clusters(tags=["NA", '"quirky'], count=2)["members"].tolist() == [["1"], ["2"]]
    town.communities()
    town.report(tmp_path / "none.html", plots=None)
    assert "No communities" in (tmp_path / "none.html").read_text("utf-8")
    assert town.sna().empty
