"""Prometheus metrics. No label holds anything that a caller wrote, and so none holds a user's id."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphrec.errors import GraphrecError
from graphrec.store.state import State
from graphrec.web.backend import backend_of

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""With this variable set, the client library counts in files there, so that any worker can report for all."""
UNCOUNTED_CLIENT = ("warm-up", 0)
PATIENCE_SECONDS = 3

_OWN = CollectorRegistry()
REQUESTS = Counter("graphrec_requests", "Requests answered.", ["endpoint", "status"], registry=_OWN)
SECONDS = Histogram(
    "graphrec_request_seconds",
    "Time to answer a request.",
    ["endpoint"],
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 15),
    registry=_OWN,
)
EVENTS = Counter("graphrec_events", "Viewing events posted.", ["outcome"], registry=_OWN)
LISTS = Counter("graphrec_lists", "Lists and home pages served.", ["kind"], registry=_OWN)
_PERSONAL, _FALLBACK = LISTS.labels("personal"), LISTS.labels("fallback")

router = APIRouter()


def count_list(request: Request, *, is_fallback: bool) -> None:
    if request.scope.get("client") != UNCOUNTED_CLIENT:
        (_FALLBACK if is_fallback else _PERSONAL).inc()


class Measured:
    """Counts and times every request, by the name of the endpoint that took it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope.get("client") == UNCOUNTED_CLIENT:
            await self._app(scope, receive, send)
            return
        began, status = time.perf_counter(), 500

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting_status)
        finally:
            requests, seconds = _series(getattr(scope.get("endpoint"), "__name__", "other"), status)
            requests.inc()
            seconds.observe(time.perf_counter() - began)


@cache
def _series(endpoint: str, status: int) -> tuple[Counter, Histogram]:
    """Looking labels up takes longer than counting."""
    return REQUESTS.labels(endpoint, status), SECONDS.labels(endpoint)


@dataclass(frozen=True, eq=False)
class _Builds:
    """What the graph says about its parts, which is the same for every server. None if Neo4j is down."""

    state: State | None

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield GaugeMetricFamily("graphrec_neo4j_up", "Whether Neo4j answers.", self.state is not None)
        age, seconds, stale = (
            GaugeMetricFamily(f"graphrec_build_{name}", meaning, labels=["part"])
            for name, meaning in {
                "age_seconds": "Time since the build in service was finished.",
                "duration_seconds": "How long the build in service took.",
                "stale": "Whether its inputs have changed since.",
            }.items()
        )
        state = self.state or State()
        for name, part in state.parts.items():
            stale.add_metric([name], state.is_stale(name))
            if "builtAt" in part.summary:
                age.add_metric([name], time.time() - part.summary["builtAt"])
                seconds.add_metric([name], part.summary["buildSeconds"])
        yield from (age, seconds, stale)


@router.get("/metrics", include_in_schema=False)
async def metrics(request: Request) -> Response:
    state = None
    with suppress(GraphrecError):
        state = await backend_of(request).read(lambda graph: graph.session.refresh(), PATIENCE_SECONDS)
    registry = CollectorRegistry()
    registry.register(MultiProcessCollector(None) if SHARED_FOLDER in os.environ else _OWN)
    registry.register(_Builds(state))
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
