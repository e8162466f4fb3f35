"""A user who was deleted stays so through every restore, and a purge takes them out of the files."""

import pytest

from graphrec import Graph, connection
from graphrec.store.backups import restore
from tests.town import write_village

# Neo4j packs short texts into its own code, where a search of the files would not find them.
USER = "Someone.Who-Left~" + "0123456789abcdef" * 4
TAG = "seen with a friend ~ " + "0123456789abcdef" * 4


def users(graph):
    return graph.value("RETURN COLLECT { MATCH (user:User) RETURN user.userId ORDER BY user.userId }")


@pytest.fixture
def earlier(empty, tmp_path):
    """A backup from before USER was deleted."""
    folder = write_village(tmp_path / "village")
    with (folder / "ratings.dat").open("a") as ratings, (folder / "tags.dat").open("a") as tags:
        ratings.write(f"{USER}::1::4::1000\n")
        tags.write(f"{USER}::1::{TAG}::1000\n{USER}::2::{TAG}::1000\n")
    empty.load_movielens(folder)
    empty.build_content()
    empty.backup(tmp_path / "earlier")
    empty.delete_user(USER)
    return tmp_path / "earlier"


def test_no_restore_brings_a_user_back(empty, earlier, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    login = empty.environment()
    with Graph(uri=login["NEO4J_URI"], password=login["NEO4J_PASSWORD"]) as elsewhere:
        for step in ("put_in_service", "apply_erasures"):
            with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
                patch.setattr(restore, step, interrupt)
                elsewhere.restore(earlier, replace=True)
        elsewhere.restore(earlier, replace=True)
    assert users(empty) == ["1", "2"]
    empty.reset()
    empty.restore(earlier)
    assert users(empty) == ["1", "2"]
    assert TAG not in str(empty.contents())


def test_the_same_id_in_another_data_set_is_another_person(empty, village_files, tmp_path):
    (tmp_path / "shop.csv").write_text("user,item,rating\n1,a,4\n2,a,5\n")
    empty.command("load ratings --no-build", tmp_path / "shop.csv")
    empty.backup(tmp_path / "shop")
    empty.clear()
    empty.load_movielens(village_files, build=False)
    empty.delete_user("1")
    empty.restore(tmp_path / "shop", replace=True)
    assert users(empty) == ["1", "2"]


def test_a_purge_leaves_no_byte_of_a_deleted_user_and_changes_nothing_else(empty, earlier, monkeypatch):
    monkeypatch.setattr(connection, "FEWEST_IMPORTED", 1)

    def traces():
        contents = [path.read_bytes() for path in empty.home.rglob("*") if path.is_file()]
        return [text for text in (USER, TAG) if any(text.encode() in content for content in contents)]

    before, login = empty.contents(":!Graphrec"), empty.environment()
    assert traces() == [USER, TAG]
    empty.purge()
    assert traces() == []
    assert (empty.contents(":!Graphrec"), empty.environment()) == (before, login)
