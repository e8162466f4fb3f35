import numpy as np
import pytest

from graphrec.algorithms.items import trends
from graphrec.algorithms.items.blend import Blend, trend_numbers
from graphrec.algorithms.items.trends import DAY, Likes, is_live, is_trending

NOW = 1_700_000_000
MOVIES = 300


def steady(days_ago=0, users=200):
    """A year in which each user likes 10 of the first 100 movies, the lower numbers most often."""
    rng = np.random.default_rng(0)
    chances = 1 / np.arange(3, 103)
    return [
        (user, movie, days_ago + 365 * rng.random())
        for user in range(users)
        for movie in rng.choice(100, 10, replace=False, p=chances / chances.sum())
    ]


def likes_of(rows, now=NOW):
    users, movies, days_ago = np.array(rows).reshape(-1, 3).T
    times = (NOW - days_ago * DAY).astype(np.int64)
    return Likes.latest(users.astype(int), movies.astype(int), times, np.full(MOVIES, np.nan), now)


def crowd(movie, users, days_ago=1):
    return [(user, movie, days_ago) for user in users]


@pytest.mark.parametrize(
    ("rows", "live"),
    [
        (steady(), True),
        (steady(users=30), True),
        ([], False),
        (steady(days_ago=1000), False),
        (steady(days_ago=1000) + crowd(200, range(12)), False),
        (steady(days_ago=1000) + [(0, movie, movie - 100) for movie in range(100, MOVIES)], False),
        ([(user, movie, NOW / DAY) for user, movie, _ in steady()] + crowd(200, range(12)), False),
    ],
    ids=["live", "small", "empty", "archive", "a few fresh likes", "one busy user", "undated"],
)
def test_only_an_audience_with_a_present_is_live(rows, live):
    assert is_live(likes_of(rows)) == live


def test_an_archive_was_live_in_its_day_and_later_likes_do_not_count():
    then, archive = NOW - 1000 * DAY, steady(days_ago=1000)
    alone, followed = likes_of(archive, then), likes_of(archive + crowd(200, range(99)), then)
    assert is_live(alone)
    assert (trend_numbers(alone, Blend()) == trend_numbers(followed, Blend())).all()


def test_a_surge_is_trending_and_an_old_favourite_is_not():
    likes = likes_of(steady() + crowd(200, range(40)) + crowd(201, range(150), days_ago=300))
    assert likes.lately().argmax() == trend_numbers(likes, Blend()).argmax() == 200
    assert is_trending(likes)[[200, 201, 0]].tolist() == [True, False, False]
    assert not is_trending(likes_of(steady() + crowd(200, range(40)), NOW + 1000 * DAY)).any()


def test_a_preview_long_before_does_not_hide_a_rise():
    likes = likes_of(steady() + crowd(200, [99], days_ago=1000) + crowd(200, range(40)))
    assert likes.arrival[200] < 0.01
    assert likes.rise()[200] > 3 * np.delete(likes.rise(), 200).max()


def test_one_busy_user_lifts_nothing_in_a_live_audience():
    likes = likes_of(steady() + [(0, movie, movie / 100) for movie in range(100, 299)])
    trend = trend_numbers(likes, Blend())
    assert (trend[100:] == trend[299]).all()
    assert not likes.lately()[100:].any()


def test_a_group_has_its_own_trend_and_a_quiet_group_has_none():
    likes = likes_of(steady() + crowd(200, range(15)) + crowd(201, range(100, 160)))
    assert likes.lately().argmax() == 201
    assert likes.among(np.arange(30)).lately().argmax() == 200
    assert not likes.among(np.array([999])).lately().any()


def test_the_latest_likes_in_any_order_give_the_same_trend(monkeypatch):
    monkeypatch.setattr(trends, "WINDOW", 500)
    rows = steady() + crowd(200, range(20)) + crowd(201, range(20))
    latest = sorted(rows, key=lambda row: row[2])[:500][::-1]
    assert trend_numbers(likes_of(latest), Blend()) == pytest.approx(trend_numbers(likes_of(rows), Blend()))
