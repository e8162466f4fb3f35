"""`load ratings`, and `export` back into it."""

from pathlib import Path

import pandas as pd
import pytest

from graphrec.errors import InputError, RefusedError

INPUTS = Path(__file__).parents[1] / "loader" / "inputs"
LOADED = ":User|Movie|Genre"
CLEAN = [["NA", "007", 3.0], ["ann", "007", 4.5], ["ann", "7", 2.0]]


def stored(graph):
    return graph.table("ratings")[["userId", "movieId", "rating"]].to_numpy().tolist()


def load(graph, *rows, **options):
    """The summary's added, changed and skipped ratings."""
    table = pd.DataFrame(rows, columns=["user", "item", "rating", "time"][: len(rows[0])])
    return graph.load_ratings(table, build=False, **options).set_index("table").loc["ratings"].tolist()


@pytest.mark.parametrize("name", ["clean.csv", "spreadsheet.csv"])
def test_ids_stay_text_and_a_second_load_changes_nothing(empty, name):
    summary = empty.rows("load ratings --no-build", INPUTS / name)
    assert {row["table"]: row["added"] for row in summary} == {"users": 2, "movies": 2, "ratings": 3}
    assert stored(empty) == CLEAN
    before = empty.contents()
    empty.command("load ratings --no-build", INPUTS / name)
    assert empty.contents() == before


def test_a_duplicate_is_counted_and_the_later_one_kept(empty):
    summary = empty.rows("load ratings --no-build", INPUTS / "rated-twice.csv")
    assert summary[-1] == {"table": "ratings", "added": 2, "changed": 0, "skipped": 1}
    assert stored(empty) == [["ann", "1", 5], ["bo", "1", 3]]


def test_a_file_without_ratings_means_likes(empty):
    assert "every row is a like" in empty.command("load ratings", INPUTS / "no-ratings.csv").stderr
    assert [row[2] for row in stored(empty)] == [5, 5, 5]
    assert [row["movieId"] for row in empty.rows("recommend --user bo")] == ["2"]
    assert empty.recommend("ann").empty
    assert empty.similar("id:1", by="content").empty


def test_a_bad_rating_names_its_line_and_writes_nothing(empty):
    error = empty.command("load ratings", INPUTS / "bad-rating.csv", fails=True).stderr
    assert "line 3" in error and "four" in error
    assert not empty.contents()


def test_the_later_timestamp_wins_or_else_the_later_file(empty):
    load(empty, ("a", "x", 2, 2000), ("a", "y", 3, 2000), ("c", "x", 2, None))
    assert load(empty, ("a", "x", 4, 3000), ("a", "y", 5, 1000), ("b", "x", 1, 1000)) == [1, 1, 1]
    assert load(empty, ("b", "x", 3), ("c", "x", 3)) == [0, 1, 1]
    assert stored(empty) == [["a", "x", 4], ["a", "y", 3], ["b", "x", 1], ["c", "x", 3]]


def test_a_time_in_the_future_beats_no_real_one(empty):
    year_2096 = 4_000_000_000
    load(empty, ("a", "x", 5, year_2096), ("b", "x", 5, year_2096), ("b", "x", 3, 2000))
    load(empty, ("a", "x", 2, 2000))
    assert stored(empty) == [["a", "x", 2], ["b", "x", 3]]


def test_stars_beat_a_like_whichever_comes_first(empty):
    likes = pd.DataFrame({"user": "a", "item": ["x", "y", "z"], "time": 9000})
    load(empty, ("a", "x", 1, 2000), ("a", "y", 2, None))
    for table in (likes, likes.drop(columns="time")):
        empty.load_ratings(table, build=False)
    assert stored(empty) == [["a", "x", 1], ["a", "y", 2], ["a", "z", 5]]
    load(empty, ("a", "z", 1, 2000))
    assert stored(empty)[-1] == ["a", "z", 1]


def test_one_star_never_becomes_a_like(empty):
    with pytest.raises(InputError, match="a like or one star"):
        load(empty, ("a", "x", 1))
    load(empty, ("a", "x", 1), scale="0.5:5")
    load(empty, ("b", "x", 1), ("c", "x", 1))
    assert [row[2] for row in stored(empty)] == [1, 1, 1]


def test_after_another_scale_every_file_names_its_own(empty):
    load(empty, ("a", "x", 9), scale="1:10")
    load(empty, ("b", "x", 5), scale="0.5:5")
    with pytest.raises(InputError, match="Give --scale 1:10"):
        load(empty, ("c", "x", 5))
    load(empty, ("c", "x", 5), scale="1:10")
    assert [row[2] for row in stored(empty)] == [4.5, 5, 2.5]
    assert not empty.load_ratings(empty.table("ratings"), build=False)["changed"].any()


