"""Loading data sets."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

import pandas as pd

from graphrec.checks import FilePath, Id, checked_user
from graphrec.data.datasets import refuse_adopted, refuse_other_sources, refuse_unmerged
from graphrec.data.importing import loaded
from graphrec.data.refreshing import refresh_after_load
from graphrec.errors import InputError
from graphrec.frames import frame
from graphrec.job import DEFAULT_METHOD_PARTS, Job, start_job
from graphrec.session import Session, empty_graph_error
from graphrec.store.loading.datasets import Counts, read_scale
from graphrec.store.ownership import claim, is_foreign, refuse_foreign

if TYPE_CHECKING:
    from graphrec_loader.catalogue import Catalogue

MOST_MOVIES_FOR_UNASKED_CONTENT = 20_000


def load_movielens(
    session: Session, path: FilePath | None = None, variant: str | None = None, *, build: bool = True
) -> pd.DataFrame:
    """Load MovieLens from a folder or zip, or download a `variant` (by default "100k")."""
    from graphrec_loader.formats.movielens import read_movielens
    from graphrec_loader.formats.movielens_download import fetch_movielens

    dataset = read_movielens(fetch_movielens(variant or "100k") if path is None else path, variant)
    require_own_graph(session)
    # Browser cannot build what it lacks, so its guide's content slides are provided for where that is quick.
    more_parts = ["content"] if len(dataset.movies) <= MOST_MOVIES_FOR_UNASKED_CONTENT else []
    parts = [*DEFAULT_METHOD_PARTS, *more_parts] if build else []
    loading = loaded(session, dataset, refuse_other_sources, parts)
    del dataset
    with loading as (job, counts):
        return finish_loading(job, counts, build, *more_parts)


def load_ratings(
    session: Session,
    ratings: FilePath | pd.DataFrame,
    *,
    movies: FilePath | pd.DataFrame | None = None,
    users: FilePath | pd.DataFrame | None = None,
    scale: tuple[float, float] | str | None = None,
    columns: Mapping[str, str] | None = None,
    merge: bool = False,
    build: bool = True,
) -> pd.DataFrame:
    """Load a table of user, item and, if present, rating and time. A later one adds to the graph."""
    from graphrec_loader.formats.ratings import read_ratings

    require_own_graph(session)
    is_new = session.connection.is_new
    earlier = None if is_new else read_scale(session.database)
    titled = () if is_new or not session.state.sources else session.movies()["title"].dropna().index
    dataset = read_ratings(
        ratings,
        movies=movies,
        users=users,
        scale=scale,
        columns=columns,
        earlier_scale=earlier,
        known_movies=titled,
    )
    loading = loaded(
        session, dataset, None if merge else refuse_unmerged, DEFAULT_METHOD_PARTS if build else ()
    )
    skipped = dataset.skipped
    del dataset
    with loading as (job, counts):
        counts["ratings"].skipped += skipped
        del counts["tags"]
        return finish_loading(job, counts, build, only_ratings=movies is None or not counts["movies"].written)


def load_history(
    session: Session, path: FilePath, user: Id = "me", *, add_movies: bool = True
) -> pd.DataFrame:
    """Make an export from a film site one user's ratings, watched list and watchlist."""
    from graphrec.data.history import match_history, store_history
    from graphrec.data.tmdb import add_missing_films
    from graphrec_loader.formats.history import read_history

    user_id = checked_user(user)
    history = read_history(path, profile=user_id)
    session.refresh().require_complete()
    if session.movies().empty:
        raise empty_graph_error()
    films = match_history(session, history)
    adopted = claim(session.database, adopt=session.adopt).adopted
    if add_movies and not adopted:
        films = add_missing_films(session, history, films)
    return store_history(session, user_id, history, films, adopted=adopted)


def load_imdb(
    session: Session,
    path: FilePath | None = None,
    *,
    min_votes: int = 1000,
    add_movies: bool = True,
    build: bool = True,
) -> pd.DataFrame:
    """Add IMDb's people and public ratings to the graph's movies, from a folder or else by download."""
    from graphrec_loader.formats.imdb import fetch_imdb, read_imdb

    known = _movies_to_enrich(session, add_movies)
    catalogue = read_imdb(
        fetch_imdb() if path is None else path, min_votes=min_votes, wanted=known if len(known) else None
    )
    return _load_catalogue(session, catalogue, add_movies, build)


def load_tmdb(
    session: Session,
    path: FilePath | None = None,
    *,
    api: bool = False,
    add_movies: bool = True,
    build: bool = True,
) -> pd.DataFrame:
    """Add TMDB's people, keywords, plots and companies, and with `add_movies` its other films."""
    from graphrec.data.tmdb import load_from_api
    from graphrec_loader.formats.tmdb import read_tmdb

    if api == (path is not None):
        raise InputError("Give either the path of TMDB's files, or --api.")
    if path is None:
        return load_from_api(session, build=build)
    _movies_to_enrich(session, add_movies)
    return _load_catalogue(session, read_tmdb(path), add_movies, build)


def _movies_to_enrich(session: Session, add_movies: bool) -> pd.DataFrame:
    require_own_graph(session)
    known = session.movies().reset_index(drop=True)
    if known.empty and not add_movies:
        raise InputError("The graph has no movies to enrich. Load ratings first, or leave out --enrich-only.")
    return known


def _load_catalogue(session: Session, catalogue: Catalogue, add_movies: bool, build: bool) -> pd.DataFrame:
    from graphrec.data.catalogue import load_catalogue

    with start_job(session) as job:
        return finish_loading(job, load_catalogue(job, catalogue, add_movies=add_movies), build, "content")


def require_own_graph(session: Session) -> None:
    """Asked first, so that a load with --adopt is refused before it marks the graph as adopted."""
    if session.connection.is_new:
        return
    state, database = session.refresh(), session.database
    refuse_adopted(state.adopted or (session.adopt and is_foreign(database)))
    refuse_foreign(database)


def finish_loading(
    job: Job, counts: dict[str, Counts], build: bool, *more_parts: str, only_ratings: bool = False
) -> pd.DataFrame:
    if build:
        refresh_after_load(job, more_parts, only_ratings=only_ratings)
    rows = [{"table": table} | asdict(count) for table, count in counts.items()]
    return frame(rows, ["table", "added", "changed", "skipped"])
