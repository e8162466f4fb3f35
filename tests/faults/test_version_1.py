"""Every later release must open these files. Never write them anew: add a folder for the next version.

They hold 18 made-up users and 15 movies with every kind of derived part, and user "me" with their entries.
"""

import tarfile
from pathlib import Path

from graphrec.jobs.methods import METHODS
from graphrec.server.home import Home
from graphrec.server.swap import staging_home, swap_in

FOLDER = Path(__file__).with_name("version_1")


def assert_opens(graph):
    parts = graph.value("MATCH (part:GraphrecPart) RETURN sum(part.build)")
    assert graph.value("RETURN [COUNT { (:User) }, COUNT { (:Movie) }]") == [19, 15]
    entries = graph.history("me").set_index("title")
    assert entries["kind"].to_dict() == {"Horror 3": "rated", "Horror 6": "rated", "Comedy 1": "wants"}
    assert entries["rating"]["Horror 3"] == 4.5
    for method in METHODS.keys() - {"popular"}:
        assert graph.recommend("me", method=method)["title"][0].startswith("Horror"), method
    assert len(graph.grouping()) == 3
    assert graph.predict("3", "Horror 9")["stars"][0] > 3
    assert graph.value("MATCH (part:GraphrecPart) RETURN sum(part.build)") == parts, "nothing was rebuilt"
    graph.rate("me", "Horror 9", 5)
    assert "Horror 9" not in graph.recommend("me")["title"].tolist()


def test_a_graph_of_version_1_opens(scratch):
    home = Home.at(scratch.home)
    scratch.start()
    staging = staging_home(home)
    with tarfile.open(FOLDER / "graph.tar.xz") as archive:
        archive.extractall(staging.neo4j / "data", filter="data")
    scratch.close()
    swap_in(home, staging)
    assert_opens(scratch)


def test_a_backup_of_version_1_is_restored(scratch):
    scratch.restore(FOLDER / "backup.graphrec", replace=True)
    assert_opens(scratch)
