import pytest

from graphrec_loader.errors import InputError
from graphrec_loader.formats.edges import read_edges, read_ids


@pytest.mark.parametrize(
    "text",
    [
        "007 7\n7  NA\n",
        "# A graph\n007\t7\t0.5\n\n7\tNA\t1\n",
        "Source;Target;Weight\r\n007;7;0,5\r\n7;NA;1\r\n",
        'weight,target,source\n1,7,"007"\n1,NA,7',
        "user1,user2\n007,7\n7,NA\n",
        "007 7 {'weight': 1, 'kind': 2}\n7 NA {}\n",
    ],
)
def test_edge_lists(write, text):
    assert read_edges(write(text)) == [("007", "7"), ("7", "NA")]


def test_a_first_edge_that_looks_like_a_header_is_kept(write):
    assert len(read_edges(write("user1 user2\nuser2 user3\n"))) == 2


def test_a_lone_id_names_its_line(write):
    with pytest.raises(InputError, match="line 2: expected two ids"):
        read_edges(write("1 2\n3\n"))


@pytest.mark.parametrize("text", ["007\n\n7\n007\n", "007, 7", "rank,movieId,title\n1,007,A\n2,7,B\n"])
def test_id_lists(write, text):
    assert read_ids(write(text)) == ["007", "7"]


@pytest.mark.parametrize("title", ["actor: A; tag: b", "a\tb", '"two\nlines, 9"', '"a # b"', '5" disc'])
def test_other_cells_of_a_table_do_not_change_its_ids(write, title):
    assert read_ids(write(f"because,movieId\n{title},1\nplain,2\n")) == ["1", "2"]
    assert read_edges(write(f"why,source,target\n{title},1,2\n")) == [("1", "2")]


def test_names_keep_their_punctuation(write):
    edges = read_edges(write('"a;b",Jury #2\nc,Jury #3 # a comment\n'))
    assert edges == [("a;b", "Jury #2"), ("c", "Jury #3")]


def test_a_separator_stays_in_use_after_plain_lines(write):
    assert read_edges(write("1,2\n2,3\na;b,3\n"))[-1] == ("a;b", "3")


def test_an_open_quotation_mark_names_its_line(write):
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        read_ids(write('1\n"2\n3\n'))


def test_ids_saved_as_floats_are_whole_numbers(write):
    assert read_ids(write("1.0\n20.0\n")) == ["1", "20"]
    assert read_edges(write("1.0,2\n2.0,3\n")) == [("1", "2"), ("2", "3")]


def test_an_id_is_read_alike_in_both_columns(inputs):
    edges = read_edges(inputs / "tables" / "decimal-edges.txt")
    assert edges == [("1", "2"), ("2", "3"), ("1", "3"), ("3", "3.5")]


def test_further_columns_are_named(write, caplog):
    with caplog.at_level("INFO", "graphrec"):
        read_edges(write("source,target,weight\n1,2,0.5\n"))
    assert "Ignored these columns: weight." in caplog.text
