import csv
import io

import pytest

from graphrec.errors import AmbiguousTitleError, InputError, NotFoundError
from tests.graph.test_contract import assert_same_as_batch
from tests.town import AWKWARD_TITLE, taste_of


def listed(graph, user, **options):
    return graph.recommend(user, **options)["movieId"].tolist()


def test_a_new_users_rating_counts_at_once_and_can_be_taken_back(town):
    town.command("rate --user new 'the matrix' 5")
    first = town.recommend("new")
    assert set(first["because"][:5]) == {"you liked The Matrix"}
    assert first.drop(columns="userId").equals(town.recommend(like="matrix").drop(columns="userId"))
    town.command("rate --user new matrix --remove")
    assert listed(town, "new") == listed(town, "new", method="popular")


@pytest.mark.parametrize("mark", ["--watched", "--dismiss"])
def test_a_marked_movie_leaves_the_list_until_unmarked(town, mark):
    before = listed(town, "4")
    town.command(f"rate --user 4 id:{before[0]} {mark}")
    after = listed(town, "4")
    # Having watched a film says a little about taste, and so can reorder the rest.
    assert before[0] not in after and (mark == "--watched" or after[:9] == before[1:])
    town.command(f"rate --user 4 id:{before[0]} {mark} --remove")
    assert listed(town, "4") == before


def test_the_watchlist_can_be_ranked(town):
    for movie in ("id:11", "id:13"):
        town.mark("keen", movie, "wants")
    town.rate("keen", "id:10", 5)
    assert listed(town, "keen", watchlist=True) == ["13", "11"]


def test_a_reason_never_names_a_disliked_movie_or_a_negative_edge(town):
    titles = dict(town.query("MATCH (m:Movie) RETURN m.movieId, m.title").to_numpy())
    rows = town.recommend_rows(ratings={10: 5, 11: 5, 12: 1, 15: 1}.items(), n=100, reasons=True)
    positive = town.query(
        "MATCH (a)-[s:SUGGESTS]->(b) WHERE s.weight > 0 RETURN a.movieId, b.movieId"
    ).to_numpy()
    for row in rows:
        named = {path["name"] for path in row["reason"]["paths"]}
        assert named == {titles[a] for a, b in positive if b == row["movieId"] and a in ("10", "11")}


def test_explain_returns_the_paths_behind_the_reason(town):
    top = town.recommend("7").iloc[0]
    paths = town.explain("7", f"id:{top['movieId']}", n=3)
    assert top["because"] == "you liked " + ", ".join(paths["title"])


def test_recent_favours_the_latest_ratings(town):
    assert listed(town, "5", recent=True, n=30) != listed(town, "5", n=30)
    assert_same_as_batch(town, ["5", "6", "7"], recent=True)
    with pytest.raises(InputError, match="--recent goes with --method items"):
        town.recommend("5", method="popular", recent=True)


def test_predicted_stars_follow_the_planted_taste(town):
    assert taste_of(9) == taste_of(30) != taste_of(31)
    suited, unsuited = (row["stars"] for row in town.rows("predict --user 9 id:30 id:31"))
    assert 1 <= unsuited < 3 < suited <= 5


def test_an_ambiguous_title_lists_candidates_and_a_year_or_id_settles_it(town):
    with pytest.raises(AmbiguousTitleError, match=r"(?s)id:3  Sabrina \(1954\)"):
        town.rate("ann", "sabrina", 4)
    assert [town.find_movie(text) for text in ("sabrina 1954", "Sabrina (1995)", "id:3", "AMELIE")] == [
        "3",
        "4",
        "3",
        "2",
    ]
    assert "taken as The Matrix (1999)" in town.command("recommend --like 1").stderr
    assert town.rows("search matrx")[0]["title"] == "The Matrix"
    with pytest.raises(NotFoundError):
        town.history("ann")


def test_nothing_is_written_for_a_bare_id_or_a_near_title(town):
    for line in ("54 5", "54 --watched", "54 --remove"):
        message = town.command(f"rate --user cy {line}", fails=True).stderr
        assert "Horror Film 54 (1984), write id:54" in message
    assert "id:1  The Matrix" in town.command("rate --user cy Matrox 5", fails=True).stderr
    with pytest.raises(NotFoundError, match="write id:2"):
        town.rate("cy", "2", 5)
    assert town.value("RETURN COUNT { (:User {userId: 'cy'}) }") == 0
    assert [town.mark("cy", movie, "wants")["movieId"][0] for movie in ("id:54", 54)] == ["54", "54"]
    assert town.find_movie("54") == "54"


def test_spaces_around_a_users_id_do_not_count(town):
    for user, movie in (("eve", "id:10"), (" eve", "id:11"), ("eve ", "id:12")):
        town.mark(user, movie, "wants")
    assert len(town.history("eve")) == 3


def test_every_bad_title_is_reported_at_once(town):
    message = town.command("predict --user 9 sabrina matrix zzzzz", fails=True).stderr
    assert '"sabrina" fits several' in message and 'No movie is called "zzzzz"' in message


@pytest.mark.parametrize("line", ["rate --user 9 The Matrix 5", "recommend --like The Matrix"])
def test_an_unquoted_title_gets_a_hint(town, line):
    assert "needs quotes" in town.command(line, fails=True).stderr


def test_history_has_dates_in_a_table_and_seconds_for_programs(town):
    header, first, *_ = town.command("history --user 9").stdout.splitlines()
    assert header.endswith("date") and first.endswith("2001-09-09")
    assert town.rows("history --user 9")[0]["timestamp"] >= 1_000_000_000


def test_filters_forgive_how_they_are_written(town):
    both = listed(town, "9", genres=["Western", "Comedy"])
    assert listed(town, "9", genres="wes-tern, comedy") == both
    assert listed(town, "9", exclude=town.recommend("9", n=2)["movieId"]) == listed(town, "9", n=12)[2:]
    with pytest.raises(NotFoundError, match='no genre "Polka"'):
        town.recommend("9", genres="Comedy, Polka")
    assert "are from 1937 to 2020" in town.command("recommend --user 9 --years 2030-").stderr


def test_plain_rows_are_those_of_the_frame(town):
    assert town.recommend_rows(gender="female") == town.recommend(gender="F").to_dict("records")


@pytest.mark.parametrize("stars", ["0", "5.5", "nan"])
def test_impossible_stars_change_nothing(town, stars):
    assert "0.5 to 5" in town.command(f"rate --user bo matrix {stars}", fails=True).stderr
    assert town.value("RETURN COUNT { (:User {userId: 'bo'}) }") == 0


def test_users_text_stays_text(town):
    user = "@x'}) DETACH DELETE user //\x1b[2J"
    town.rate(user, "id:6", 5)
    assert town.history(user)["title"].tolist() == [AWKWARD_TITLE]
    cells = list(csv.DictReader(io.StringIO(town.command("rate id:6 4 --format csv --user", user).stdout)))
    assert (cells[0]["userId"], cells[0]["title"]) == ("'" + user, "'" + AWKWARD_TITLE)
    assert "\x1b" not in town.command("recommend --user", user, color=True).stdout


def test_a_stale_part_is_served_with_a_notice_until_it_is_rebuilt(town):
    town.rate("8", "id:87", 5)
    town.rate("9", "id:90", 5)
    assert "graphrec build" in town.command("recommend --user 8").stderr
    assert town.build().set_index("part")["built"]["items"]
    assert town.command("recommend --user 8").stderr == ""
    assert not town.build()["built"].any()
    assert town.value("MATCH ()-[s:SUGGESTS]->() RETURN count(DISTINCT s.graphrecBuild)") == 1
