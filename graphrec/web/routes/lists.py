"""Recommendations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from fastapi import APIRouter, Request, Response

from graphrec.checks import Id, checked_user
from graphrec.data.titles import find_movie
from graphrec.errors import NotFoundError
from graphrec.graph import Graph
from graphrec.recommend.asking import Choices, person_from
from graphrec.recommend.credits import search_people
from graphrec.recommend.home import home
from graphrec.recommend.lists import list_for
from graphrec.recommend.methods import DEFAULT
from graphrec.recommend.people import Person, histories_of
from graphrec.recommend.stars import expected_stars
from graphrec.recommend.together import Partner
from graphrec.store.database import Row
from graphrec.web import shapes
from graphrec.web.backend import answer, as_json, backend_of
from graphrec.web.listing import Listing, known_choices, respond
from graphrec.web.metrics import count_list
from graphrec.web.parameters import (
    MOVIE,
    USER,
    DescribedList,
    HomePage,
    MovieId,
    Paths,
    PostedList,
    Search,
    UserId,
    UserList,
    by_id,
)
from graphrec.web.public import FROM_THE_PUBLIC, hide_users
from graphrec.web.routing import QUERY, CheckedRoute, answers_are_kept, require_access

router = APIRouter(tags=["recommendations"], route_class=CheckedRoute)
_ABOUT_WHOM = {"user", "ratings", "age", "gender", "occupation", "partners"}


@router.get(f"{USER}/recommendations", response_model=list[shapes.Recommendation])
@answers_are_kept
async def recommend_for_user(request: Request, user: UserId, query: UserList = QUERY) -> Response:
    """The best movies that a stored user has not seen, each with its reason."""
    person, backend = Person(checked_user(user)), backend_of(request)
    if query.partners or query.about:
        partners = await _partners(request, query)
        listing = await backend.read(lambda graph: listing_for(graph, person, query, partners))
    else:
        listing = await backend.read_from_memory(lambda graph: listing_for(graph, person, query))
    if FROM_THE_PUBLIC in request.scope and query.method == "neighbours":
        for row in listing.rows:
            row["because"] = row["because"].partition(":")[0]
            hide_users(row.get("reason", {}).get("paths", []))
    count_list(request, is_fallback=False)
    return respond(listing)


@router.get("/recommendations", response_model=list[shapes.Recommendation])
async def recommend_from_description(request: Request, query: DescribedList = QUERY) -> Response:
    """The movies that best fit a description, each with what matched."""
    listing = await backend_of(request).read(lambda graph: listing_for(graph, Person(), query))
    count_list(request, is_fallback=False)
    return respond(listing)


@router.post("/recommendations", response_model=list[shapes.Recommendation])
async def recommend_for_history(request: Request, choices: PostedList) -> Response:
    """The best movies for a user, a posted history or a newcomer. Anyone unknown gets the fallback list."""
    if choices.user is not None:
        await require_access(request, checked_user(choices.user))
    partners = await _partners(request, choices)
    listing = await backend_of(request).read(lambda graph: _posted_listing(graph, choices, partners))
    count_list(request, is_fallback=listing.is_fallback)
    return respond(listing)


@router.get(f"{USER}/home", response_model=list[shapes.HomeRow])
@answers_are_kept
async def home_of_user(request: Request, user: UserId, query: HomePage = QUERY) -> Response:
    """A user's home page. Someone unknown, or without ratings, gets the fallback rows."""
    return await _home(request, checked_user(user), query)


@router.get("/home", response_model=list[shapes.HomeRow])
async def home_of_anyone(request: Request, query: HomePage = QUERY) -> Response:
    """The fallback rows, for someone who is not logged in."""
    return await _home(request, None, query)


@router.get(f"{USER}/movies/{MOVIE}", response_model=shapes.Explanation)
async def explain(request: Request, user: UserId, movie: MovieId, query: Paths = QUERY) -> Response:
    """A user's predicted stars for a movie, and the strongest paths that lead to it."""
    found = await backend_of(request).read(
        lambda graph: graph.outlook(user, by_id(movie), **query.arguments())
    )
    if FROM_THE_PUBLIC in request.scope:
        hide_users([path for path in found["paths"] if path["kind"] == "user"])
    return as_json(found)


