import pytest

from graphrec.errors import InputError
from graphrec.store.queries import Query, shipped_queries
from tests.town import USERS


def test_query_is_read_only_without_write(town):
    create = "CREATE (:Note {text: $text})"
    assert "--write" in town.command("query", create, "--param", "text=hi", fails=True).stderr
    assert town.value("RETURN COUNT { (:Note) }") == 0
    town.command("query --write", create, "--param", "text=hi")
    assert town.rows("query", "MATCH (n:Note) RETURN n, 1 / 0.0 AS big, date('2020-01-02') AS day") == [
        {"n": {"text": "hi"}, "big": None, "day": "2020-01-02"}
    ]


def test_a_shipped_query_gives_what_the_command_gives(town):
    rows = town.rows("query recommend_items --param userId=7 --param n=3")
    assert [row["movieId"] for row in rows] == town.recommend("7", n=3)["movieId"].tolist()


def test_an_id_parameter_is_text_and_others_are_json(town):
    rows = town.rows(
        "query 'RETURN $userId AS id, $n AS n, $x AS x' --param userId=7 --param n=7 --param x=[1]"
    )
    assert rows == [{"id": "7", "n": 7, "x": [1]}]
    assert town.value("MATCH (u:User) RETURN count(u)") == USERS


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("recommend_items", {}, "needs userId"),
        ("recommend_items", {"user": "1"}, 'no parameter "user"'),
        ("history", {"userId": "1", "n": 3}, 'no parameter "n"'),
        ("communities", {"options": {"goruping": "x"}}, 'does not read "goruping"'),
        ("RETURN $name", {"name": 1, "n": 2}, "does not use the parameter"),
        ("MATCH (n RETURN n", {}, "Invalid input"),
        ("RETURN $big", {"big": 2**80}, "cannot be sent"),
    ],
)
def test_mistakes_are_explained(town, query, parameters, message):
    with pytest.raises(InputError, match=message):
        town.query(query, parameters)


def test_relationships_keep_their_properties(town):
    (row,) = town.rows(
        "query", "MATCH p = ()-[r:RATED]->() RETURN r, r.rating AS stars, {in: [p]} AS deep LIMIT 1"
    )
    assert (row["r"]["type"], row["r"]["rating"]) == ("RATED", row["stars"])
    user, rated, movie = row["deep"]["in"][0]
    assert "userId" in user and rated == row["r"] and "title" in movie


def test_strings_in_a_param_line_may_hold_anything():
    line = r"""// :param {a: 'Alien: Covenant', b: "Ocean's", c: ['It\'s "x": 1'], d: {e: null}}"""
    expected = {"a": "Alien: Covenant", "b": "Ocean's", "c": ['It\'s "x": 1'], "d": {"e": None}}
    assert Query("mine", line).examples == expected
    with pytest.raises(InputError, match=r"mine\.cypher"):
        _ = Query("mine", "// :param a => 1").examples


def test_the_files_agree_on_example_values():
    # Browser has one set of parameters for the whole guide.
    examples = {}
    for query in shipped_queries().values():
        for name, value in query.examples.items():
            assert examples.setdefault(name, value) == value, query.name
