"""The default method goes by content for movies that nobody else has rated. This builds those edges."""

import logging
from collections.abc import Callable
from typing import Any

from graphrec.api.session import Session
from graphrec.jobs.methods.base import Person
from graphrec.jobs.methods.items import BY_CONTENT
from graphrec.store.content import unrated_by_others
from graphrec.store.database import Row

log = logging.getLogger("graphrec")


class ContentFallback(Session):
    def _with_fallback(
        self,
        ask: Callable[[dict[str, Any]], list[Row]],
        options: dict[str, Any],
        person: Person,
        watchlist: bool,
    ) -> list[Row]:
        """The list that `ask` gives for these options, once it has the content edges that it needs."""
        if watchlist and (unrated := unrated_by_others(self._reader.database, None, options["only"])):
            self._serve(["content"])
            options = options | {"unrated": unrated}
        rows = ask(options)
        if "content" not in self._reader.state.parts and self._has_lone_rating(person, rows):
            self._serve(["content"])
            rows = ask(options)
        if any(BY_CONTENT in row["because"] for row in rows):
            log.info('Nobody else has rated some of these movies, so their reasons go "by content".')
        return rows

    def _has_lone_rating(self, person: Person, rows: list[Row]) -> bool:
        """Whether the person rated a movie that nobody else has. The usual list costs no query here.

        A data set's rating counts only if the list fell short. A given or entered one always counts.
        """
        if person.is_described:
            return False
        state = self._reader.state
        fell_short = any(row["because"] == "popular" for row in rows[:3])
        given = [id for id in person.ratings if fell_short or not self._reader.movies()["popularity"].get(id)]
        # The first load is one revision, and an adopted graph has had none.
        changed_since_loading = state.revisions.get("ratings", 0) > (0 if state.adopted else 1)
        if not (fell_short or given or (person.user_id is not None and changed_since_loading)):
            return False
        return bool(
            unrated_by_others(self._reader.database, person.user_id, given, entered_only=not fell_short)
        )
