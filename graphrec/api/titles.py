"""Finding movies by their titles, as people type them."""

import logging
from collections.abc import Iterable

import pandas as pd

from graphrec.api.checks import Id, check_count
from graphrec.api.session import Session
from graphrec.errors import AmbiguousTitleError, NotFoundError
from graphrec.jobs.reader import empty_graph_error

log = logging.getLogger("graphrec")
MOVIE_COLUMNS = ["movieId", "title", "year"]
MOST_BAD_TITLES = 10


class Titles(Session):
    def search(self, text: str, n: int = 10) -> pd.DataFrame:
        """The movies that best fit some text, forgiving case, accents, articles and typos."""
        check_count(n)
        return self._movies(self._reader.titles().search(text, n))

    def find_movie(self, title: Id) -> str:
        """The movieId that a title means. A year, or an id in its place, settles an ambiguous one."""
        text = str(title)
        movie_id = self._resolve(text)
        self._say_which(text, movie_id)
        return movie_id

    def _find_movies(self, titles: Iterable[Id]) -> list[str]:
        """`find_movie` for each, with one error for all the titles that fail."""
        found, errors = [], []
        for title in titles:
            try:
                found.append(self.find_movie(title))
            except (AmbiguousTitleError, NotFoundError) as error:
                errors.append(error)
                if len(errors) == MOST_BAD_TITLES:
                    break
        if errors:
            raise type(errors[0])("\n".join(map(str, errors)))
        return found

    def _find_movie_to_change(self, title: Id) -> str:
        """Like `find_movie`, but a film that the graph lacks is mistaken for neither an id nor a typo."""
        text = title if isinstance(title, str) else f"id:{title}"
        movie_id = self._resolve(text, strict=True)
        self._say_which(text, movie_id)
        return movie_id

    def _resolve(self, text: str, *, strict: bool = False) -> str:
        titles = self._reader.titles()
        match = titles.resolve(text, strict=strict)
        if match.movie_id is not None:
            return match.movie_id
        if self._reader.movies().empty:
            raise empty_graph_error()
        candidates = self._listing(match.candidates)
        if match.ambiguous:
            raise AmbiguousTitleError(
                f'"{text}" fits several movies. Add the year, or give the id:{candidates}'
            )
        message, word = f'No movie is called "{text}".', text.strip()
        if word in self._reader.movies().index:
            message += f" If you mean the movie with that id, {titles.label(word)}, write id:{word}."
        raise NotFoundError(message + (f" The closest are:{candidates}" if candidates else ""))

    def _say_which(self, text: str, movie_id: str) -> None:
        """The film that was meant may be missing, or be a remake with other alternative titles."""
        label = self._reader.titles().label(movie_id)
        if text.startswith("id:") or text == label:
            return
        movies = self._reader.movies()
        title, year = movies["title"][movie_id], movies["year"][movie_id]
        is_settled = text == movie_id or str(year) in text
        namesakes = [] if is_settled else movies.index[(movies["title"] == title) & movies["sameAs"].isna()]
        others = self._listing(other for other in namesakes if other != movie_id)
        log.info('"%s" is taken as %s.%s', text, label, others and f" Others with that title:{others}")

    def _listing(self, movie_ids: Iterable[str]) -> str:
        return "".join(
            f"\n  id:{movie_id}  {self._reader.titles().label(movie_id)}" for movie_id in movie_ids
        )

    def _movies(self, movie_ids: list[str]) -> pd.DataFrame:
        return self._reader.movies().loc[movie_ids, MOVIE_COLUMNS].reset_index(drop=True)

    def _with_copies(self, movie_id: str) -> list[str]:
        """Every id under which a film is listed."""
        movies = self._reader.movies()
        return [movie_id, *movies.index[movies["sameAs"] == movie_id]]
