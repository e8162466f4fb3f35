"""An audience that is rating now: the blend, trends, other moments, replaying and tuning."""

import time
from datetime import UTC, datetime

import pandas as pd
import pytest

from graphrec import Graph
from graphrec.algorithms.items import affinity
from graphrec.algorithms.items.trends import DAY
from graphrec.errors import InputError
from graphrec.evaluation import tuning
from graphrec.evaluation.metrics import Estimate
from graphrec.evaluation.splits import rating_table
from tests.audiences import NOW, live_audience
from tests.graph.test_contract import assert_same_as_batch, rounded

START = int(time.time())
NEWEST = ["0158", "0159"]


def ratings_until(now):
    table = rating_table(live_audience(fashion=60)).astype({"userId": str, "movieId": str})
    return table.assign(timestamp=table["timestamp"] + now - NOW)


@pytest.fixture(scope="module")
def live(scratch):
    scratch.clear()
    ids = [f"{number:04}" for number in range(160)]
    movies = pd.DataFrame({"movieId": ids, "title": ids, "genres": ["Horror", "Comedy|Drama"] * 80})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            affinity, "LEADERS", 30
        )  # So that this small catalogue has movies that are not leaders.
        scratch.load_ratings(ratings_until(START), movies=movies, scale="0.5:5")
    scratch.mark("blank", "id:0001", "wants")
    return scratch


def status(graph):
    return dict(graph.status().to_numpy())


def test_status_says_what_was_learned_and_how_it_scored(live):
    assert "blend learned from" in status(live)["items"] and "taste alone" in status(live)["items"]
    assert "live as of" in status(live)["trending"]


@pytest.mark.parametrize(
    "options", [{}, {"obscurity": 0.5, "n": 40}, {"recent": True}, {"method": "trending"}]
)
def test_cypher_equals_the_matrices(live, options):
    assert_same_as_batch(live, ["0000", "0001", "0002", "blank"], **options)


def test_the_server_gives_the_same_reasons_and_so_does_the_drawing(live):
    with Graph(live.home) as served:
        served.prepare_to_serve()
        for asked in ({"user": "0003", "n": 40}, {"user": "0004", "ratings": [("id:0002", 5)]}):
            expected = live.recommend_rows(**asked, reasons=True)
            assert rounded(served.recommend_rows(**asked, reasons=True)) == rounded(expected)
    top = live.recommend("0003")["movieId"][0]
    drawn, paths = (
        live.query("explain", {"userId": "0003", "movieId": top}),
        live.explain("0003", f"id:{top}"),
    )
    assert drawn["share"].tolist() == pytest.approx(paths["share"].tolist()) and len(paths)


def test_a_paths_share_is_what_it_adds_to_the_score(live):
    top = live.recommend("0003").iloc[0]
    path = live.explain("0003", f"id:{top['movieId']}").iloc[0]
    scale = """MATCH (:Movie {movieId: $liked})-[edge:SUGGESTS]->(:Movie {movieId: $top})
        SET edge.weight = edge.weight * $by"""
    ends = {"liked": path["movieId"], "top": top["movieId"]}
    live.session.database.write(scale, **ends, by=2)
    with_the_path_twice = live.recommend("0003")["score"][0]
    live.session.database.write(scale, **ends, by=0.5)
    assert with_the_path_twice - top["score"] == pytest.approx(path["share"], abs=1e-5)


def test_reasons_tell_taste_from_the_trend(live):
    reasons = live.recommend_all(n=20)["because"]
    assert (reasons == "trending").any() and reasons.str.startswith("you liked").any()


def test_someone_with_no_history_gets_what_is_trending(live):
    trending = live.recommend("blank", method="trending")
    assert live.recommend("blank").equals(trending)
    assert [row["movieId"] for row in live.rows("recommend --method trending")] == list(trending["movieId"])
    assert set(NEWEST) <= set(trending["movieId"][trending["because"] == "trending"])
    assert not set(NEWEST) & set(live.recommend("blank", method="popular", n=1)["movieId"])


def test_named_movies_are_answered_by_taste(live):
    listed = live.recommend(like=["id:0010", "id:0020", "id:0030"], n=5)
    assert listed["because"].str.startswith("you liked").all()


