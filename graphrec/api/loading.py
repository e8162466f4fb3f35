"""Loading data sets."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

import pandas as pd

from graphrec.api.checks import Id, checked_user
from graphrec.api.frames import frame
from graphrec.api.importing import Importing
from graphrec.api.session import FilePath
from graphrec.errors import InputError
from graphrec.jobs.job import DEFAULT_METHOD_PARTS, Job
from graphrec.jobs.load import refuse_adopted, refuse_other_sources, refuse_unmerged
from graphrec.jobs.reader import empty_graph_error
from graphrec.store.datasets import Counts, read_scale
from graphrec.store.ownership import claim, is_foreign, refuse_foreign

if TYPE_CHECKING:
    from graphrec_loader.catalogue import Catalogue


class Loading(Importing):
    def load_movielens(
        self, path: FilePath | None = None, variant: str | None = None, *, build: bool = True
    ) -> pd.DataFrame:
        """Load MovieLens from a folder or zip, or download a `variant` (by default "100k").

        Returns how many rows of each table were added, changed and skipped. Unless `build` is false,
        it ends by building what the default method needs.
        """
        from graphrec_loader.movielens import read_movielens
        from graphrec_loader.movielens_download import fetch_movielens

        dataset = read_movielens(fetch_movielens(variant or "100k") if path is None else path, variant)
        self._require_own_graph()
        with self._loaded(dataset, refuse_other_sources) as (job, counts):
            del dataset
            return finish_loading(job, counts, build)

    def load_ratings(
        self,
        ratings: FilePath | pd.DataFrame,
        *,
        movies: FilePath | pd.DataFrame | None = None,
        users: FilePath | pd.DataFrame | None = None,
        scale: tuple[float, float] | str | None = None,
        columns: Mapping[str, str] | None = None,
        merge: bool = False,
        build: bool = True,
    ) -> pd.DataFrame:
        """Load a table of user, item and, if present, rating and time. A later one adds to the graph.

        `scale` is the lowest and highest rating, where they are not stars; once a file has needed it, every
        later one must give it. `columns` maps "user", "item", "rating" and "timestamp" to unusual headers.
        `merge` says that the ids mean the same as those of another data set in the graph. Returns the same
        summary as `load_movielens`.
        """
        from graphrec_loader.ratings import read_ratings

        self._require_own_graph()
        earlier = read_scale(self._reader.database)
        dataset = read_ratings(
            ratings, movies=movies, users=users, scale=scale, columns=columns, earlier_scale=earlier
        )
        with self._loaded(dataset, None if merge else refuse_unmerged) as (job, counts):
            counts["ratings"].skipped += dataset.skipped
            del dataset, counts["tags"]
            return finish_loading(job, counts, build)

    def load_history(self, path: FilePath, user: Id = "me") -> pd.DataFrame:
        """Make a Letterboxd, IMDb or MovieLens.org export one user's ratings, watched list and watchlist.

        Returns a row for each film: title, year, rating, outcome ("rated", "watched", "wants", "dismissed",
        "unmatched" or "skipped"), and its movieId or the reason that it has none.
        """
        from graphrec.jobs.history import match_history, store_history
        from graphrec_loader.history import read_history

        user_id, history = checked_user(user), read_history(path)
        self._reader.refresh().require_complete()
        if self._reader.movies().empty:
            raise empty_graph_error()
        films = match_history(self._reader, history)
        adopted = claim(self._reader.database, adopt=self._adopt).adopted
        return store_history(self._reader, user_id, history, films, adopted=adopted)

    def load_imdb(
        self,
        path: FilePath | None = None,
        *,
        min_votes: int = 1000,
        add_movies: bool = True,
        build: bool = True,
    ) -> pd.DataFrame:
        """Add IMDb's people and public ratings to the graph's movies, from a folder or else by download.

        With `add_movies`, its other films with `min_votes` or more are added too.
        """
        from graphrec_loader.imdb import fetch_imdb, read_imdb

        known = self._movies_to_enrich(add_movies)
        catalogue = read_imdb(
            fetch_imdb() if path is None else path, min_votes=min_votes, wanted=known if len(known) else None
        )
        return self._load_catalogue(catalogue, add_movies, build)

    def load_tmdb(self, path: FilePath, *, add_movies: bool = True, build: bool = True) -> pd.DataFrame:
        """Add TMDB 5000's people, keywords, plots and companies, and with `add_movies` its other films."""
        from graphrec_loader.tmdb import read_tmdb

        self._movies_to_enrich(add_movies)
        return self._load_catalogue(read_tmdb(path), add_movies, build)

    def _movies_to_enrich(self, add_movies: bool) -> pd.DataFrame:
        self._require_own_graph()
        known = self._reader.movies().reset_index(drop=True)
        if known.empty and not add_movies:
            raise InputError(
                "The graph has no movies to enrich. Load ratings first, or leave out --enrich-only."
            )
        return known

    def _load_catalogue(self, catalogue: "Catalogue", add_movies: bool, build: bool) -> pd.DataFrame:
        from graphrec.jobs.catalogue import load_catalogue

        with self._job() as job:
            return finish_loading(
                job, load_catalogue(job, catalogue, add_movies=add_movies), build, "content"
            )

    def _require_own_graph(self) -> None:
        """Asked first, so that a load with --adopt is refused before it marks the graph as adopted."""
        state, database = self._reader.refresh(), self._reader.database
        refuse_adopted(state.adopted or (self._adopt and is_foreign(database)))
        refuse_foreign(database)


def finish_loading(job: Job, counts: dict[str, Counts], build: bool, *more_parts: str) -> pd.DataFrame:
    if build:
        # The default method falls back on content, so that is kept fresh once it is there.
        parts = {*DEFAULT_METHOD_PARTS, *more_parts, "content"}
        job.refresh([name for name in job.state.parts if name in parts])
        job.ensure(*DEFAULT_METHOD_PARTS, *more_parts)
    rows = [{"table": table} | asdict(count) for table, count in counts.items()]
    return frame(rows, ["table", "added", "changed", "skipped"])
