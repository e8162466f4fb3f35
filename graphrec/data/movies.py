"""A service's own catalogue: adding and correcting films, and keeping some out of lists."""

import logging
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from graphrec.checks import FilePath, Id, as_texts
from graphrec.data.datasets import check_key_lengths, loading, refuse_other_titles
from graphrec.data.loading import finish_loading, require_own_graph
from graphrec.data.titles import find_movie_to_change, titled, with_copies
from graphrec.job import Job, start_job
from graphrec.session import Session
from graphrec.store.loading.movies import write_films
from graphrec.store.ownership import claim
from graphrec_loader.formats.movies import PEOPLE, Film, read_movies

log = logging.getLogger("graphrec")
FEWEST_TO_COMPARE = 10
"""A few changed titles are corrections. Among this many, a majority of them means another data set."""


def load_movies(
    session: Session,
    movies: FilePath | pd.DataFrame,
    *,
    columns: Mapping[str, str] | None = None,
    merge: bool = False,
    build: bool = True,
) -> pd.DataFrame:
    """Add and correct films. They are listable at once; the build that follows links them to others."""
    require_own_graph(session)
    films = checked_films(movies, columns)
    with start_job(session) as job:
        if not merge:
            refuse_other_films(job, films)
        with loading(job, "movies"):
            counts = write_films(job.database, films)
        return finish_loading(job, {"movies": counts}, build)


def save_movie(session: Session, film: Film, *, must_exist: bool) -> bool:
    """Set the given details of one film. Returns whether it is new."""
    return bool(_save(session, [film], must_exist))


def hide(session: Session, titles: Id | Iterable[Id], *, undo: bool = False) -> pd.DataFrame:
    """Keep movies out of every list, or with `undo` let them back. Their ratings still teach."""
    given = [titles] if isinstance(titles, str | int) else titles
    movie_ids = list(dict.fromkeys(find_movie_to_change(session, title) for title in given))
    copies = [copy for movie_id in movie_ids for copy in with_copies(session, movie_id)]
    _save(session, [{"movieId": copy, "hidden": not undo} for copy in copies], must_exist=True)
    return titled(session, movie_ids).assign(hidden=not undo)


def checked_films(movies: FilePath | pd.DataFrame, columns: Mapping[str, str] | None = None) -> list[Film]:
    films, notes = read_movies(movies, columns=columns)
    keys = {"movie id": ["movieId"], "genre": ["genres"], "name": list(PEOPLE)}
    check_key_lengths(
        "movies",
        {
            kind: pd.Series([text for film in films for name in names for text in as_texts(film.get(name))])
            for kind, names in keys.items()
        },
    )
    for note in notes:
        log.info("%s", note)
    return films


def refuse_other_films(job: Job, films: Sequence[Film]) -> None:
    if job.state.sources:
        refuse_other_titles(job, pd.DataFrame(films, columns=["movieId", "title"]), FEWEST_TO_COMPARE)


def _save(session: Session, films: Sequence[Film], must_exist: bool) -> int:
    require_own_graph(session)
    claim(session.database)
    added = write_films(session.database, films, must_exist=must_exist).added
    session.forget_state()
    return added
