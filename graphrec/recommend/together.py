"""One list for several people, made from each one's own scores.

    score = the geometric mean, over the people, of (their score / their best score + 0.2)

A product ranks a film that suits everyone fairly well above one that delights one person alone.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, geometric_mean

from graphrec.data.browsing import with_genres
from graphrec.errors import InputError, LimitError
from graphrec.recommend.filters import Limits, listed_ids
from graphrec.recommend.people import Person, history_of
from graphrec.recommend.stars import expected_stars
from graphrec.session import Session
from graphrec.store.database import Row

MOST_PEOPLE = 10
GOODWILL = 0.2
"""Added to each person's share, so that a film about which nothing is known for one of them can still win."""
CANDIDATES = (100, 400, 1600, 6400)
"""How many of each person's best films are scored for everyone: more, if too few of those are agreed on."""
POOR_STARS = 3.0
DISLIKED_STARS, LIKED_STARS, RATINGS_TO_DISLIKE_A_GENRE = 2.0, 4.0, 3


@dataclass(frozen=True)
class Partner:
    """A stored user who watches too. With an `alias`, a list shows neither their id nor their films."""

    user_id: str
    alias: str | None = None


def group_of(person: Person, partners: Sequence[Partner]) -> list[Person]:
    """Everyone who watches. Ratings that were given for this one list count for each of them."""
    user_ids = [person.user_id, *(partner.user_id for partner in partners)]
    if person.user_id is None:
        raise InputError("A list together is for stored users, so the first needs an id too.")
    if len(set(user_ids)) < len(user_ids):
        raise InputError("A list together is for different users, and one was given twice.")
    if len(user_ids) > MOST_PEOPLE:
        raise LimitError(f"A list together is for {MOST_PEOPLE} people at most, not {len(user_ids)}.")
    return [replace(person, user_id=user_id) for user_id in user_ids]


def joint_rows(
    session: Session,
    own_rows: Callable[[Person, int, Limits], list[Row]],
    person: Person,
    partners: Sequence[Partner],
    n: int,
    limits: Limits,
) -> list[Row]:
    """The best `n` films that none has seen and none would hate. `own_rows` gives one person's list."""
    group = group_of(person, partners)
    histories = [history_of(session, member) for member in group]
    seen = [movie_id for history in histories for movie_id in (*history.rated, *history.marked)]
    limits = replace(limits, without={*limits.without, *listed_ids(session, seen).values()})

    def others_rows(member: Person, ids: frozenset[str], top: list[Row]) -> list[Row]:
        """One person's rows for the candidates that only the others brought."""
        rest = ids.difference(row["movieId"] for row in top)
        return own_rows(member, len(rest), replace(limits, only=rest, without=())) if rest else []

    for depth in sorted({max(count, 2 * n) for count in CANDIDATES}):
        tops = [own_rows(member, depth, limits) for member in group]
        ids = frozenset(row["movieId"] for top in tops for row in top)
        if not ids:
            return []
        lists = [top + others_rows(member, ids, top) for member, top in zip(group, tops, strict=True)]
        opinions = [_opinions(session, member, rows) for member, rows in zip(group, lists, strict=True)]
        agreed = ids.intersection(*opinions)
        if len(agreed) >= n or all(len(top) < depth for top in tops):
            break
    scores = {id: round(geometric_mean(own[id]["share"] + GOODWILL for own in opinions), 6) for id in agreed}
    best = sorted(agreed, key=lambda id: (-scores[id], id))[:n]
    return [_joint_row([own[id] for own in opinions], partners, scores[id]) for id in best]


def _opinions(session: Session, person: Person, rows: list[Row]) -> dict[str, Row]:
    """Their rows by movie, less what they would hate. Each gains `stars`, and its `share` of their best."""
    rated = history_of(session, person).stars_by_movie(only_given=True)
    # Someone who gives everything two stars does not hate everything.
    too_few_stars = min(POOR_STARS, fmean(rated.values() or [0]))
    disliked = _disliked_genres(session, rated)
    expected = expected_stars(session, person, [row["movieId"] for row in rows])
    best = max((row["score"] for row in rows), default=0) or 1
    return {
        row["movieId"]: row | {"share": row["score"] / best, "stars": stars}
        for row, movie, stars in zip(rows, with_genres(session, rows), expected, strict=True)
        if row["score"] >= 0
        and (stars is None or stars >= too_few_stars)
        and disliked.isdisjoint(movie["genres"])
    }


def _disliked_genres(session: Session, rated: dict[str, float]) -> set[str]:
    """Those that someone has tried several times, rated low, and never liked."""
    by_genre = defaultdict(list)
    for movie in with_genres(session, ({"movieId": movie_id} for movie_id in rated)):
        for genre in movie["genres"]:
            by_genre[genre].append(rated[movie["movieId"]])
    return {
        genre
        for genre, stars in by_genre.items()
        if len(stars) >= RATINGS_TO_DISLIKE_A_GENRE
        and fmean(stars) <= DISLIKED_STARS
        and max(stars) < LIKED_STARS
    }


def _joint_row(rows: list[Row], partners: Sequence[Partner], score: float) -> Row:
    people = [{key: row[key] for key in ("userId", "because", "stars", "reason")} for row in rows]
    for place, partner in enumerate(partners, 1):
        if partner.alias:
            people[place] = {
                "userId": partner.alias,
                "because": "suits their taste",
                "stars": None,
                "reason": {"kind": "private", "paths": []},
            }
    return {key: rows[0][key] for key in ("movieId", "title", "year")} | {
        "score": score,
        "because": "; ".join(f"{own['userId']}: {own['because']}" for own in people),
        "reason": {"kind": "together", "paths": [], "people": people},
    }
