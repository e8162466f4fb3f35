"""The communities of the default grouping, and the centralities."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response

from graphrec.api import Graph
from graphrec.api.frames import rows_of
from graphrec.errors import NotReadyError
from graphrec.web import shapes
from graphrec.web.backend import answer
from graphrec.web.parameters import USER, Count, UserId

router = APIRouter(tags=["communities"])


@router.get("/communities", response_model=list[shapes.ListedCommunity])
async def communities(request: Request, n: Count = 100) -> Response:
    """The communities, largest first."""
    return await answer(request, lambda graph: graph.community_rows(n))


@router.get("/communities/{number}", response_model=shapes.CommunityCard)
async def card(request: Request, number: Annotated[int, Path(ge=1, le=10**9, examples=[1])]) -> Response:
    """The movies and genres that set a community apart, and who is in it."""
    return await answer(request, lambda graph: _card(graph, number))


@router.get("/map", response_model=shapes.CommunityMap)
async def community_map(request: Request) -> Response:
    """The 500 largest communities as circles, with alike ones near each other."""
    return await answer(request, lambda graph: graph.community_map())


@router.get(f"{USER}/communities", response_model=list[shapes.Membership])
async def communities_of_user(request: Request, user: UserId) -> Response:
    """A user's communities or, for someone who is in none or is new, the closest one."""
    return await answer(request, lambda graph: rows_of(graph.communities_of(user)))


@router.get("/centralities/users", response_model=list[shapes.CentralUser])
async def central_users(
    request: Request,
    n: Count = 10,
    user: Annotated[str | None, Query(alias="userId", min_length=1, max_length=1000)] = None,
) -> Response:
    """Centralities in the similarity graph, highest betweenness first, or those of one user."""
    return await answer(request, lambda graph: rows_of(graph.centralities("users", user=user, n=n)))


@router.get("/centralities/communities", response_model=list[shapes.CommunityCentralities])
async def central_communities(request: Request, n: Count = 100) -> Response:
    """Each community's centralities and density, largest first. They are null until new ones are measured."""
    return await answer(request, lambda graph: _measured(graph, n))


def _card(graph: Graph, number: int) -> dict[str, Any]:
    found = graph.community_card(number)
    return found | {"favourites": graph.with_genres(found["favourites"])}


def _measured(graph: Graph, n: int) -> list[dict[str, Any]]:
    with suppress(NotReadyError):
        if rows := rows_of(graph.centralities("communities", n=n)):
            return rows
    return [
        {name: row.get(name) for name in shapes.CommunityCentralities.model_fields}
        for row in graph.community_rows(n)
    ]
