"""Matches the films of a personal export to the graph's movies, and stores them as one user's."""

import logging

import pandas as pd

from graphrec.session import Session
from graphrec.store.people.entries import Entry, Kind
from graphrec.store.people.imports import import_history
from graphrec_loader.assemble import count
from graphrec_loader.films import values
from graphrec_loader.formats.history import History
from graphrec_loader.titles.matching import TitleIndex

log = logging.getLogger("graphrec")
COLUMNS = ["title", "year", "rating", "outcome", "movieId", "reason"]


def match_history(session: Session, history: History) -> pd.DataFrame:
    """The history's films, each with its `movieId` or the `reason` that it has none."""
    index, films = session.titles(), history.films
    columns = (values(films, name) for name in ("title", "year", "imdbId", "tmdbId", "otherTitles"))
    matches = [index.match(*film, other_titles=others) for *film, others in zip(*columns, strict=True)]
    films = films.assign(
        movieId=pd.array([match.movie_id for match in matches], "str"),
        reason=pd.array([index.why_not(match) for match in matches], "str"),
    )
    return _without_rivals(films, session.movies(), index)


def store_history(
    session: Session, user_id: str, history: History, films: pd.DataFrame, *, adopted: bool
) -> pd.DataFrame:
    """Write the matched `films`, say how it went, and return a row for each row of the export."""
    matched, rated = films["movieId"].notna(), films["rating"].notna()
    chosen: dict[Kind, pd.Series] = {
        "RATED": rated,
        "WATCHED": films["watched"] & ~rated,
        "WANTS": films["wanted"],
        "DISMISSED": films["dismissed"],
    }
    entries = {kind: _entries(films[matched & rows], kind == "RATED") for kind, rows in chosen.items()}
    written = import_history(session.database, user_id, entries, adopted=adopted)
    session.user_changed(user_id)
    log.info(
        f"Matched {matched.sum():,} of {count(len(films), 'film')} from {history.source} "
        f"({matched.sum() / max(len(films), 1):.0%}): {len(entries['RATED']):,} rated, "
        f"{len(entries['WATCHED']):,} watched without a rating, {len(entries['WANTS']):,} on the watchlist. "
        f'New or changed for user "{user_id}": {len(written):,}.'
    )
    latest = session.titles().latest_year
    if latest and (newer := int((films["year"][~matched] > latest).sum())):
        log.info(
            f"The catalogue ends in {latest}, so it is older than {count(newer, 'film')} of yours. "
            "`graphrec load imdb` adds newer ones; then load this history again."
        )
    outcome = pd.Series("unmatched", films.index)
    for kind, rows in reversed(chosen.items()):
        outcome[matched & rows] = kind.lower()
    report = [films.assign(outcome=outcome), history.skipped.assign(outcome="skipped")]
    return pd.concat(report, ignore_index=True)[COLUMNS]


def _entries(films: pd.DataFrame, with_stars: bool) -> list[Entry]:
    columns = (values(films, name) for name in ("movieId", "timestamp", "rating"))
    return [
        Entry(movie, time, stars if with_stars else None) for movie, time, stars in zip(*columns, strict=True)
    ]


def _without_rivals(films: pd.DataFrame, movies: pd.DataFrame, index: TitleIndex) -> pd.DataFrame:
    """Where several films fit one movie, it is the only one with its very year, or else none."""
    ids = films["movieId"]
    exact = (films["year"] == ids.map(movies["year"]).astype("Int64")).fillna(False).astype(bool)
    lost = ids.notna() & ids.duplicated(keep=False) & ~(exact & (exact.groupby(ids).transform("sum") == 1))
    films.loc[lost, "reason"] = [
        f"another film in the export also fits {index.label(id)}" for id in ids[lost]
    ]
    return films.assign(movieId=ids.mask(lost))
