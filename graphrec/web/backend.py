"""Runs calls on the graph off the event loop, and turns their rows into JSON."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fastapi import Request, Response
from pydantic_core import to_json

from graphrec.api import Graph
from graphrec.errors import ServerError

log = logging.getLogger("graphrec")
THREADS = 16
PATIENCE_SECONDS = 15.0
"""A Neo4j that has stopped without closing its connections counts as down after this long."""

Work = Callable[[Graph], Any]


class Backend:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._threads = ThreadPoolExecutor(THREADS, "graphrec-request")
        self._last_failure: str | None = None

    async def call(self, work: Work, patience: float) -> Any:
        try:
            async with asyncio.timeout(patience):
                result = await asyncio.get_running_loop().run_in_executor(self._threads, self._attempt, work)
        except TimeoutError:
            raise self._noted(ServerError(f"Neo4j has not answered in {patience:g} s.")) from None
        except ServerError as error:
            raise self._noted(error) from None
        self._last_failure = None
        return result

    def _attempt(self, work: Work) -> Any:
        try:
            return work(self._graph)
        except ServerError:
            if not self._graph.follow_server():
                raise
            # Every write sets a value or deletes one, so repeating it is safe.
            return work(self._graph)

    def _noted(self, error: ServerError) -> ServerError:
        if str(error) != self._last_failure:
            self._last_failure = str(error)
            log.info("%s", error)
        return error


async def answer(request: Request, work: Work, patience: float = PATIENCE_SECONDS) -> Response:
    """What `work` returns, as JSON. The tests hold it to the route's model, so that no request has to."""
    read = (lambda graph: graph.consistently(lambda: work(graph))) if request.method == "GET" else work
    result = await request.app.state.backend.call(read, patience)
    return Response(to_json(result, inf_nan_mode="null"), media_type="application/json")


async def carry_out(request: Request, work: Work) -> Response:
    await request.app.state.backend.call(work, PATIENCE_SECONDS)
    return Response(status_code=204)