@router.get("/people", response_model=list[shapes.Credited])
async def people(request: Request, query: Search = QUERY) -> Response:
    """The directors, writers and actors whose names fit a text, which may be unfinished."""
    return await answer(request, lambda graph: search_people(graph.session, query.q, query.n))


async def _partners(request: Request, query: UserList | PostedList) -> list[Partner]:
    partners = [Partner(checked_user(user)) for user in query.partners]
    for partner in partners:
        await require_access(request, partner.user_id)
    return partners


async def _home(request: Request, user: str | None, query: HomePage) -> Response:
    def listing_of(graph: Graph) -> Listing:
        choices, unknown = known_choices(graph.session, query)
        details = choices.pop("stars")
        rows = home(graph.session, user, reasons=details, **choices)
        is_fallback = all(row["fallback"] for row in rows)
        if details:
            movies = [movie for row in rows for movie in row["movies"]]
            _add_details(graph, Person(None if is_fallback else user), movies)
        return Listing(rows, unknown, is_fallback)

    listing = await backend_of(request).read_from_memory(listing_of)
    count_list(request, is_fallback=listing.is_fallback)
    return respond(listing)


def _posted_listing(graph: Graph, posted: PostedList, partners: Sequence[Partner]) -> Listing:
    session, stars, times, unknown = graph.session, list[tuple[Id, float]](), {}, []
    for given in posted.ratings:
        try:
            movie_id = find_movie(session, given.title or by_id(given.movie_id or ""))
        except NotFoundError:
            unknown.append(given.title or given.movie_id or "")
            continue
        stars.append((by_id(movie_id), given.rating))
        if given.timestamp is not None:
            times[movie_id] = given.timestamp
    user = posted.user and checked_user(posted.user)
    history = histories_of(session, [user]).get(user) if user else None
    person, traits = Person(user if history else None), (posted.age, posted.gender, posted.occupation)
    if partners:
        person = Person(user)
    is_known = bool(stars or partners or (history and history.rated))
    if is_known:
        person = replace(person_from(session, person.user_id, stars, None, None, None), times=times)
    elif is_known := traits != (None, None, None):
        person = person_from(session, None, [], *traits)
    elif not (is_known := posted.about is not None):
        posted = posted.model_copy(update={"method": "trending", "recent": False})
    listing = listing_for(graph, person, posted, partners)
    rows = listing.rows if is_known else [row | {"fallback": True} for row in listing.rows]
    return Listing(rows, unknown + listing.unknown, not is_known)


def listing_for(
    graph: Graph,
    person: Person,
    query: UserList | PostedList | DescribedList,
    partners: Sequence[Partner] = (),
) -> Listing:
    choices, unknown = known_choices(graph.session, query, without=_ABOUT_WHOM)
    n, offset, details, about = map(choices.pop, ("n", "offset", "stars", "about"))
    method, watchlist = choices.pop("method", DEFAULT), choices.pop("watchlist", False)
    asked = cast(Choices, choices)
    rows = list_for(
        graph.session,
        person,
        method,
        offset + n,
        watchlist,
        asked,
        with_reasons=details,
        partners=partners,
        about=about,
    )
    rows = rows[offset:]
    if details:
        _add_details(graph, person, rows)
    return Listing(rows, unknown)


def _add_details(graph: Graph, person: Person, rows: list[Row]) -> None:
    """The stars stay unknown until their model is built, so that no list waits for it."""
    has_model = "stars" in graph.session.state.parts
    movie_ids = [row["movieId"] for row in rows]
    stars = expected_stars(graph.session, person, movie_ids) if has_model else [None] * len(rows)
    for row, described, value in zip(rows, graph.with_genres(rows), stars, strict=True):
        row.update(described, stars=value)
