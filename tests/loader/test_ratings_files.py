import bz2
import csv
import gzip
import io
import lzma
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec_loader.dataset import STARS
from graphrec_loader.errors import InputError
from graphrec_loader.formats.ratings import read_ratings
from graphrec_loader.tables import files
from graphrec_loader.tables.cells import escape_cell, escape_cells, unescape_cell, unescape_cells

CLEAN = [["ann", "007", 4.5], ["ann", "7", 2.0], ["NA", "007", 3.0]]
HEADER = "user,item,rating,time\n"


def triples(data):
    return data.ratings[["userId", "movieId", "rating"]].values.tolist()


@pytest.mark.parametrize("name", ["clean.csv", "spreadsheet.csv"])
def test_ids_stay_text(inputs, name):
    data = read_ratings(inputs / name)
    assert triples(data) == CLEAN
    assert (data.users["userId"].tolist(), data.movies["movieId"].tolist()) == (["ann", "NA"], ["007", "7"])


def test_a_column_of_ids_saved_as_floats_still_joins(write):
    ratings = write("user,item,rating\n2.0,1.0,4\n2,20.0,3\n")
    data = read_ratings(ratings, movies=write("id,title\n1,Heat\n20,Up\n"))
    assert triples(data) == [["2", "1", 4], ["2", "20", 3]]
    assert data.movies["title"].tolist() == ["Heat", "Up"]


def test_later_rating_wins(inputs):
    data = read_ratings(inputs / "rated-twice.csv")
    assert triples(data) == [["ann", "1", 5], ["bo", "1", 3]] and "1 duplicate" in data.notes[0]


def test_likes_are_never_guessed_from_a_column_of_ratings(inputs, write):
    ones = write("user,item,rating\nann,1,1\nann,2,1\nbo,1,1\n")
    for data in (read_ratings(inputs / "no-ratings.csv"), read_ratings(ones, columns={"rating": ""})):
        assert data.ratings["rating"].tolist() == [5, 5, 5] and "like" in data.notes[-1]
    with pytest.raises(InputError, match="a like or one star"):
        read_ratings(ones)
    for known in ({"scale": STARS}, {"earlier_scale": STARS}):
        assert read_ratings(ones, **known).ratings["rating"].tolist() == [1, 1, 1]
    assert triples(read_ratings(write("user,item,rating\nann,1,2\n"))) == [["ann", "1", 2]]
    with pytest.raises(InputError, match='"grade" may hold ratings'):
        read_ratings(write("user,item,grade\nann,1,1\n"), earlier_scale=STARS)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"age": "Alter"}, "goes with --users"),
        ({"title": "Titel"}, "no header names .*title"),
        ({"user": "user", "userId": "item"}, "two headers"),
    ],
)
def test_no_chosen_header_is_ignored(write, columns, message):
    with pytest.raises(InputError, match=message):
        read_ratings(write(HEADER + "a,1,4,\n"), columns=columns)