def test_a_list_as_of_an_earlier_day_knows_nothing_later(live):
    moment = START - 50 * DAY
    day = f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d}"
    listed = pd.DataFrame(live.rows(f"recommend --user 0000 --as-of {day} -n 500"))
    history = live.history("0000")
    assert not set(NEWEST) & set(listed["movieId"])
    assert not set(history["movieId"][history["timestamp"] < moment]) & set(listed["movieId"])
    assert set(history["movieId"][history["timestamp"] > moment + DAY]) & set(listed["movieId"])
    then = live.recommend("blank", method="trending", as_of=moment)["movieId"]
    assert len(set(then) & set(live.recommend("blank", method="trending")["movieId"])) < 5
    assert "is not a date" in live.command("recommend --user 0000 --as-of soon", fails=True).stderr


def test_a_community_has_its_own_trend(live):
    live.clusters(count=2, name="halves")
    tops = [live.recommend(user, method="trending", within="halves", n=5) for user in ("0000", "0001")]
    assert all(top["because"].str.startswith("liked lately in your community").any() for top in tops)
    assert [(top["movieId"].astype(int) % 2).mean() > 0.5 for top in tops] == [False, True]


def test_a_replay_is_the_default_and_takes_anyones_lists(live, tmp_path):
    table = pd.DataFrame(live.rows("evaluate --show-split --share 0.1"))
    assert table["period"].max() == 10
    table[table["part"] == "test"][["period", "userId", "movieId"]].to_csv(tmp_path / "answers.csv")
    rows = pd.DataFrame(live.rows("evaluate --method popular --share 0.1 --lists", tmp_path / "answers.csv"))
    ndcg = rows[rows["metric"] == "ndcg"].set_index("method")
    assert ndcg["value"]["items"] > ndcg["value"]["popular"] < ndcg["value"]["trending"]
    assert ndcg["difference_low"][str(tmp_path / "answers.csv")] > 0.3


def test_trends_are_renewed_without_the_edges_and_visitors_make_none(live):
    def trending():
        built = pd.DataFrame(live.rows("build trending")).set_index("part")["built"]
        assert built["trending"] and not built["items"]
        return live.recommend("blank", method="trending")["movieId"][0]

    def crowd(name):
        users = [f"{name}{number}" for number in range(60)]
        table = pd.DataFrame({"user": users, "item": "0000", "rating": 5, "timestamp": int(time.time()) - 1})
        live.load_ratings(table, scale="0.5:5", build=False)

    crowd("visitor-")
    assert trending() != "0000"
    crowd("member-")
    assert trending() == "0000"


def test_settings_are_kept_for_later_builds_and_only_a_clear_win_is_stored(live, monkeypatch):
    live.command("build items --set ridge=50")
    live.rate("0005", "id:0007", 5)
    live.build()
    assert "ridge 50" in status(live)["items"]
    assert "no setting" in live.command("build items --set rigde=50", fails=True).stderr.lower()

    live.command("build items --defaults")
    assert "nothing changes" in live.command("tune --trials 1").stderr
    assert "ridge" not in status(live)["items"]
    winner = tuning.Tuning({"edges": 30}, 0.1, 0.2, Estimate(0.1, 0.05, 0.15), 100, 5)
    monkeypatch.setattr(tuning, "tune_items", lambda *_, **__: winner)
    assert live.rows("tune") == [{"setting": "edges", "default": 100, "tuned": 30, "stored": True}]
    assert "edges" in live.session.refresh().parts["items"].parameters["settings"]


def test_trends_follow_the_clock_and_an_archive_has_none(live, monkeypatch):
    with pytest.raises(InputError, match="go with --user"):
        live.recommend(age=30, as_of="2020-01-01")
    monkeypatch.setattr(time, "time", lambda: START + 400 * DAY)
    assert "trending" not in set(live.recommend("blank")["because"])
    assert "not live" in status(live)["trending"]
    assert live.recommend("blank")["movieId"].equals(live.recommend("blank", method="popular")["movieId"])
    live.command(f"build trending --as-of {datetime.fromtimestamp(START, UTC):%Y-%m-%d}")
    assert "trending" in set(live.recommend("blank")["because"])
