"""Recommendations."""

from typing import Any

from fastapi import APIRouter, Request, Response

from graphrec.graph import Graph
from graphrec.web import shapes
from graphrec.web.backend import answer, as_json, backend_of
from graphrec.web.parameters import (
    MOVIE,
    USER,
    MovieId,
    Paths,
    PostedList,
    UserId,
    UserList,
    by_id,
)
from graphrec.web.routing import QUERY, CheckedRoute

router = APIRouter(tags=["recommendations"], route_class=CheckedRoute)


@router.get(f"{USER}/recommendations", response_model=list[shapes.Recommendation])
async def recommend_for_user(request: Request, user: UserId, query: UserList = QUERY) -> Response:
    """The best movies that a stored user has not seen, each with its reason."""
    return as_json(await backend_of(request).read_from_memory(lambda graph: _rows(graph, user, query)))


@router.post("/recommendations", response_model=list[shapes.Recommendation])
async def recommend_for_history(request: Request, choices: PostedList) -> Response:
    """The best movies for a posted history, or for a newcomer."""
    return await answer(request, lambda graph: _rows(graph, None, choices))


@router.get(f"{USER}/movies/{MOVIE}", response_model=shapes.Explanation)
async def explain(request: Request, user: UserId, movie: MovieId, query: Paths = QUERY) -> Response:
    """A user's predicted stars for a movie, and the strongest paths that lead to it."""
    return await answer(request, lambda graph: graph.outlook(user, by_id(movie), **query.arguments()))


def _rows(graph: Graph, user: str | None, choices: UserList | PostedList) -> list[dict[str, Any]]:
    rows = graph.recommend_rows(user, reasons=choices.stars, **choices.arguments())
    return graph.with_genres(rows) if choices.stars else rows
