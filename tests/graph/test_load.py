import shutil

import pandas as pd
import pytest

from graphrec.errors import RefusedError
from graphrec.store.loading import ratings as rating_writer
from tests.town import MOVIES, USERS

LOADED = ":User|Movie|Genre|Tag"


def test_titles_genres_and_tags_arrive_intact(empty, village_files):
    result = empty.command("load movielens", village_files)
    movies = empty.query(
        "MATCH (m:Movie) RETURN m.title, m.year, COUNT { (m)-[:IN_GENRE]->() } ORDER BY m.movieId"
    ).astype(object)
    assert movies.where(movies.notna(), None).to_numpy().tolist() == [
        ["Salt Road: The Return", 1994, 1],
        ['"Evening Stage" Hamlet', 1980, 1],
        ["Amélie", 2001, 2],
        ["Untitled", None, 0],
        [None, None, 0],
    ]
    tags = empty.query("MATCH ()-[has:HAS_TAG]->(tag) RETURN tag.name, has.count")
    assert dict(tags.to_numpy().tolist()) == {"NA": 2, ":-)": 1, '"quirky': 1, "null": 1}
    assert empty.value("MATCH (:User {userId: '2'})-[r:RATED]->(:Movie {movieId: '9'}) RETURN r.rating") == 2
    assert "9" in result.stderr
    assert empty.recommend("1", tags='"QUIRKY')["title"].tolist() == ["Amélie"]


@pytest.mark.parametrize("files", ["town_files", "village_files"])
def test_loading_twice_changes_nothing(empty, files, request, tmp_path):
    folder = request.getfixturevalue(files)
    empty.load_movielens(folder)
    before = empty.contents()
    summary = empty.load_movielens(shutil.make_archive(tmp_path / "copy", "zip", folder))
    assert summary[["added", "changed"]].to_numpy().sum() == 0
    assert empty.contents() == before


def test_bad_input_names_the_line_and_writes_nothing(empty, village_files, tmp_path):
    folder = shutil.copytree(village_files, tmp_path / "bad")
    with (folder / "ratings.dat").open("a") as ratings:
        ratings.write("2::1::four::978300763\n")
    error = empty.command("load movielens", folder, fails=True).stderr
    assert "ratings.dat, line 5" in error
    assert "four" in error
    assert not empty.contents()


def test_a_second_variant_is_refused(empty, town_files, village_files):
    empty.load_movielens(village_files, build=False)
    before = empty.contents()
    with pytest.raises(RefusedError, match="same ids mean other users"):
        empty.load_movielens(town_files)
    assert empty.contents() == before


def test_an_interrupted_load_is_reported_and_finished_by_a_rerun(empty, town_files, monkeypatch):
    summary = empty.load_movielens(town_files, build=False).set_index("table")
    assert summary["added"][["users", "movies"]].tolist() == [USERS, MOVIES]
    whole = empty.contents(LOADED)
    empty.reset()

    def one_batch(count):
        yield slice(0, 1000)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rating_writer, "batches", one_batch)
        empty.load_movielens(town_files)
    assert "incomplete" in empty.command("recommend --user 1", fails=True).stderr
    assert "incomplete" in empty.command("status").stdout
    assert empty.load_movielens(town_files, build=False).set_index("table")["skipped"]["ratings"] == 1000
    assert empty.contents(LOADED) == whole


def test_an_interrupted_later_load_stops_no_list(empty, town_files, monkeypatch):
    empty.load_movielens(town_files)
    more = pd.DataFrame({"user": ["new", "newer"], "item": ["1", "unheard of"], "rating": 4})

    def one_row(count):
        yield slice(0, 1)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rating_writer, "batches", one_row)
        empty.load_ratings(more, merge=True)
    assert len(empty.recommend("new")) == 10
    assert "incomplete" in empty.command("status").stdout
    empty.load_ratings(more[:1], merge=True, build=False)
    status = empty.command("status").stdout
    assert "incomplete" not in status and "stale" in status


def test_what_people_entered_or_deleted_outlives_a_reload(empty, village_files):
    empty.load_movielens(village_files, build=False)
    empty.rate("1", "Salt Road: The Return", 1)
    empty.unrate("1", "id:2")
    empty.delete_user("2")
    before = empty.contents(LOADED)
    empty.load_movielens(village_files, build=False)
    assert empty.contents(LOADED) == before
    assert empty.history("1")[["movieId", "rating"]].to_numpy().tolist() == [["1", 1.0]]
    tags = empty.query("MATCH (tag:Tag) OPTIONAL MATCH (tag)<-[has]-() RETURN tag.name, has.count")
    assert dict(tags.to_numpy().tolist()) == {"NA": 1, ":-)": 1}


def test_commands_on_an_empty_graph_say_what_to_do(empty):
    for line in ("recommend --user 1", "recommend --like Up", "communities", "build", "rate --user 1 Up 3"):
        assert "graphrec load" in empty.command(line, fails=True).stderr
    assert not empty.contents()