def test_bad_rating(inputs):
    with pytest.raises(InputError, match='line 3: rating "four"'):
        read_ratings(inputs / "bad-rating.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "a,1,4,\n,2,3,\n", "line 3: userId is blank"),
        (HEADER + '"a\nb",1,4,\n\nc,2,inf,\n', 'line 5: rating "inf"'),
        (HEADER + "a,1,4,\na,2,9,\n", "--scale"),
        (HEADER + "a,1,4,01/02/2024\n", "ambiguous"),
        (HEADER + "a,1,4,now\n" * 3, "not a date"),
        (HEADER + 'a,1,4,\n"b,2,3,\n', "line 3: a quotation mark"),
        (HEADER + "a,1,4,5,6\n", "expected 4 fields"),
        ("user,item,grade\na,1,4\na,2,1\n", '"grade" may hold ratings'),
        ("user,item,thumb\na,1,like\na,2,Dislike\n", 'line 3: "Dislike" under "thumb"'),
        ("user,item,rating,Rating\na,1,4,3\n", "two columns"),
        ((HEADER + "Zoë,1,4,\n").encode("latin-1"), "line 2: this is not UTF-8"),
        (HEADER + "a" * 1_000_001, "line 2: the line is over the limit"),
    ],
    ids=range(12),
)
def test_errors_name_the_cause(write, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_ratings(write(text))


def test_expansion_is_limited(write, monkeypatch):
    monkeypatch.setattr(files, "FREE_EXPANSION_BYTES", 1000)
    with pytest.raises(InputError, match="expands to over 100 times"):
        read_ratings(write(gzip.compress((HEADER + "a,1,4,\n" * 100_000).encode()), "many.csv.gz"))


@pytest.mark.parametrize(
    "time",
    [
        *("1699920000", "1699920000000", "2023-11-14", "2023-11-14T01:00:00+01:00", "14/11/2023"),
        *("11/14/2023", "14.11.2023 00:00", "Nov 14, 2023", "20231114", "45244"),
    ],
)
def test_spellings_of_a_time(write, time):
    assert read_ratings(write(f'{HEADER}a,1,4,"{time}"\n')).ratings["timestamp"].tolist() == [1699920000]


def test_absurd_times_and_missing_ratings_are_counted(write):
    data = read_ratings(write(HEADER + "a,1,4,-5\na,2,3,1e30\na,3,NaN,1\na,4,2,2096-01-01\n"))
    assert data.ratings["timestamp"].isna().tolist() == [True] * 3
    assert data.notes == [
        "Skipped 1 row with no rating.",
        "Took 3 times before 1970 or in the future as unknown.",
    ]


@pytest.mark.parametrize(
    ("scale", "values", "stars"),
    [("1:10", [9, 1], [4.5, 0.5]), ((0, 100), [80, 0], [4, 0.5]), ((-10, 10), [10, -10], [5, 0.5])],
)
def test_scale_is_converted_and_an_export_reads_back(write, scale, values, stars):
    ratings = read_ratings(pd.DataFrame({"user": 1, "item": [1, 2], "score": values}), scale=scale).ratings
    assert (ratings["rating"].tolist(), ratings["originalRating"].tolist()) == (stars, values)
    pd.testing.assert_frame_equal(read_ratings(write(ratings.to_csv(index=False))).ratings, ratings)


def test_mapped_columns_and_side_tables(write):
    data = read_ratings(
        write("who,what,grade\nann,1,4\nbo,2,1\n"),
        columns={"user": "who", "item": "what", "rating": "grade"},
        movies=write('id,title,genres,imdb\n1,"Matrix, The (1999)",Action|Sci-Fi,133093\n2,,,\n'),
        users=pd.DataFrame({"who": ["ann"], "Sex": ["female"], "Age": [30]}),
    )
    assert data.movies.iloc[0].tolist()[:6] == ["1", "The Matrix", 1999, [], ["Action", "Sci-Fi"], "0133093"]
    assert data.movies["title"].isna().tolist() == [False, True]
    assert data.users.loc[0, ["age", "gender"]].tolist() == [30, "F"]


def test_titles_serve_as_ids(write):
    data = read_ratings(write("user,title,rating\nann,Heat (1995),4\nbo,Heat (1995),3\n"))
    assert data.movies[["movieId", "title", "year"]].values.tolist() == [["Heat (1995)", "Heat", 1995]]


@pytest.mark.parametrize("separator", ["\t", ",", "::", " "])
def test_movielens_order_needs_no_header(write, separator):
    path = write("1 6 5 887431973\n1 10 3 875693118\n".replace(" ", separator), "u1.test")
    assert triples(read_ratings(path)) == [["1", "6", 5], ["1", "10", 3]]


ids = st.text("ab07é,;\"'=+@-\n <#", min_size=1, max_size=5).filter(lambda text: text == text.strip())
tables = st.dictionaries(st.tuples(ids, ids), st.integers(1, 10), min_size=1, max_size=8)


@given(
    tables,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["", "\ufeff", "My ratings\n\n"]),
    st.sampled_from([("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)]),
    st.sampled_from([30, 1000]),
)
def test_every_way_of_saving_gives_the_same_table(
    write, table, separator, ending, quoting, above, packing, size
):
    rows = [[user, movie, points / 2] for (user, movie), points in table.items()]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([["User ID", "MOVIE_ID", "Stars"], *([*map(escape_cell, r[:2]), r[2]] for r in rows)])
    path = write(packing[1]((above + text.getvalue()).encode()), "table.csv" + packing[0])
    frame = pd.DataFrame(rows, columns=["user", "item", "rating"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_CHARACTERS", size)
        assert triples(read_ratings(path, earlier_scale=STARS)) == rows
    if size == 30:
        for source in (frame, write(frame.to_parquet(), "table.parquet")):
            assert triples(read_ratings(source, earlier_scale=STARS)) == rows


@given(st.lists(st.text("'=+-@\t\r\n a"), min_size=1))
def test_escaping_is_reversible(texts):
    escaped = [escape_cell(text) for text in texts]
    assert not any(text.startswith(tuple("=+-@\t\r")) for text in escaped)
    assert escape_cells(pd.Series(texts)).tolist() == escaped
    assert list(map(unescape_cell, escaped)) == unescape_cells(pd.Series(escaped)).tolist() == texts


def test_a_parquet_file_is_measured_with_every_copy_of_a_repeated_text(tmp_path):
    users = pd.Categorical.from_codes([0] * 600, ["u" * 100_000])
    pd.DataFrame({"user": users, "item": "m", "rating": 5}).to_parquet(tmp_path / "ratings.parquet")
    with pytest.raises(InputError, match="100 times its size"):
        read_ratings(tmp_path / "ratings.parquet")


def test_a_quoted_cell_over_many_lines_names_its_limit(tmp_path):
    (tmp_path / "ratings.csv").write_text(HEADER + 'a,1,4,\n"' + ("x" * 999 + "\n") * 1001 + '",2,3,\n')
    with pytest.raises(InputError, match=r"line 3: .* limit of 1,000,000"):
        read_ratings(tmp_path / "ratings.csv")
