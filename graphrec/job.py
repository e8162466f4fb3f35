"""The write side of a graph: one job at a time exports, computes and writes back."""

import json
import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from graphrec.errors import LimitError
from graphrec.session import Session, empty_graph_error
from graphrec.sharing import split_ratings
from graphrec.store.builds import Build, Draft, sweep
from graphrec.store.edges import Nodes
from graphrec.store.listing import settle_if_due
from graphrec.store.loading.written import Written
from graphrec.store.lock import job_lock
from graphrec.store.ownership import claim, is_foreign
from graphrec.store.state import State, count_contents

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import AnyRatings, Ratings

log = logging.getLogger("graphrec")

BUILDERS = {
    "popularity": "graphrec.recommend.methods.popular",
    "items": "graphrec.recommend.methods.items",
    "audiences": "graphrec.recommend.newcomers",
    "stars": "graphrec.recommend.stars",
    "content": "graphrec.recommend.methods.content",
    "about": "graphrec.recommend.about.building",
    "profiles": "graphrec.audience.builds.profiles",
    "similarity": "graphrec.audience.builds.similarity",
    "communities": "graphrec.audience.builds.communities",
    "clusters": "graphrec.audience.builds.clusters",
    "sna": "graphrec.audience.builds.sna",
    "community_network": "graphrec.audience.builds.community_network",
}
"""For each kind of part, the module with its `build(job, **parameters)`. A kind follows those that it is
made from. Any other kind is built last, by the recommendation method of that name."""

DEFAULT_METHOD_PARTS = ("popularity", "items", "trending", "audiences")
REBUILD_SHARE = 0.02
"""The share of the ratings that must change before learning the edges between films again is worth it."""


def builder(kind: str) -> ModuleType:
    # Imported by name, so that a job loads only the libraries that it uses.
    return import_module(BUILDERS.get(kind, f"graphrec.recommend.methods.{kind}"))


class Job:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.database = session.database
        self.written = Written()
        self._revisions: dict[str, int] = {}
        self._drafts: dict[str, Draft] = {}
        self._began = time.time()

    def begin_with(self, ratings: Ratings, revisions: dict[str, int], drafts: dict[str, Draft]) -> None:
        """Take the ratings as they were at these revisions, and the parts that were drafted from them."""
        self.ratings, self._revisions, self._drafts = ratings, revisions, drafts

    @property
    def state(self) -> State:
        return self.session.refresh()

    @property
    def revisions(self) -> dict[str, int]:
        """Those of the ratings that the job has read, or else the present ones."""
        return self._revisions or self.state.revisions

    @cached_property
    def ratings(self) -> Ratings:
        self.note_revisions()
        return self.session.ratings()

    def note_revisions(self) -> None:
        """Call this before reading what a build is made from, so that a change meanwhile leaves it stale."""
        self._revisions = self._revisions or self.state.revisions

    @property
    def users(self) -> Nodes:
        return Nodes.users(self.ratings.users.index)

    @property
    def movies(self) -> Nodes:
        return Nodes.movies(self.ratings.movies.index)

    @cached_property
    def shares(self) -> AnyRatings:
        """`ratings`, for a build that can leave them on a Dask cluster's workers."""
        self.note_revisions()
        return self.ratings if "ratings" in vars(self) else split_ratings(self.session) or self.ratings

    @contextmanager
    def build(
        self,
        kind: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        inputs: Sequence[str] = ("ratings",),
        number: int | None = None,
    ) -> Iterator[Build]:
        """Write a build of the part `name` (by default, `kind`), and on success put it in service."""
        state = self.state
        stamps = state.stamps | self._revisions
        build = Build(self.database, state.foreign_properties, number)
        yield build
        began, self._began = self._began, time.time()
        # A server decides from these when the part is due again.
        build.summary |= {
            "builtAt": self._began,
            "buildSeconds": self._began - began,
            "ratingCount": count_contents(self.database)["ratings"],
        }
        build.switch(name or kind, kind, parameters or {}, {source: stamps[source] for source in inputs})
        self.session.refresh()

    def store(self, kind: str, draft: Draft) -> None:
        """Write a draft's edges, unless the importer has, and put them in service."""
        self._began -= draft.seconds
        with self.build(kind, draft.parameters, inputs=draft.inputs, number=draft.imported_as) as new:
            if not draft.imported_as:
                movies = Nodes.movies(draft.movie_ids)
                new.edges(draft.kind, movies, movies, draft.edges, draft.value, **draft.more)
            new.summary |= {"edges": draft.edges.nnz} | draft.summary
            new.for_queries |= draft.for_queries

    def run(self, kind: str, /, **parameters: Any) -> None:
        # The parameters are stored with the part as JSON, so numpy's numbers become Python's.
        parameters = json.loads(json.dumps(parameters, default=lambda value: value.tolist()))
        builder(kind).build(self, **parameters)

    def ensure(self, *kinds: str) -> None:
        """Build, with its defaults, each of these parts that the graph lacks. A draft is used as it is."""
        for kind in kinds:
            if kind in self._drafts:
                self.store(kind, self._drafts.pop(kind))
            elif kind not in self.state.parts:
                self.run(kind)

    def refresh(self, names: Sequence[str]) -> list[str]:
        """Rebuild, with the parameters that they had, those of these parts that are stale."""
        order = {kind: place for place, kind in enumerate(BUILDERS)}
        parts = sorted(
            map(self.state.parts.__getitem__, names), key=lambda part: order.get(part.kind, len(order))
        )
        rebuilt = []
        for part in parts:
            # A part may be gone by now: rebuilding a grouping removes the metrics of its old communities.
            if part.name in self.state.parts and self.state.is_stale(part.name):
                self.run(part.kind, **part.parameters)
                rebuilt.append(part.name)
        return rebuilt


@contextmanager
def start_job(session: Session) -> Iterator[Job]:
    """Take the graph for writing. Afterwards, the builds that were replaced or abandoned are deleted."""
    if session.service:
        session.service.build_later()
    with session.connection.turn():
        session.refresh()
        with exclusive(session) as job:
            yield job


@contextmanager
def exclusive(session: Session) -> Iterator[Job]:
    """`start_job`, for a caller who is inside `Connection.turn` already."""
    claim(session.database, adopt=session.adopt)
    with job_lock(session.database):
        # A reset may have finished while this job waited.
        claim(session.database, adopt=session.adopt)
        try:
            yield Job(session)
            sweep(session.database)
        except LimitError:
            # A half-written build would keep a database that has a size limit full.
            sweep(session.database)
            raise
        finally:
            session.forget_state()


def job_on_data(session: Session) -> AbstractContextManager[Job]:
    """A job that makes no sense on an empty database, and so must not claim one."""
    if not session.refresh().claimed and not is_foreign(session.database):
        raise empty_graph_error()
    return start_job(session)


def require_parts(session: Session, parts: Sequence[str]) -> None:
    """Build those of these parts that are missing, and say once if one is stale."""
    if not session.service and settle_if_due(session.database, session.state):
        session.refresh()
    state = session.state
    state.require_complete()
    if missing := [name for name in parts if name not in state.parts]:
        with job_on_data(session) as job:
            job.ensure(*missing)
        return
    if any(state.parts[name].build not in session.reported_stale and state.is_stale(name) for name in parts):
        # One command may ask for several sets of parts, so the first notice names every stale one.
        stale = [name for name in state.parts if state.is_stale(name)]
        session.reported_stale.update(state.parts[name].build for name in stale)
        log.info(
            "Built before the latest changes: %s. `graphrec build` brings them up to date.", ", ".join(stale)
        )
