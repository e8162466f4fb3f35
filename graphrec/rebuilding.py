"""Builds what a served graph lacks, and rebuilds what has fallen behind.

A server decides here what is due, and runs `python -m graphrec.rebuilding` to do it. In a process of its
own, a build neither holds up requests nor leaves its memory in the server.
"""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from graphrec.connection import Connection
from graphrec.errors import GraphrecError, ServerError
from graphrec.job import DEFAULT_METHOD_PARTS, Job, start_job
from graphrec.recommend.trends import trends_are_old
from graphrec.session import Session
from graphrec.store.probe import is_job_lock_free
from graphrec.store.reading.groupings import network_part
from graphrec.store.state import Part, State, count_contents, grouping_part

log = logging.getLogger("graphrec")
CHECK_SECONDS = 1.0
STOPPING_SECONDS = 10
SHORTEST_REST_SECONDS = 30.0
LONGEST_STALE_SECONDS = 24 * 3600
RETRY_SECONDS = 600
"""How long a part that could not be built is left alone, unless the data changes much."""

_SERVED_PARTS = (
    *DEFAULT_METHOD_PARTS,
    "stars",
    "content",
    "similarity",
    "communities",
    "sna",
    "community_network",
)


@dataclass(frozen=True)
class Schedule:
    """Parts that are rebuilt together, once a `share` of the ratings has changed.

    They then rest for `rest` times as long as they took, so that a large graph is not always rebuilding.
    """

    names: tuple[str, ...]
    share: float
    rest: float

    def due(self, state: State, rating_count: int, now: float) -> list[Part]:
        parts = [state.parts[name] for name in self.names if name in state.parts]
        # Trends fade with time alone.
        faded = ["trending"] if trends_are_old(state) else []
        stale = [part for part in parts if state.is_stale(part.name) or part.name in faded]
        rest = self.rest * sum(part.summary.get("buildSeconds", 0) for part in parts)

        def is_due(part: Part) -> bool:
            age, built_from = now - part.summary.get("builtAt", 0), part.summary.get("ratingCount", 0)
            changes = {name: count - part.inputs.get(name, count) for name, count in state.revisions.items()}
            # A revision counts writes, which also catches corrections. The count catches one large write.
            changed_ratings = max(changes["ratings"], abs(rating_count - built_from))
            return age >= max(rest, SHORTEST_REST_SECONDS) and (
                changed_ratings > self.share * built_from
                or changes["catalogue"] > 0
                or age >= LONGEST_STALE_SECONDS
            )

        return stale if any(map(is_due, stale)) else []


def schedules(state: State) -> list[Schedule]:
    """Of the groupings, only the one that is served is kept fresh."""
    grouping = state.default_grouping or ""
    audience = ("similarity", "profiles", grouping_part(grouping), "sna", network_part(grouping))
    return [
        Schedule(("trending",), share=0, rest=10),
        Schedule(("popularity", "items", "audiences", "stars", "content"), share=0.02, rest=5),
        Schedule(audience, share=0.1, rest=20),
    ]


def missing_parts(state: State) -> dict[str, dict[str, Any]]:
    """The kinds that a server needs and the graph lacks, each with its parameters. Lists come first."""
    grouping = state.default_grouping
    missing: dict[str, dict[str, Any]] = {kind: {} for kind in _SERVED_PARTS if kind not in state.parts}
    if grouping is not None:
        missing.pop("communities", None)
    if grouping is None or network_part(grouping) in state.parts:
        missing.pop("community_network", None)
    else:
        missing["community_network"] = {"grouping": grouping}
    return missing


def bring_up_to_date(job: Job, due: Mapping[str, int], left_alone: Collection[str] = ()) -> dict[str, str]:
    """Rebuild the `due` builds, and build what is missing. Returns why any kind could not be built.

    A build that another server has replaced since it was found due is skipped.
    """
    failures: dict[str, str] = {}
    tried = set(left_alone)

    def attempt(kind: str, parameters: Mapping[str, Any]) -> None:
        try:
            job.run(kind, **parameters)
        except ServerError:
            raise
        except GraphrecError as error:
            tried.add(kind)
            failures[kind] = f'The part "{kind}" could not be built. {error}'
            log.info("%s", failures[kind])

    for name, build in due.items():
        if (part := job.state.parts.get(name)) and part.build == build:
            attempt(part.kind, part.parameters)
    while step := next((step for step in missing_parts(job.state).items() if step[0] not in tried), None):
        tried.add(step[0])
        attempt(*step)
    return failures


