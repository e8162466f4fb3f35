"""Recommendations."""

from typing import Any

from fastapi import APIRouter, Request, Response

from graphrec.api import Graph
from graphrec.web import shapes
from graphrec.web.backend import answer
from graphrec.web.parameters import MOVIE, USER, Count, Method, MovieId, PostedList, UserId, UserList, by_id

router = APIRouter(tags=["recommendations"])


@router.get(
    f"{USER}/recommendations",
    response_model=list[shapes.Recommendation],
    openapi_extra={"parameters": UserList.documented()},
)
async def recommend_for_user(request: Request, user: UserId) -> Response:
    """The best movies that a stored user has not seen, each with its reason."""
    choices = UserList.from_query(request.scope["query_string"])
    return await answer(request, lambda graph: _rows(graph, user, choices))


@router.post("/recommendations", response_model=list[shapes.Recommendation])
async def recommend_for_history(request: Request, choices: PostedList) -> Response:
    """The best movies for a posted history, or for a newcomer."""
    return await answer(request, lambda graph: _rows(graph, None, choices))


@router.get(f"{USER}/movies/{MOVIE}", response_model=shapes.Outlook)
async def explain(
    request: Request, user: UserId, movie: MovieId, method: Method = "items", n: Count = 5
) -> Response:
    """A user's predicted stars for a movie, and the strongest paths that lead to it."""
    return await answer(request, lambda graph: graph.outlook(user, by_id(movie), method=method, n=n))


def _rows(graph: Graph, user: str | None, choices: UserList | PostedList) -> list[dict[str, Any]]:
    rows = graph.recommend_rows(user, **choices.arguments())
    return graph.with_genres(rows) if choices.details else rows
