"""Narrowing a list. Every method, and the batch scorer, receives the result as `only` and `except`."""

import logging
from collections.abc import Iterable
from typing import Any, TypedDict

from graphrec.api.checks import Id, as_texts
from graphrec.api.session import FilePath
from graphrec.api.titles import Titles
from graphrec.errors import InputError, NotFoundError
from graphrec.store.lookups import genre_names, tag_exists
from graphrec_loader.titles import plain_words

log = logging.getLogger("graphrec")


class Filters(TypedDict, total=False):
    """A movie must have any of `genres`, none of `without_genres`, and any of `tags`.

    `only` and `exclude` hold titles or ids. `obscurity` runs from -1 (popular) to 1 (obscure).
    """

    genres: str | Iterable[str] | None
    without_genres: str | Iterable[str] | None
    tags: str | Iterable[str] | None
    from_year: int | None
    to_year: int | None
    only: Id | Iterable[Id] | None
    exclude: Id | Iterable[Id] | None
    obscurity: float


class Filtering(Titles):
    def _options(self, filters: Filters, wanted_by: str | None = None) -> dict[str, Any]:
        if unknown := filters.keys() - Filters.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        obscurity = filters.get("obscurity", 0.0)
        if not -1 <= obscurity <= 1:
            raise InputError(f"Obscurity runs from -1 (popular) to 1 (obscure), not {obscurity}.")
        only = self._matching(filters, wanted_by)
        if (allowed := filters.get("only")) is not None:
            listed = self._listed_ids(allowed)
            only = listed if only is None else sorted(set(only).intersection(listed))
        return {
            "only": only,
            "except": self._listed_ids(filters.get("exclude")),
            "obscurity": float(obscurity),
        }

    def _listed_ids(self, movies: Id | Iterable[Id] | None) -> list[str]:
        """In a list of movies, an id is an id even if some film has that number for its title."""
        texts = as_texts(movies)
        if not texts:
            return []
        copies = self._reader.keep("copies", self._reader.catalogue_version, self._copies)
        return [copies.get(text) or self.find_movie(text) for text in texts]

    def _copies(self) -> dict[str, str]:
        movies = self._reader.movies()
        return movies["sameAs"].fillna(movies["movieId"]).to_dict()

    def _matching(self, filters: Filters, wanted_by: str | None) -> list[str] | None:
        first, last = filters.get("from_year"), filters.get("to_year")
        if first is not None and last is not None and first > last:
            raise InputError(f"The years {first} to {last} are the wrong way round.")
        conditions = {
            "genres": self._genres(filters.get("genres")),
            "withoutGenres": self._genres(filters.get("without_genres")),
            "tags": self._tags(filters.get("tags")),
            "fromYear": first,
            "toYear": last,
            "wantedBy": wanted_by,
        }
        if all(condition is None for condition in conditions.values()):
            return None
        movie_ids = self._reader.run("filter_movies", filters=conditions)[0]["movieIds"]
        if not movie_ids and (first, last) != (None, None):
            years = self._reader.movies()["year"].dropna()
            known = f"are from {years.min()} to {years.max()}" if len(years) else "have no years"
            log.info("No movie passes the filters. This graph's movies %s.", known)
        return movie_ids

    def _genres(self, names: str | Iterable[str] | None) -> list[str] | None:
        """The graph's own names for these genres. One text may hold several, with commas."""
        texts = as_texts(names)
        if not texts:
            return None
        known = genre_names(self._reader.database)
        found = []
        for text in texts:
            for name in [text] if _spelt_like(text, known) else text.split(","):
                if not (genres := _spelt_like(name, known)):
                    raise NotFoundError(
                        f'There is no genre "{name.strip()}". This graph has: {", ".join(known) or "none"}.'
                    )
                found += genres
        return found

    def _tags(self, names: str | Iterable[str] | None) -> list[str] | None:
        texts = as_texts(names)
        for text in texts:
            if not tag_exists(self._reader.database, text):
                raise NotFoundError(f'No movie in this graph has the tag "{text}".')
        return texts or None


def _spelt_like(text: str, names: list[str]) -> list[str]:
    """The names that differ from a text only in case or else in punctuation, as "Sci-Fi" from "scifi"."""

    def letters(name: str) -> str:
        return plain_words(name).replace(" ", "")

    same = [name for name in names if name.lower() == text.lower()]
    return same or [name for name in names if letters(name) == letters(text)]


def read_movie_list(path: FilePath) -> list[str]:
    """An allow or deny list: a file of movie ids."""
    from graphrec_loader.edges import read_ids

    return read_ids(path)
