"""Every later release must open these files. Never write them anew: add a folder for the next version.

They hold 18 made-up users and 15 movies with every kind of derived part, and user "me" with their entries.
"""

import tarfile
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import pandas as pd

from graphrec.recommend.methods import method_names
from graphrec.server.home import Home
from graphrec.server.swap import staging_home, swap_in
from graphrec.store.database import before_each_commit
from graphrec.store.state import FORMAT_VERSION, State

FOLDER = Path(__file__).with_name("version_1")


def assert_opens(graph):
    parts = graph.value("MATCH (part:GraphrecPart) RETURN sum(part.build)")
    assert graph.value("RETURN [COUNT { (:User) }, COUNT { (:Movie) }]") == [19, 15]
    entries = graph.history("me").set_index("title")
    assert entries["kind"].to_dict() == {"Horror 3": "rated", "Horror 6": "rated", "Comedy 1": "wants"}
    assert entries["rating"]["Horror 3"] == 4.5
    for method in set(method_names()) - {"popular", "trending"}:
        assert graph.recommend("me", method=method)["title"][0].startswith("Horror"), method
    assert len(graph.grouping()) == 3
    assert graph.predict("3", "Horror 9")["stars"][0] > 3
    assert graph.value("MATCH (part:GraphrecPart) RETURN sum(part.build)") == parts, "nothing was rebuilt"
    graph.rate("me", "Horror 9", 5)
    assert "Horror 9" not in graph.recommend("me")["title"].tolist()


def assert_migrated(graph):
    assert graph.value("MATCH (graph:Graphrec) RETURN graph.format") == FORMAT_VERSION
    assert graph.value("RETURN COUNT { ()-[:GRAPHREC_ROW]->() }") == 0
    assert graph.query("SHOW INDEXES WHERE name = 'graphrec_row'").empty


def test_a_graph_of_version_1_opens(scratch):
    home = Home.at(scratch.home)
    scratch.start()
    staging = staging_home(home)
    with tarfile.open(FOLDER / "graph.tar.xz") as archive:
        archive.extractall(staging.neo4j / "data", filter="data")
    scratch.close()
    swap_in(home, staging)
    assert_opens(scratch)
    assert_migrated(scratch)


def test_a_backup_of_version_1_is_restored(scratch):
    scratch.restore(FOLDER / "backup.graphrec", replace=True)
    assert_opens(scratch)
    assert_migrated(scratch)


def restore_unmigrated(graph, monkeypatch):
    """With some of what only format 1 let in: a lone rating, a padded id, a future date, packed edges."""
    with monkeypatch.context() as patch:
        patch.setattr(State, "needs_migration", False)
        graph.restore(FOLDER / "backup.graphrec", replace=True)
    graph.query_anyway(
        """MATCH (lone:Movie {title: 'Horror 9'}), (other:Movie {title: 'Comedy 4'})
        CALL (lone) { MATCH (lone)<-[rated:RATED]-() DELETE rated }
        CREATE (lone)<-[:RATED {rating: 5.0, timestamp: 4000000000}]-(:User {userId: ' me'}),
               (other)-[:GRAPHREC_ROW {number: 1}]->(other)"""
    )
    graph.close()


def test_a_migration_that_dies_before_any_commit_is_finished_by_the_next_command(scratch, monkeypatch):
    def die_at(limit):
        if next(commits) == limit:
            raise KeyboardInterrupt

    def contents():
        return Counter(row for row in scratch.contents().elements() if '["Graphrec' not in row)

    restore_unmigrated(scratch, monkeypatch)
    entries = scratch.history("me").set_index("title")
    assert entries["rating"]["Horror 9"] == 5 and pd.isna(entries["timestamp"]["Horror 9"])
    assert scratch.recommend(like="Horror 9")["because"][0] == "you liked Horror 9 (by content)"
    undisturbed = contents()

    restore_unmigrated(scratch, monkeypatch)
    for limit in count():
        commits = count()
        with suppress(KeyboardInterrupt), before_each_commit(partial(die_at, limit)):
            scratch.status()
            break
    assert limit > 5
    assert_migrated(scratch)
    assert contents() == undisturbed
