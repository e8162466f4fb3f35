"""The write side of a graph: one job at a time exports, computes and writes back."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphrec.jobs.reader import Reader
from graphrec.store.builds import Build, sweep
from graphrec.store.edges import Nodes
from graphrec.store.lock import job_lock
from graphrec.store.ownership import claim
from graphrec.store.state import State

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings

log = logging.getLogger("graphrec")

KINDS = (
    "popularity",
    "items",
    "audiences",
    "stars",
    "content",
    "profiles",
    "similarity",
    "communities",
    "clusters",
    "sna",
    "community_network",
)
"""Each is a module here with `build(job, **parameters)`. A kind comes after those that it is made from."""

DEFAULT_METHOD_PARTS = ("popularity", "items", "audiences")


class Job:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.database = reader.database
        self._revisions: dict[str, int] = {}

    @property
    def state(self) -> State:
        return self.reader.refresh()

    @cached_property
    def ratings(self) -> "Ratings":
        # Noted first, so that a rating which arrives during the export leaves the build marked stale.
        self._revisions = self.state.revisions
        return self.reader.ratings()

    @property
    def users(self) -> Nodes:
        return Nodes.users(self.ratings.users.index)

    @property
    def movies(self) -> Nodes:
        return Nodes.movies(self.ratings.movies.index)

    @contextmanager
    def build(
        self,
        kind: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        inputs: Sequence[str] = ("ratings",),
    ) -> Iterator[Build]:
        """Write a build of the part `name` (by default, `kind`), and on success put it in service."""
        state = self.state
        stamps = state.stamps | self._revisions
        build = Build(self.database, state.foreign_properties)
        yield build
        build.switch(name or kind, kind, parameters or {}, {source: stamps[source] for source in inputs})
        self.reader.refresh()

    def run(self, kind: str, /, **parameters: Any) -> None:
        # They are stored with the part as JSON, which knows none of numpy's numbers.
        parameters = json.loads(json.dumps(parameters, default=lambda value: value.tolist()))
        # Imported by name, so that a job loads only the libraries that it uses.
        import_module(f"graphrec.jobs.{KINDS[KINDS.index(kind)]}").build(self, **parameters)

    def ensure(self, *kinds: str) -> None:
        """Build, with its defaults, each of these parts that the graph lacks."""
        for kind in kinds:
            if kind not in self.state.parts:
                self.run(kind)

    def refresh(self, names: Sequence[str]) -> list[str]:
        """Rebuild, with the parameters that they had, those of these parts that are stale."""
        parts = sorted((self.state.parts[name] for name in names), key=lambda part: KINDS.index(part.kind))
        rebuilt = []
        for part in parts:
            # Rebuilding a grouping retires the metrics of its communities.
            if part.name in self.state.parts and self.state.is_stale(part.name):
                self.run(part.kind, **part.parameters)
                rebuilt.append(part.name)
        return rebuilt


@contextmanager
def exclusive(reader: Reader, *, adopt: bool) -> Iterator[Job]:
    """Take the graph for writing. Afterwards, the builds that were replaced or abandoned are deleted."""
    claim(reader.database, adopt=adopt)
    with job_lock(reader.database):
        # A reset may have finished while this job waited.
        claim(reader.database, adopt=adopt)
        try:
            yield Job(reader)
            sweep(reader.database)
        finally:
            reader.forget_state()
