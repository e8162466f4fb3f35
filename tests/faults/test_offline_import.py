import pytest

from graphrec.data import bulk

LOADED = ":User|Movie|Genre|Tag"


@pytest.fixture(autouse=True)
def any_size_is_large(monkeypatch):
    monkeypatch.setattr(bulk, "FEWEST_RATINGS", 1)


def test_the_importer_gives_the_same_graph_as_ordinary_writes(empty, town_files, monkeypatch):
    login = empty.environment()
    imported = empty.command("load movielens --no-build", town_files)
    assert "Importing" in imported.stderr
    empty.close()
    assert empty.environment() == login
    contents, indexes = empty.contents(LOADED), empty.query("SHOW INDEXES YIELD name ORDER BY name")
    assert len(empty.recommend("1")) == 10

    empty.reset()
    monkeypatch.undo()
    assert empty.command("load movielens --no-build", town_files).stdout == imported.stdout
    assert empty.contents(LOADED) == contents
    assert empty.query("SHOW INDEXES YIELD name ORDER BY name").equals(indexes)


def test_a_graph_that_holds_data_is_never_swapped_out(empty, village_files, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bulk, "FEWEST_RATINGS", 100)
        empty.load_movielens(village_files, build=False)
    empty.rate("me", "Untitled", 4)
    assert "Importing" not in empty.command("load movielens --no-build", village_files).stderr
    assert len(empty.history("me")) == 1
