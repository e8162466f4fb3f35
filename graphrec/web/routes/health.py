"""Whether the server can do its work."""

from fastapi import APIRouter, Request, Response

from graphrec.errors import NotReadyError, RefusedError
from graphrec.graph import Graph
from graphrec.recommend.methods.items import Items
from graphrec.web import shapes
from graphrec.web.backend import answer, as_json
from graphrec.web.routing import CheckedRoute

router = APIRouter(tags=["health"], route_class=CheckedRoute)
PATIENCE_SECONDS = 3
_OK = {"status": "ok"}


@router.get("/health", response_model=shapes.Health)
async def health(request: Request) -> Response:
    """200 while Neo4j answers, and 503 while it does not."""
    return await answer(request, _checked, PATIENCE_SECONDS)


@router.get("/health/live", response_model=shapes.Health)
async def live() -> Response:
    """200 for as long as this process answers. Restart it if it does not."""
    return as_json(_OK)


@router.get("/health/ready", response_model=shapes.Health)
async def ready(request: Request) -> Response:
    """200 while lists can be served at full speed, and otherwise 503. Send traffic only while it is 200."""
    if not request.app.state.is_warm:
        raise NotReadyError("The server is still starting.")
    return await answer(request, _able_to_list, PATIENCE_SECONDS)


def _able_to_list(graph: Graph) -> dict[str, str]:
    state = graph.session.refresh()
    try:
        state.require_complete()
    except RefusedError as error:
        raise NotReadyError(str(error)) from None
    if not all(name in state.parts for name in Items().parts(graph.session)):
        raise NotReadyError("The graph is empty, or its first edges are still being built.")
    return _OK


def _checked(graph: Graph) -> dict[str, str]:
    graph.session.refresh()
    return _OK