class Rebuilder:
    """Watches a graph from a thread. Unless it `refreshes`, it builds only what is missing."""

    def __init__(self, session: Session, *, refreshes: bool) -> None:
        self._session, self._refreshes = session, refreshes
        self._stopped = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._process: subprocess.Popen | None = None
        self._failures: dict[str, tuple[Hashable, float, str]] = {}

    def start(self) -> None:
        self._watcher.start()

    def stop(self) -> None:
        """A build that is cut short leaves the earlier one in service."""
        self._stopped.set()
        if process := self._process:
            process.kill()
        wait_for(self._watcher)

    def note(self, failures: Mapping[str, str]) -> None:
        version, now = _version(self._session.refresh()), time.monotonic()
        self._failures = self._failures | {kind: (version, now, why) for kind, why in failures.items()}

    def failures(self, state: State) -> dict[str, str]:
        """Why each kind that is not worth another try yet could not be built."""
        return {
            kind: why
            for kind, (version, at, why) in self._failures.items()
            if version == _version(state) and time.monotonic() < at + RETRY_SECONDS
        }

    def _watch(self) -> None:
        pause = CHECK_SECONDS
        while not self._stopped.wait(pause):
            with outliving_errors():
                has_crashed = not self._session.persistently(self._build_what_is_due)
                pause = min(4 * pause, RETRY_SECONDS) if has_crashed else CHECK_SECONDS

    def _build_what_is_due(self) -> bool:
        """False if the building process died, as it does when memory runs out."""
        state = self._session.state
        if not state.claimed or state.loading:
            return True
        counts, failed = count_contents(self._session.database), self.failures(state)
        # Requests fail for want of a missing part, so it goes before any that is only stale.
        missing = missing_parts(state).keys() - failed.keys()
        due = {
            part.name: part.build
            for schedule in (schedules(state) if self._refreshes and not missing else ())
            for part in schedule.due(state, counts["ratings"], time.time())
            if part.kind not in failed
        }
        if not (counts["movies"] and (due or missing)) or not is_job_lock_free(self._session.database):
            return True
        order = {"graph": arguments_for(self._session.connection), "due": due, "left_alone": list(failed)}
        answer = self._in_another_process(order)
        if answer:
            self.note(json.loads(answer))
        elif not self._stopped.is_set():
            log.info("A build was cut short. The earlier one stays in service, and it will be tried again.")
        return bool(answer)

    def _in_another_process(self, order: dict[str, Any]) -> str:
        # The order may hold a password, which other users could read in a command line.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as self._process:
            assert self._process.stdin and self._process.stdout
            if self._stopped.is_set():
                return ""
            print(json.dumps(order), file=self._process.stdin, flush=True)
            return self._process.stdout.readline()


@contextmanager
def outliving_errors() -> Iterator[None]:
    """For one round of a server's background work. Requests report what is wrong with Neo4j."""
    try:
        yield
    except GraphrecError:
        pass
    except Exception as error:
        # A graph that is being deleted can fail a read in any way.
        log.info("A check in the background failed with %s, and will be made again.", type(error).__name__)


def wait_for(thread: threading.Thread) -> None:
    """Not for ever, so that a server can stop even while Neo4j is silent."""
    if thread.is_alive():
        thread.join(STOPPING_SECONDS)


def arguments_for(connection: Connection) -> dict[str, Any]:
    """With these, another process's `Connection` or `Graph` reaches the same graph."""
    if remote := connection.remote:
        return {name: getattr(remote, name) for name in ("uri", "username", "password", "database")}
    return {"home": str(connection.home.path)}


def _version(state: State) -> Hashable:
    """Changes when the data has changed enough for a failed build to be worth another try."""
    return state.identity, state.sources, state.stamps.get("popularity"), state.default_grouping


def _end_with_the_server() -> None:
    """The server holds this process's input open, so that ends even if the server is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _main() -> None:
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    order = json.loads(sys.stdin.readline() or sys.exit())
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    session = Session(Connection(**order["graph"]))
    session.connection.may_start_server = False
    try:
        with start_job(session) as job:
            job.state.require_complete()
            failures = bring_up_to_date(job, order["due"], order["left_alone"])
    except GraphrecError as error:
        sys.exit(str(error))
    print(json.dumps(failures), flush=True)


if __name__ == "__main__":
    _main()
