"""The catalogue."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from graphrec.api.frames import rows_of
from graphrec.web import shapes
from graphrec.web.backend import answer
from graphrec.web.parameters import MOVIE, Count, MovieId, by_id

router = APIRouter(tags=["movies"])


@router.get("/search", response_model=list[shapes.Movie])
async def search(
    request: Request, q: Annotated[str, Query(max_length=300, examples=["star w"])], n: Count = 10
) -> Response:
    """The movies that best fit a text, which may be unfinished or misspelt."""
    return await answer(request, lambda graph: graph.search_rows(q, n))


@router.get("/catalogue", response_model=shapes.Catalogue)
async def catalogue(request: Request) -> Response:
    """The size of the graph, and its genres and years."""
    return await answer(request, lambda graph: graph.catalogue())


@router.get("/starters", response_model=list[shapes.Movie])
async def starters(request: Request, n: Annotated[int, Query(ge=1, le=100)] = 24) -> Response:
    """Well-known movies of many genres and decades, for a newcomer to choose from."""
    return await answer(request, lambda graph: graph.starters(n))


@router.get(f"/movies/{MOVIE}", response_model=shapes.MovieDetails)
async def details(request: Request, movie: MovieId) -> Response:
    """A movie's genres, tags, people, plot and ratings."""
    return await answer(request, lambda graph: graph.movie(by_id(movie)))


@router.get(f"/movies/{MOVIE}/similar", response_model=list[shapes.SimilarMovie])
async def similar(
    request: Request, movie: MovieId, by: Literal["audience", "content"] | None = None, n: Count = 10
) -> Response:
    """A movie's nearest others. Without `by`, by whichever the graph knows more of for this movie."""
    return await answer(
        request,
        lambda graph: graph.with_genres(
            rows_of(graph.similar(by_id(movie), by=by, n=n).drop(columns="userId"))
        ),
    )
