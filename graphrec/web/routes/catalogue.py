"""Adding and correcting films."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import ConfigDict, Field, Strict, StrictBool

from graphrec.data.movies import save_movie
from graphrec.errors import InputError
from graphrec.web.backend import backend_of, carry_out
from graphrec.web.parameters import MOVIE, MovieId, Parameters, Text, Year
from graphrec.web.routing import CheckedRoute
from graphrec_loader.formats.movies import Film

router = APIRouter(prefix=f"/movies/{MOVIE}", tags=["movies"], route_class=CheckedRoute)
Names = Annotated[list[Text], Field(max_length=500)]
Moment = Annotated[
    Annotated[int, Field(ge=0, le=10**10, strict=True)]
    | Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d([T ][0-9:.+Z-]{5,27})?$")],
    Field(description="Unix seconds, or a date or time as in 2024-03-01T18:00Z. With no zone, UTC."),
]


class MovieChanges(Parameters):
    """Null clears a detail."""

    model_config = ConfigDict(str_strip_whitespace=True)

    title: Text | None = None
    year: Annotated[Year, Strict()] | None = None
    other_titles: Names | None = None
    genres: Names | None = None
    plot: str | None = Field(None, max_length=100_000)
    runtime: int | None = Field(None, ge=0, le=100_000, strict=True, description="In minutes.")
    directors: Names | None = None
    writers: Names | None = None
    cast: Names | None = None
    imdb_id: str | None = Field(None, pattern="^(tt)?[0-9]{7,12}$")
    tmdb_id: str | None = Field(None, pattern="^[0-9]{1,12}$")
    available_from: Moment | None = None
    available_until: Moment | None = None
    hidden: StrictBool = False

    def film(self, movie_id: str, *, whole: bool) -> Film:
        """The details to set. A hidden film stays so until someone says otherwise."""
        if movie_id != movie_id.strip():
            raise InputError("A movie's id has no spaces around it.")
        film = self.model_dump(by_alias=True, exclude_unset=not whole)
        if "hidden" not in self.model_fields_set:
            film.pop("hidden", None)
        for name, value in film.items():
            if isinstance(value, list):
                film[name] = list(dict.fromkeys(value))
            elif isinstance(value, str) and name.startswith("available"):
                film[name] = _seconds(name, value)
        if self.imdb_id:
            film["imdbId"] = self.imdb_id.removeprefix("tt")
        return film | {"movieId": movie_id}


class WholeMovie(MovieChanges):
    """A detail that is left out is cleared, except `hidden`."""

    title: Text


def _seconds(name: str, text: str) -> int:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f'{name}: "{text}" is not a date') from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


@router.put("", status_code=204, responses={201: {"description": "The movie is new."}})
async def put_movie(request: Request, movie: MovieId, given: WholeMovie) -> Response:
    """Add a film, or replace its details. Lists follow within seconds."""
    film = given.film(movie, whole=True)
    is_new = await backend_of(request).write(lambda graph: save_movie(graph.session, film, must_exist=False))
    return Response(status_code=201 if is_new else 204)


@router.patch("", status_code=204)
async def patch_movie(request: Request, movie: MovieId, given: MovieChanges) -> Response:
    """Change some of a film's details, hide it, or let it back. Its ratings stay."""
    film = given.film(movie, whole=False)
    return await carry_out(request, lambda graph: save_movie(graph.session, film, must_exist=True))
