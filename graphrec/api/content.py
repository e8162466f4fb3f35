"""Movies by what they are about."""

import logging
from typing import Any, Unpack

import pandas as pd

from graphrec.api.checks import Id, check_choice, check_count, check_likeness
from graphrec.api.filters import Filtering, Filters
from graphrec.api.frames import frame
from graphrec.api.recommending import LIST_COLUMNS
from graphrec.errors import InputError
from graphrec.jobs.methods.content import Content as ContentMethod
from graphrec.store.content import evidence_about
from graphrec.store.database import Row

log = logging.getLogger("graphrec")
RATERS_TO_BEAT_GENRES, RATERS_TO_BEAT_PEOPLE = 5, 20
"""With this many ratings, a movie's audience says more than its genres, or than its people and plot."""


class Content(Filtering):
    def similar(
        self,
        title: Id,
        *,
        by: str | None = None,
        n: int = 10,
        facet: str | None = None,
        metric: str | None = None,
        **filters: Unpack[Filters],
    ) -> pd.DataFrame:
        """A movie's nearest others, in `recommend`'s columns.

        `by` is "content" or "audience"; by default, whichever the graph knows more of for this movie.
        Content can be narrowed to a `facet` (story, cast or production), or measured by a `metric` (cosine,
        taxicab, euclidean or sum).
        """
        check_count(n)
        check_likeness(facet, metric)
        if by is not None:
            check_choice("by", by, ("content", "audience"))
        if by == "audience" and (facet or metric):
            raise InputError("--facet and --metric go with --by content, not audience.")
        if filters.get("obscurity"):
            raise InputError("Obscurity goes with `recommend`, not `similar`.")
        if facet or metric:
            by = "content"
        movie_id, rows = self.find_movie(title), list[Row]()
        ways = [by] if by else self._best_ways(movie_id)
        for way in ways:
            self._serve(["popularity", "items"] if way == "audience" else ["content"])
            options = self._options(filters)
            options["except"] += self._with_copies(movie_id)
            if way == "audience":
                rows = self._reader.run("similar_by_audience", movieId=movie_id, n=n, options=options)
            else:
                method = ContentMethod(self._reader, facet, metric)
                rows = method.similar(movie_id, n, options["only"], options["except"])
            if rows:
                break
        else:
            log.info(
                "No movie is like this one by %s. `graphrec load imdb` and `load tmdb` add people and plots.",
                " or by ".join(ways),
            )
        return frame([{"rank": rank} | row for rank, row in enumerate(rows, 1)], LIST_COLUMNS)

    def movie(self, title: Id) -> dict[str, Any]:
        """A movie's details. What is unknown is None, or an empty list.

        movieId, title, year, otherTitles, genres, tags, directors, writers, cast, companies, plot, runtime,
        ratings (how many), meanRating, imdbId, imdbRating, imdbVotes, tmdbId, tmdbRating and tmdbVotes.
        """
        return self._reader.run("movie", movieId=self.find_movie(title))[0]

    def _best_ways(self, movie_id: str) -> list[str]:
        raters, described = evidence_about(self._reader.database, movie_id)
        enough = RATERS_TO_BEAT_PEOPLE if described else RATERS_TO_BEAT_GENRES
        if raters >= enough:
            return ["audience", "content"]
        return ["content", "audience"] if raters else ["content"]