def test_a_corrected_movies_file_replaces_genres(empty):
    def changed(*genres):
        movies = pd.DataFrame({"id": ["x", "y", "z"], "title": ["Up", "Heat", "Big"], "genres": genres})
        rating = pd.DataFrame({"user": ["a"], "item": "x", "rating": 4})
        return empty.load_ratings(rating, movies=movies, build=False).set_index("table")["changed"]["movies"]

    changed("Horror|Comedy", "Crime", "Comedy")
    assert changed("Children|Comedy", "Crime", "") == 1
    assert [sorted(empty.movie(title)["genres"]) for title in ("Up", "Big")] == [
        ["Children", "Comedy"],
        ["Comedy"],
    ]
    assert empty.value("RETURN COUNT { (:Genre) }") == 3


def test_another_scale_must_be_named(empty, tmp_path):
    (tmp_path / "points.tsv").write_text("Who\tWhat\tPoints\na\tx\t9\na\ty\t4\n")
    line = "load ratings --no-build --column user=Who --column item=What --column rating=Points"
    assert "--scale" in empty.command(line, tmp_path / "points.tsv", fails=True).stderr
    empty.command(line, tmp_path / "points.tsv", "--scale", "1:10")
    assert empty.table("ratings")[["rating", "originalRating"]].to_numpy().tolist() == [[4.5, 9], [2, 4]]


def test_another_data_set_needs_merge(empty):
    assert "9" in empty.command("load movielens --no-build", INPUTS / "ml-dat").stderr
    assert empty.value("RETURN COUNT { (:Tag) }") == 4
    before = empty.contents()
    assert "--merge" in empty.command("load ratings", INPUTS / "rated-twice.csv", fails=True).stderr
    assert empty.contents() == before
    empty.command("load ratings --merge --no-build", INPUTS / "rated-twice.csv")
    assert empty.history("ann")["title"].tolist() == ["Salt Road: The Return"]


def test_a_later_file_that_names_known_movies_by_title_is_refused_and_unknown_ids_are_named(empty, caplog):
    movies = pd.DataFrame({"movieId": ["11", "12"], "title": ["Heat", "Fargo"]})
    load(empty, ("ann", "11", 4), ("ann", "12", 2), movies=movies)
    with pytest.raises(RefusedError, match='"Fargo" is movie 12'):
        load(empty, ("bo", "Fargo", 5), ("bo", "Heat (1995)", 4))
    with caplog.at_level("INFO", "graphrec"):
        load(empty, ("bo", "11", 5), ("bo", "13", 4))
    assert "1 new movie id has no title, such as 13" in caplog.text


def test_other_titles_for_the_same_ids_need_merge(empty):
    load(empty, ("a", "1", 2), ("b", "1", 3), movies=pd.DataFrame({"id": ["1"], "title": ["Up"]}))
    with pytest.raises(RefusedError, match='"Up" in the graph, and "Heat" here'):
        load(empty, ("a", "1", 4), movies=pd.DataFrame({"id": ["1"], "title": ["Heat"]}))


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "parquet"])
@pytest.mark.parametrize("points", [[7, 3, 10, 1, 2, 9], None])
def test_exported_ratings_load_back_identically(empty, tmp_path, ending, points):
    ids = ["=1+1", "'=1+1", "-5", 'a,"b"\nc', "NA", "007"]
    times = [1_700_000_000, None, 5, 86_400, None, 1_000_000_000]
    table = pd.DataFrame({"user": ids, "item": ids[::-1], "rating": points or 3.0, "time": times})
    movies = pd.DataFrame({"id": ids, "title": "@SUM(1), The (Le Total) (1999)", "genres": "+War|Drama"})
    users = pd.DataFrame({"id": ids, "name": "-x", "age": 30, "gender": "F", "job": "=cmd"})
    empty.load_ratings(table, movies=movies, users=users, scale="0:10" if points else "0.5:5", build=False)
    before, files = empty.contents(LOADED), {}
    for what in ("ratings", "movies", "users"):
        files[what] = tmp_path / f"{what}.{ending}"
        assert empty.rows(f"export {what}", files[what])[0]["rows"] == 6
        if ending != "parquet":
            cells = pd.read_csv(files[what], dtype=str).stack().dropna()
            assert not cells.str.match("[=+@-]").any()
    empty.reset()
    empty.load_ratings(**files, build=False)
    assert empty.contents(LOADED) == before


def test_an_export_replaces_no_file_unasked(empty, tmp_path):
    empty.load_ratings(INPUTS / "clean.csv", build=False)
    target = tmp_path / "mine.csv"
    target.write_text("precious")
    assert "--overwrite" in empty.command("export ratings", target, fails=True).stderr
    with pytest.raises(InputError, match="--user"):
        empty.export("history", target, overwrite=True)
    assert target.read_text() == "precious"
    empty.command("export ratings --overwrite", target)
    assert len(pd.read_csv(target)) == 3
    assert list(tmp_path.iterdir()) == [target]
