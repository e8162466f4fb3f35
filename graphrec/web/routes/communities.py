"""The communities of the default grouping, and the centralities."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response

from graphrec.audience.groupings import community_rows
from graphrec.errors import NotReadyError
from graphrec.frames import rows_of
from graphrec.graph import Graph
from graphrec.visitors import shown_id
from graphrec.web import shapes
from graphrec.web.backend import answer, as_json, backend_of
from graphrec.web.parameters import (
    USER,
    CentralUsers,
    Rows,
    UserId,
)
from graphrec.web.public import FROM_THE_PUBLIC
from graphrec.web.routing import QUERY, CheckedRoute

router = APIRouter(tags=["communities"], route_class=CheckedRoute)


@router.get("/communities", response_model=list[shapes.ListedCommunity])
async def communities(request: Request, query: Rows = QUERY) -> Response:
    """The communities, largest first."""
    return await answer(request, lambda graph: community_rows(graph.session, query.n))


@router.get("/communities/{number}", response_model=shapes.CommunityCard)
async def card(request: Request, number: Annotated[int, Path(ge=1, le=10**9, examples=[1])]) -> Response:
    """The movies and genres that set a community apart, and who is in it."""
    found = await backend_of(request).read(lambda graph: _card(graph, number))
    return as_json(found | {"central": []} if FROM_THE_PUBLIC in request.scope else found)


@router.get("/map", response_model=shapes.CommunityMap)
async def community_map(request: Request) -> Response:
    """The 500 largest communities as circles, with alike ones near each other."""
    return await answer(request, lambda graph: graph.community_map())


@router.get(f"{USER}/communities", response_model=list[shapes.Membership])
async def communities_of_user(request: Request, user: UserId) -> Response:
    """A user's communities or, for someone who is in none or is new, the closest one."""
    return await answer(request, lambda graph: rows_of(graph.communities_of(user)))


@router.get("/centralities/users", response_model=list[shapes.CentralUser])
async def central_users(request: Request, query: CentralUsers = QUERY) -> Response:
    """Centralities in the similarity graph, highest betweenness first, or those of one user."""
    rows = await backend_of(request).read(lambda graph: rows_of(graph.centralities(**query.arguments())))
    return as_json(rows if query.user else [row | {"userId": shown_id(row["userId"])} for row in rows])


@router.get("/centralities/communities", response_model=list[shapes.CommunityCentralities])
async def central_communities(request: Request, query: Rows = QUERY) -> Response:
    """Each community's centralities and density, largest first. They are null until new ones are measured."""
    return await answer(request, lambda graph: _measured(graph, query.n))


def _card(graph: Graph, number: int) -> dict[str, Any]:
    found = graph.community_card(number)
    return found | {"favourites": graph.with_genres(found["favourites"])}


def _measured(graph: Graph, n: int) -> list[dict[str, Any]]:
    with suppress(NotReadyError):
        if rows := rows_of(graph.centralities("communities", n=n)):
            return rows
    return [
        {name: row.get(name) for name in shapes.CommunityCentralities.model_fields}
        for row in community_rows(graph.session, n)
    ]
