"""What a graph says about itself: its format, its sources, and its derived parts."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from graphrec.errors import RefusedError
from graphrec.store.database import Database

FORMAT_VERSION = 2
RESETTING, RESTORING = "`graphrec db reset`", "`graphrec db restore`"
"""What `State.loading` holds during those commands, in place of a source's name."""
_GROUPING = "grouping "


@dataclass(frozen=True)
class Part:
    """The build of some derived data that is in service.

    `kind` names the job that made it, and `inputs` the stamps (see `State`) that it was made from.
    """

    name: str
    kind: str
    build: int
    parameters: dict[str, Any]
    inputs: dict[str, int]
    summary: dict[str, Any]
    for_queries: dict[str, Any]


@dataclass(frozen=True)
class State:
    """`revisions` counts the changes to "ratings" (and users) and to the "catalogue" of movies.

    `loading` names an unfinished first load, reset or restore, during which the graph gives no lists.
    `adding` names an unfinished later load, which stops nothing.
    `listing_due` is the next time at which a movie becomes or stops being available.
    """

    identity: str | None = None
    format: int = FORMAT_VERSION
    adopted: bool = False
    foreign_properties: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    loading: str | None = None
    adding: str | None = None
    listing_due: int | None = None
    default_grouping: str | None = None
    revisions: dict[str, int] = field(default_factory=dict)
    parts: dict[str, Part] = field(default_factory=dict)

    @property
    def claimed(self) -> bool:
        return self.identity is not None

    @property
    def needs_migration(self) -> bool:
        """What a reset or a restore has begun to replace is not worth migrating."""
        return self.format < FORMAT_VERSION and self.loading not in (RESETTING, RESTORING)

    @property
    def groupings(self) -> list[str]:
        return [name.removeprefix(_GROUPING) for name in self.parts if name.startswith(_GROUPING)]

    @cached_property
    def stamps(self) -> dict[str, int]:
        """A number for each thing that a part can be made from, which changes when that thing does."""
        return self.revisions | {name: part.build for name, part in self.parts.items()}

    def is_stale(self, name: str) -> bool:
        return any(
            self.stamps.get(source) != stamp or (source in self.parts and self.is_stale(source))
            for source, stamp in self.parts[name].inputs.items()
        )

    def changed_ratings(self, part: Part, rating_count: int) -> int:
        """At least how many ratings have changed since a part was built."""
        # A revision counts writes, which also catches corrections. The count catches one large write.
        writes = self.revisions["ratings"] - part.inputs.get("ratings", self.revisions["ratings"])
        return max(writes, abs(rating_count - part.summary.get("ratingCount", 0)))

    def replaces(self, earlier: State) -> bool:
        """Whether something that a reader of the `earlier` state relied on may be gone."""
        return earlier.claimed and (
            (self.identity, self.loading) != (earlier.identity, earlier.loading)
            or not self.stamps.items() >= {name: part.build for name, part in earlier.parts.items()}.items()
        )

    @property
    def restoring(self) -> bool:
        return self.loading == RESTORING

    @property
    def unfinished(self) -> str | None:
        """What is incomplete, and how to finish it."""
        if not (source := self.loading or self.adding):
            return None
        is_load = source not in (RESETTING, RESTORING)
        return (
            f"{'The load of ' * is_load}{source} is incomplete: it is still running, or it was "
            f"interrupted. Running {'the same load' if is_load else 'it'} again finishes it."
        )

    def require_complete(self) -> None:
        if self.loading:
            raise RefusedError(self.unfinished)


def require_known_format(version: int, subject: str) -> None:
    if version > FORMAT_VERSION:
        raise RefusedError(
            f"{subject} has format version {version}, and this graphrec reads up to {FORMAT_VERSION}. "
            "Upgrade graphrec; the graph was not touched."
        )


def grouping_part(grouping: str) -> str:
    return _GROUPING + grouping


def read_state(database: Database) -> State:
    rows = database.read(
        """MATCH (graph:Graphrec)
        RETURN properties(graph) AS graph,
               COLLECT { MATCH (part:GraphrecPart) RETURN properties(part) ORDER BY part.build } AS parts"""
    )
    if not rows:
        return State()
    graph = rows[0]["graph"]
    require_known_format(graph["format"], "This graph")
    return State(
        identity=graph["identity"],
        format=graph["format"],
        adopted=graph["adopted"],
        foreign_properties=tuple(graph.get("foreignProperties", ())),
        sources=tuple(graph["sources"]),
        loading=graph.get("loading"),
        adding=graph.get("adding"),
        listing_due=graph.get("listingDue"),
        default_grouping=graph.get("grouping"),
        revisions={"ratings": graph["ratingsRevision"], "catalogue": graph["catalogueRevision"]},
        parts={part.name: part for part in map(_part, filter(None, rows[0]["parts"]))},
    )


def begin_load(database: Database, source: str) -> None:
    database.write("MATCH (graph:Graphrec) SET graph.loading = $source", source=source)


def begin_adding(database: Database, source: str) -> None:
    database.write("MATCH (graph:Graphrec) SET graph.adding = $source", source=source)


def finish_load(database: Database, source: str, *, ratings_changed: bool, catalogue_changed: bool) -> None:
    database.write(
        """MATCH (graph:Graphrec)
        SET graph.ratingsRevision = graph.ratingsRevision + toInteger($ratings),
            graph.catalogueRevision = graph.catalogueRevision + toInteger($catalogue),
            graph.sources = graph.sources + CASE WHEN $source IN graph.sources THEN [] ELSE [$source] END
        REMOVE graph.loading, graph.adding""",
        source=source,
        ratings=ratings_changed,
        catalogue=catalogue_changed,
    )


def count_contents(database: Database) -> dict[str, int]:
    return database.read(
        """RETURN COUNT { (:User) } AS users, COUNT { (:Movie) } AS movies,
                  COUNT { ()-[:RATED]->() } AS ratings, COUNT { () } AS nodes"""
    )[0]


def count_elements(database: Database) -> tuple[int, int]:
    """How many nodes and how many edges there are."""
    return tuple(database.value("RETURN [COUNT { () }, COUNT { ()-[]->() }]"))


def _part(node: dict[str, Any]) -> Part:
    parameters, inputs, summary = (json.loads(node.pop(key)) for key in ("parameters", "inputs", "summary"))
    return Part(node.pop("name"), node.pop("kind"), node.pop("build"), parameters, inputs, summary, node)
