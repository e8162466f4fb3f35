"""Finding movies by their titles, as people type them."""

import logging

import pandas as pd

from graphrec.api.checks import Id, check_count
from graphrec.api.session import Session
from graphrec.errors import AmbiguousTitleError, NotFoundError
from graphrec.jobs.reader import empty_graph_error

log = logging.getLogger("graphrec")
MOVIE_COLUMNS = ["movieId", "title", "year"]


class Titles(Session):
    def search(self, text: str, n: int = 10) -> pd.DataFrame:
        """The movies that best fit some text, forgiving case, accents, articles and typos."""
        check_count(n)
        return self._movies(self._reader.titles().search(text, n))

    def find_movie(self, title: Id) -> str:
        """The movieId that a title means. A year, or an id in its place, settles an ambiguous one."""
        titles = self._reader.titles()
        match = titles.resolve(str(title))
        if match.movie_id is not None:
            # The film that was meant may be missing, and a namesake found in its place.
            if not str(title).startswith("id:") and str(title) != titles.label(match.movie_id):
                log.info('"%s" is taken as %s.', title, titles.label(match.movie_id))
            return match.movie_id
        if self._reader.movies().empty:
            raise empty_graph_error()
        candidates = "".join(
            f"\n  id:{movie.movieId}  {movie.title}" + ("" if pd.isna(movie.year) else f" ({movie.year})")
            for movie in self._movies(list(match.candidates)).itertuples()
        )
        if match.ambiguous:
            raise AmbiguousTitleError(
                f'"{title}" fits several movies. Add the year, or give the id:{candidates}'
            )
        raise NotFoundError(
            f'No movie is called "{title}".' + (f" The closest are:{candidates}" if candidates else "")
        )

    def _movies(self, movie_ids: list[str]) -> pd.DataFrame:
        return self._reader.movies().loc[movie_ids, MOVIE_COLUMNS].reset_index(drop=True)

    def _with_copies(self, movie_id: str) -> list[str]:
        """Every id under which a film is listed."""
        movies = self._reader.movies()
        return [movie_id, *movies.index[movies["sameAs"] == movie_id]]
