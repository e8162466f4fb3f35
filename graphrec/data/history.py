"""Matches the films of a personal export to the graph's movies, and stores them as one user's."""

import logging
import shlex
from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd

from graphrec.data.titles import titled
from graphrec.frames import rows_of
from graphrec.session import Session
from graphrec.store.people.entries import Entry, Kind
from graphrec.store.people.imports import import_history
from graphrec_loader.dataset import STARS_OF_THUMBS
from graphrec_loader.films import values
from graphrec_loader.formats.history import History
from graphrec_loader.titles.matching import MOST_CANDIDATES, Match, TitleIndex
from graphrec_loader.wording import count

log = logging.getLogger("graphrec")
COLUMNS = ["title", "year", "rating", "outcome", "movieId", "reason"]
DETAILS = ["takenAs", "candidates", "kind", "timestamp", "changed"]


def match_history(session: Session, history: History) -> pd.DataFrame:
    """The history's films, each with its `movieId`, or the `reason` that it has none and its `candidates`.

    `takenAs` names the movie where the match is only near, and `probable` is a likely candidate's id.
    """
    index, films = session.titles(), history.films
    names = ("matchBy", "skip", "title", "year", "imdbId", "tmdbId", "otherTitles")
    matches = [_match(index, *film) for film in zip(*(values(films, name) for name in names), strict=True)]
    matches = _without_rivals(matches, values(films, "title"))
    return films.assign(
        movieId=pd.array([match.movie_id for match in matches], "str"),
        reason=pd.array([index.why_not(match) for match in matches], "str"),
        takenAs=pd.array(
            [index.label(x.movie_id) if x.movie_id and x.near else None for x in matches], "str"
        ),
        candidates=[list(match.candidates[:MOST_CANDIDATES]) for match in matches],
        probable=pd.array([match.candidates[0] if match.probable else None for match in matches], "str"),
    )


def _match(
    index: TitleIndex,
    match_by: str,
    skip: str,
    title: str | None,
    year: int | None,
    imdb_id: str | None,
    tmdb_id: str | None,
    other_titles: list[str],
) -> Match:
    name = title if match_by == "title" else None
    match = index.match(name, year, imdb_id, tmdb_id, other_titles=other_titles) if match_by else Match()
    return Match(reason=skip) if skip and not match.movie_id else match


def _without_rivals(matches: list[Match], titles: list[str | None]) -> list[Match]:
    """Where several films fit one movie, it is the one that fits exactly, unless that has a namesake.

    Two exact fits under different titles are one film, which the export has under both of its names.
    """
    claims = Counter(match.movie_id for match in matches)
    pairs = list(zip(matches, titles, strict=True))
    exact = Counter((match.movie_id, title) for match, title in pairs if not match.near)
    return [
        Match(None, (x.movie_id,), "another film in the export also fits", probable=True)
        if x.movie_id and claims[x.movie_id] > 1 and (x.near or exact[x.movie_id, title] > 1)
        else x
        for x, title in pairs
    ]


def store_history(
    session: Session, user_id: str, history: History, films: pd.DataFrame, *, adopted: bool
) -> pd.DataFrame:
    """Write the matched `films`, say how it went, and return a row for each film of the export."""
    matched, rated = films["movieId"].notna(), films["rating"].notna()
    # What was probably seen is kept out of lists, but its stars wait until the person says which film it is.
    unsure = films["probable"].notna() & films["watched"] & ~films["probable"].isin(films["movieId"])
    stored = films.assign(movieId=films["movieId"].fillna(films["probable"][unsure]))
    chosen: dict[Kind, pd.Series] = {
        "RATED": matched & rated,
        "WATCHED": (matched & films["watched"] & ~rated) | unsure,
        "WANTS": matched & films["wanted"],
        "DISMISSED": matched & films["dismissed"],
    }
    entries = {kind: _entries(stored[rows], kind == "RATED") for kind, rows in chosen.items()}
    with session.changing([user_id]):
        written = import_history(session.database, user_id, entries, adopted=adopted)
    skipped, kinds = ~matched & (films["skip"] != ""), _kinds(films)
    candidates = {
        row["movieId"]: row for row in rows_of(titled(session, [*set(chain(*films["candidates"]))]))
    }
    report = films.assign(
        outcome=kinds.where(matched, "unmatched").mask(unsure, "unsure").mask(skipped, "skipped"),
        reason=films["reason"].mask(unsure, films["reason"] + "; the first is marked as watched"),
        candidates=[[candidates[movie_id] for movie_id in ids] for ids in films["candidates"]],
        kind=kinds.mask(skipped),
        changed=stored["movieId"].isin({movie_id for _, movie_id in written}),
    )[COLUMNS + DETAILS]
    for note in history.notes:
        log.info("%s", note)
    _say_near_matches(report, user_id)
    log.info(
        f"Matched {matched.sum():,} of {count((~skipped).sum(), 'film')} from {history.source} "
        f"({matched.sum() / max((~skipped).sum(), 1):.0%}): {_tally(report)}. "
        f'New or changed for user "{user_id}": {len(written):,}.'
    )
    latest = session.titles().latest_year
    if latest and (newer := int((films["year"][~matched & ~skipped] > latest).sum())):
        log.info(
            f"The catalogue ends in {latest}, so it is older than {count(newer, 'film')} of yours. "
            "Set GRAPHREC_TMDB_TOKEN, or run `graphrec load imdb`, and then load this history again."
        )
    return report


def _kinds(films: pd.DataFrame) -> pd.Series:
    """What the export says of each film."""
    kinds = {
        "liked": films["implicit"] & (films["rating"] == STARS_OF_THUMBS["like"]),
        "disliked": films["implicit"],
        "rated": films["rating"].notna(),
        "watched": films["watched"],
        "wants": films["wanted"],
    }
    return pd.Series(np.select(list(kinds.values()), list(kinds), "dismissed"), films.index, "str")


def _entries(films: pd.DataFrame, with_stars: bool) -> list[Entry]:
    films = films.drop_duplicates("movieId")
    rows = zip(*(values(films, name) for name in ("movieId", "timestamp", "rating", "implicit")), strict=True)
    return [
        Entry(movie, time, stars, implicit or None) if with_stars else Entry(movie, time)
        for movie, time, stars, implicit in rows
    ]


def _tally(report: pd.DataFrame) -> str:
    counts = Counter(report["outcome"])
    thumbs = "".join(f"{counts[kind]:,} {kind}, " for kind in ("liked", "disliked") if counts[kind])
    return (
        f"{counts['rated']:,} rated, {thumbs}{counts['watched']:,} watched without a rating, "
        f"{counts['wants']:,} on the watchlist"
    )


def _say_near_matches(report: pd.DataFrame, user_id: str) -> None:
    lines = [
        f"\n  {row['title']} ({row['year'] or 'no year'}) is taken as {row['takenAs']}, id:{row['movieId']}"
        for row in rows_of(report.dropna(subset="takenAs")[["title", "year", "takenAs", "movieId"]])
    ]
    if lines:
        undo = f"`graphrec rate --user {shlex.quote(user_id)} id:ID --remove`"
        log.info("These matches rest on a near title or year:%s", "".join(lines))
        log.info("To undo one, run %s. For a mark, add --watched or --want.", undo)
