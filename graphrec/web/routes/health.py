"""Whether the server can do its work."""

from fastapi import APIRouter, Request, Response

from graphrec.graph import Graph
from graphrec.web import shapes
from graphrec.web.backend import answer
from graphrec.web.routing import CheckedRoute

router = APIRouter(tags=["health"], route_class=CheckedRoute)
PATIENCE_SECONDS = 3


@router.get("/health", response_model=shapes.Health)
async def health(request: Request) -> Response:
    """200 while Neo4j answers, and 503 while it does not."""
    return await answer(request, _checked, PATIENCE_SECONDS)


def _checked(graph: Graph) -> dict[str, str]:
    graph.session.refresh()
    return {"status": "ok"}
