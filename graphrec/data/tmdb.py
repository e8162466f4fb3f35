"""Fills in the graph's movies from TMDB's API, and adds the films of a history that the graph lacks."""

import logging
from contextlib import closing
from dataclasses import replace

import pandas as pd

from graphrec.data.catalogue import load_catalogue
from graphrec.data.history import match_history
from graphrec.data.loading import finish_loading, require_own_graph
from graphrec.errors import DownloadError, InputError
from graphrec.job import exclusive, start_job
from graphrec.session import Session, empty_graph_error
from graphrec_loader.films import Film, films_of
from graphrec_loader.formats.history import History
from graphrec_loader.tmdb_api import HOW_TO_GET_A_TOKEN, tmdb_token
from graphrec_loader.tmdb_api.answers import Details
from graphrec_loader.tmdb_api.client import Client
from graphrec_loader.tmdb_api.kept import KeptAnswers
from graphrec_loader.tmdb_api.lookup import look_up
from graphrec_loader.tmdb_api.tables import catalogue_of
from graphrec_loader.wording import count

log = logging.getLogger("graphrec")


def load_from_api(session: Session, *, build: bool = True) -> pd.DataFrame:
    """Every answer is in before the first write, so no other job waits for TMDB."""
    if not (token := tmdb_token()):
        raise InputError(f"TMDB's API needs a token. {HOW_TO_GET_A_TOKEN}")
    require_own_graph(session)
    if session.movies().empty:
        raise empty_graph_error()
    # A title alone is too little: ML-100K's placeholder "unknown" is also the title of a film.
    films = [film for film in films_of(session.movies()) if film.year or film.imdb_id or film.tmdb_id]
    with closing(KeptAnswers()) as kept, Client(token, kept) as client:
        try:
            catalogue = catalogue_of(look_up(client, films, near=True))
        except DownloadError as error:
            raise DownloadError(
                f"{error} Nothing was loaded. Run this again, and it goes on where it stopped."
            ) from None
    with start_job(session) as job:
        return finish_loading(job, load_catalogue(job, catalogue, add_movies=False), build, "content")


def add_missing_films(session: Session, history: History, films: pd.DataFrame) -> pd.DataFrame:
    """With a token, add those `films` that TMDB has and the graph lacks. Returns them all, matched anew.

    The answers are not kept on disk, where what someone has seen would outlast their erasure.
    """
    if not tmdb_token() or not (unsettled := _unsettled(session, films)):
        return films
    found: dict[int, Details] = {}
    try:
        with Client(tmdb_token()) as client:
            for row, details in look_up(client, unsettled):
                found[int(row)] = details
    except (DownloadError, InputError) as error:
        log.warning("%s Load this history again to look up the rest of its films.", error)
    if not found:
        return films
    catalogue = catalogue_of({f"tmdb{details.id}": details for details in found.values()}.items())
    # A server may not call `start_job`, and leaves the building to its own process for that.
    with session.connection.turn(), exclusive(session) as job:
        counts = load_catalogue(job, catalogue, add_movies=True, report=False)
        if added := counts["movies"].added:
            log.info("Added %s from TMDB.", count(added, "film"))
            finish_loading(job, counts, not session.service, "content")
    ids = pd.DataFrame(
        [(str(details.id), details.imdb_id or None) for details in found.values()],
        list(found),
        ["tmdbId", "imdbId"],
        "str",
    )
    identified = history.films.assign(**{name: ids[name].combine_first(history.films[name]) for name in ids})
    return match_history(session, replace(history, films=identified))


def _unsettled(session: Session, films: pd.DataFrame) -> list[Film]:
    """The films to ask TMDB about, each under the number of its row.

    A near or probable match stands if its movie has no outside id. Nothing would show that TMDB's film is
    that movie, so it would be added a second time.
    """
    linked = session.movies().dropna(subset=["imdbId", "tmdbId"], how="all").index
    guess = films["movieId"].fillna(films["probable"])
    is_sure = films["movieId"].notna() & films["takenAs"].isna()
    is_film = (films["skip"] == "") & (films["matchBy"] == "title")
    asked = films[is_film & ~is_sure & (guess.isna() | guess.isin(linked))]
    return films_of(asked.assign(movieId=asked.index))
