"""The catalogue as plain rows, for servers: building a frame would take longer than the answer."""

from collections.abc import Iterable, Mapping
from typing import Any

from graphrec.api.checks import check_count
from graphrec.api.frames import rows_of
from graphrec.api.groupings import Groupings
from graphrec.jobs.reader import empty_graph_error
from graphrec.store.database import Row
from graphrec.store.export import export_movies
from graphrec.store.state import count_contents

MOST_STARTERS, _WELL_KNOWN = 100, 400


class Browsing(Groupings):
    def catalogue(self) -> dict[str, Any]:
        """The counts of users, movies and ratings, the genres, and the firstYear and lastYear."""
        self._reader.state.require_complete()
        movies = self._by_id().values()
        if not movies:
            raise empty_graph_error()
        years = [movie["year"] for movie in movies if movie["year"] is not None]
        counts = count_contents(self._reader.database)
        return {name: counts[name] for name in ("users", "movies", "ratings")} | {
            "genres": sorted({genre for movie in movies for genre in movie["genres"]}),
            "firstYear": min(years, default=None),
            "lastYear": max(years, default=None),
        }

    def starters(self, n: int = 24) -> list[Row]:
        """Up to 100 well-known movies of many genres and decades, for a newcomer to choose from."""
        check_count(n)
        self._serve(["popularity"])
        chosen = self._reader.keep("starters", self._reader.catalogue_version, self._varied)
        return self.with_genres({"movieId": movie_id} for movie_id in chosen[:n])

    def search_rows(self, text: str, n: int = 10) -> list[Row]:
        """What `search` finds, with genres."""
        check_count(n)
        return self.with_genres({"movieId": movie_id} for movie_id in self._reader.titles().search(text, n))

    def community_rows(self, n: int = 100) -> list[Row]:
        """The default grouping's `n` largest communities, without their members."""
        check_count(n)
        self._grouping_part(None)
        return self._reader.run("communities", options={})[:n]

    def with_genres(self, rows: Iterable[Mapping[str, Any]]) -> list[Row]:
        """Rows that have a movieId, each with its movie's title, year and genres."""
        movies = self._by_id()
        return [{**movies.get(row["movieId"], {"genres": ()}), **row} for row in rows]

    def _by_id(self) -> dict[str, Row]:
        def read() -> dict[str, Row]:
            table = export_movies(self._reader.database)[["movieId", "title", "year", "genres"]]
            return {row["movieId"]: row | {"genres": tuple(row["genres"])} for row in rows_of(table)}

        return self._reader.keep("genres by movie", self._reader.state.stamps.get("catalogue"), read)

    def _varied(self) -> list[str]:
        from graphrec.algorithms.variety import varied

        fame = self._reader.movies()["popularity"].dropna().sort_index().nlargest(_WELL_KNOWN)
        # Of the films of a series, only the best known is offered.
        by_series: dict[str, Row] = {}
        for movie in self.with_genres({"movieId": movie_id} for movie_id in fame.index):
            by_series.setdefault((movie["title"] or movie["movieId"]).split(":")[0], movie)
        movies = list(by_series.values())
        fame = fame[[movie["movieId"] for movie in movies]]
        genres, decades = [m["genres"] for m in movies], [(m["year"] or 0) // 10 for m in movies]
        return fame.index[varied(fame.tolist(), genres, decades, MOST_STARTERS)].tolist()
