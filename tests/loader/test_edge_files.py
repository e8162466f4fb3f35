import pytest

from graphrec_loader.edges import read_edges, read_ids
from graphrec_loader.errors import InputError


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
    assert read_edges(write(text)).values.tolist() == [["007", "7"], ["7", "NA"]]


def test_a_first_edge_that_looks_like_a_header_is_kept(write):
    assert len(read_edges(write("user1 user2\nuser2 user3\n"))) == 2


def test_a_lone_id_names_its_line(write):
    with pytest.raises(InputError, match="line 2: expected two ids"):
        read_edges(write("1 2\n3\n"))


@pytest.mark.parametrize("text", ["007\n\n7\n007\n", "007, 7", "rank,movieId,title\n1,007,A\n2,7,B\n"])
def test_id_lists(write, text):
    assert read_ids(write(text)) == ["007", "7"]
