"""Finding movies by their titles, as people type them."""

import logging
from collections.abc import Iterable

import pandas as pd

from graphrec.checks import Id, check_count
from graphrec.errors import AmbiguousTitleError, NotFoundError
from graphrec.session import Session, empty_graph_error

log = logging.getLogger("graphrec")
MOVIE_COLUMNS = ["movieId", "title", "year"]
MOST_BAD_TITLES = 10


def search(session: Session, text: str, n: int = 10) -> pd.DataFrame:
    """The movies that best fit some text, forgiving case, accents, articles and typos."""
    check_count(n)
    return titled(session, session.titles().search(text, n))


def find_movie(session: Session, title: Id) -> str:
    """The movieId that a title means. A year, or an id in its place, settles an ambiguous one."""
    text = str(title)
    movie_id = _resolve(session, text)
    _say_which(session, text, movie_id)
    return movie_id


def find_movies(session: Session, titles: Iterable[Id]) -> list[str]:
    """`find_movie` for each, with one error for all the titles that fail."""
    found, errors = [], []
    for title in titles:
        try:
            found.append(find_movie(session, title))
        except (AmbiguousTitleError, NotFoundError) as error:
            errors.append(error)
            if len(errors) == MOST_BAD_TITLES:
                break
    if errors:
        raise type(errors[0])("\n".join(map(str, errors)))
    return found


def find_movie_to_change(session: Session, title: Id) -> str:
    """Like `find_movie`, but a film that the graph lacks is mistaken for neither an id nor a typo."""
    text = title if isinstance(title, str) else f"id:{title}"
    movie_id = _resolve(session, text, strict=True)
    _say_which(session, text, movie_id)
    return movie_id


def _resolve(session: Session, text: str, *, strict: bool = False) -> str:
    titles = session.titles()
    match = titles.resolve(text, strict=strict)
    if match.movie_id is not None:
        return match.movie_id
    if session.movies().empty:
        raise empty_graph_error()
    candidates = _listing(session, match.candidates)
    if match.ambiguous:
        raise AmbiguousTitleError(f'"{text}" fits several movies. Add the year, or give the id:{candidates}')
    message, word = f'No movie is called "{text}".', text.strip()
    if word in session.movies().index:
        message += f" If you mean the movie with that id, {titles.label(word)}, write id:{word}."
    raise NotFoundError(message + (f" The closest are:{candidates}" if candidates else ""))


def _say_which(session: Session, text: str, movie_id: str) -> None:
    """The film that was meant may be missing, or be a remake with other alternative titles."""
    label = session.titles().label(movie_id)
    if text.startswith("id:") or text == label:
        return
    movies = session.movies()
    title, year = movies["title"][movie_id], movies["year"][movie_id]
    is_settled = text == movie_id or str(year) in text
    namesakes = [] if is_settled else movies.index[(movies["title"] == title) & movies["sameAs"].isna()]
    others = _listing(session, (other for other in namesakes if other != movie_id))
    log.info('"%s" is taken as %s.%s', text, label, others and f" Others with that title:{others}")


def _listing(session: Session, movie_ids: Iterable[str]) -> str:
    return "".join(f"\n  id:{movie_id}  {session.titles().label(movie_id)}" for movie_id in movie_ids)


def titled(session: Session, movie_ids: list[str]) -> pd.DataFrame:
    return session.movies().loc[movie_ids, MOVIE_COLUMNS].reset_index(drop=True)


def with_copies(session: Session, movie_id: str) -> list[str]:
    """Every id under which a film is listed."""
    movies = session.movies()
    return [movie_id, *movies.index[movies["sameAs"] == movie_id]]
