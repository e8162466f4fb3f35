"""Finds films at TMDB, by their ids or else by title and year."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
from tqdm import tqdm

from graphrec_loader.films import Film, bare_number
from graphrec_loader.titles.matching import CLEAR_LEAD, TitleIndex
from graphrec_loader.tmdb_api.answers import Details, Summary
from graphrec_loader.tmdb_api.client import BadAnswerError, Client
from graphrec_loader.wording import count

log = logging.getLogger("graphrec")
THREADS = 8
MOST_FAILURES_IN_A_ROW = 8


def look_up(client: Client, films: Sequence[Film], *, near: bool = False) -> Iterator[tuple[str, Details]]:
    """The id of each film that TMDB has, with its details. One that TMDB fails on does not stop the others.

    With `near`, a longer, shorter or respelt title from the same year counts too.
    """
    client.images_address()
    pool, failed, in_a_row = ThreadPoolExecutor(THREADS), 0, 0
    try:
        asked = deque((film, pool.submit(_details_of, client, film, near)) for film in films)
        # Answers are let go one by one, because those of a large catalogue would fill the memory.
        for _ in tqdm(films, "TMDB", unit="film", disable=None):
            film, answer = asked.popleft()
            try:
                details, in_a_row = answer.result(), 0
            except BadAnswerError:
                details, failed, in_a_row = None, failed + 1, in_a_row + 1
                if in_a_row >= MOST_FAILURES_IN_A_ROW:
                    raise
            if details:
                yield film.movie_id, details
    finally:
        pool.shutdown(cancel_futures=True)
    if failed:
        log.warning("TMDB failed on %s. The same load asks for those again.", count(failed, "film"))


def _details_of(client: Client, film: Film, near: bool) -> Details | None:
    return _by_id(client, film) or _by_title(client, film, near)


def _by_id(client: Client, film: Film) -> Details | None:
    """Some of MovieLens's TMDB ids are out of date, and some are those of a series, so IMDb's comes first."""
    details = client.details(film.tmdb_id) if film.tmdb_id else None
    if film.imdb_id is None or (details and bare_number(details.imdb_id) == film.imdb_id):
        return details
    if found := client.find(film.imdb_id):
        return client.details(found[0].id)
    return details if details and _choose(film, [details], near=True) else None


def _by_title(client: Client, film: Film, near: bool) -> Details | None:
    """TMDB's search by year misses a film that it dates a year later, so the last search names none."""
    if not film.title or film.imdb_id:
        return None
    searches = [*((title, film.year) for title in (film.title, *film.other_titles)), (film.title, None)]
    for title, year in dict.fromkeys(searches):
        if chosen := _choose(film, list(client.search(title, year)), near):
            return client.details(chosen)
    return None


def _choose(film: Film, results: Sequence[Summary], near: bool) -> str | None:
    """Of namesakes from one year, one is taken only if it has ten times the votes of the next."""
    rows = {str(x.id): (str(x.id), x.title, x.year, x.other_titles, x.vote_count or 0) for x in results}
    table = pd.DataFrame(rows.values(), columns=["movieId", "title", "year", "otherTitles", "popularity"])
    index = TitleIndex(table)
    match = index.match_exactly(film.title, film.year, other_titles=film.other_titles)
    if match.movie_id or not film.year:
        return match.movie_id
    if not match.ambiguous:
        return index.match(film.title, film.year).movie_id if near else None
    first, second = (rows[candidate][-1] for candidate in match.candidates[:2])
    return match.candidates[0] if first >= CLEAR_LEAD * max(second, 1) else None
