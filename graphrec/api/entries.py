"""Rating, marking and forgetting. Each changes the next list at once."""

import time
from collections.abc import Iterable

import pandas as pd

from graphrec.api.checks import Id, as_texts, check_choice, checked_stars, checked_user
from graphrec.api.frames import frame
from graphrec.api.session import from_one_build
from graphrec.api.titles import Titles
from graphrec.errors import NotFoundError
from graphrec.jobs.stars import predict_stars
from graphrec.store.database import Row
from graphrec.store.entries import Entry, Kind, put_entries, remove_entries
from graphrec.store.erasure import erase_user
from graphrec.store.ownership import claim

MARKS: dict[str, Kind] = {"watched": "WATCHED", "wants": "WANTS", "dismissed": "DISMISSED"}


class Entries(Titles):
    def rate(self, user: Id, title: Id, stars: float) -> pd.DataFrame:
        """Store a rating, creating the user if need be. Returns the movie that the title meant.

        Here, and in `unrate`, `mark` and `unmark`, a movie's id is written "id:50", or given as an int.
        """
        return self._put(user, title, "RATED", checked_stars(stars)).assign(rating=float(stars))

    def unrate(self, user: Id, title: Id) -> pd.DataFrame:
        """Delete a rating. Loading its data set again does not bring it back."""
        return self._remove(user, title, "RATED")

    def mark(self, user: Id, title: Id, kind: str) -> pd.DataFrame:
        """Mark a movie as "watched" or "dismissed", which keeps it out of lists, or as "wants"."""
        check_choice("kind", kind, MARKS)
        return self._put(user, title, MARKS[kind], None)

    def unmark(self, user: Id, title: Id, kind: str) -> pd.DataFrame:
        check_choice("kind", kind, MARKS)
        return self._remove(user, title, MARKS[kind])

    def history(self, user: Id) -> pd.DataFrame:
        """What a user rated, watched, wants and dismissed, newest first."""
        return frame(self.history_rows(user), ["movieId", "title", "year", "kind", "rating", "timestamp"])

    def history_rows(self, user: Id) -> list[Row]:
        """The rows of `history`."""
        user_id = checked_user(user)
        rows = self._reader.run("history", userId=user_id)
        if not rows:
            self._reader.require_user(user_id)
        return rows

    def delete_user(self, user: Id) -> None:
        """Delete a user with their ratings, lists and tags. Only newer events bring the id back."""
        user_id = checked_user(user)
        self._reader.require_user(user_id)
        erase_user(self._reader.database, user_id, adopted=self._is_adopted())
        self._reader.forget_state()

    @from_one_build
    def predict(self, user: Id, titles: Id | Iterable[Id]) -> pd.DataFrame:
        """The stars that a user is expected to give to each movie."""
        user_id, movie_ids = checked_user(user), self._find_movies(as_texts(titles))
        history = self._reader.history(user_id)
        self._serve(["stars"])
        return self._about(user_id, movie_ids).assign(stars=predict_stars(self._reader, history, movie_ids))

    def _put(self, user: Id, title: Id, kind: Kind, stars: float | None) -> pd.DataFrame:
        user_id, movie_id = checked_user(user), self._find_movie_to_change(title)
        database, adopted = self._reader.database, self._is_adopted()
        put_entries(database, user_id, kind, [Entry(movie_id, int(time.time()), stars)], adopted=adopted)
        if copies := self._with_copies(movie_id)[1:]:
            remove_entries(database, user_id, kind, copies, adopted=adopted)
        self._reader.forget_state()
        return self._about(user_id, [movie_id])

    def _remove(self, user: Id, title: Id, kind: Kind) -> pd.DataFrame:
        user_id, movie_id = checked_user(user), self._find_movie_to_change(title)
        self._reader.require_user(user_id)
        copies = self._with_copies(movie_id)
        if not remove_entries(self._reader.database, user_id, kind, copies, adopted=self._is_adopted()):
            raise NotFoundError(f'User "{user_id}" has no "{kind.lower()}" entry for "{title}".')
        self._reader.forget_state()
        return self._about(user_id, [movie_id])

    def _about(self, user_id: str, movie_ids: list[str]) -> pd.DataFrame:
        movies = self._movies(movie_ids)
        movies.insert(0, "userId", user_id)
        return movies

    def _is_adopted(self) -> bool:
        # A read fails at once if Neo4j is down, where the write that follows would retry for seconds.
        state = self._reader.refresh()
        return (state if state.claimed else claim(self._reader.database, adopt=self._adopt)).adopted
