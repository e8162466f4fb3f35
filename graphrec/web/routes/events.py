"""What a service's users play, finish, like, dislike and rate."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, with_config

from graphrec.data.events import add_events
from graphrec.graph import Graph
from graphrec.visitors import is_visitor
from graphrec.web import metrics
from graphrec.web.backend import as_json, backend_of
from graphrec.web.parameters import Stars, Text
from graphrec.web.routing import CheckedRoute
from graphrec_loader.dataset import MOST_PLAYS, Event
from graphrec_loader.tables.times import latest_possible_time

router = APIRouter(tags=["events"], route_class=CheckedRoute)


@with_config(ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True))
class PostedEvent(TypedDict):
    userId: Text
    movieId: Text
    event: Literal["play", "finish", "like", "dislike", "rate"]
    timestamp: NotRequired[Annotated[float, Field(ge=1, strict=True, description="Unix seconds.")] | None]
    progress: NotRequired[Annotated[float, Field(ge=0, le=1, strict=True)] | None]
    plays: NotRequired[Annotated[int, Field(ge=1, le=MOST_PLAYS, strict=True)] | None]
    rating: NotRequired[Stars | None]


class Rejection(BaseModel):
    index: int
    reason: str


class Receipt(BaseModel):
    """`accepted` events are on disk. `changed` counts the users' films whose rating they added or changed."""

    accepted: int
    changed: int
    rejected: list[Rejection]


_ONE = TypeAdapter(PostedEvent)
_DOCUMENTED = {
    "requestBody": {
        "content": {
            "application/json": {
                "schema": {"items": {"anyOf": [_ONE.json_schema(), {"description": "Reported as rejected."}]}}
            }
        }
    }
}


@router.post("/events", response_model=Receipt, openapi_extra=_DOCUMENTED)
async def post_events(request: Request, rows: Annotated[list[Any], Body()]) -> Response:
    """Store up to 1 MB of events, about 10,000. A bad row is reported, and the others are stored.

    Sending a batch again changes nothing. An event with no timestamp happened now.
    """

    def store(graph: Graph) -> dict[str, Any]:
        events, rejected = _checked(rows)
        outcome = add_events(graph.session, list(events.values()))
        places = list(events)
        rejected |= {places[place]: reason for place, reason in outcome.refused.items()}
        return {
            "accepted": len(rows) - len(rejected),
            "changed": outcome.ratings.written,
            "rejected": [{"index": index, "reason": rejected[index]} for index in sorted(rejected)],
        }

    receipt = await backend_of(request).write(store)
    metrics.EVENTS.labels("accepted").inc(receipt["accepted"])
    metrics.EVENTS.labels("rejected").inc(len(receipt["rejected"]))
    return as_json(receipt)


def _checked(rows: list[Any]) -> tuple[dict[int, Event], dict[int, str]]:
    """The good rows, and what is wrong with each of the others, by their places."""
    events, rejected, latest = {}, {}, latest_possible_time()
    for place, given in enumerate(rows):
        try:
            row = _ONE.validate_python(given)
        except ValidationError as error:
            fault = error.errors()[0]
            rejected[place] = "".join(f"{name}: " for name in fault["loc"]) + fault["msg"]
            continue
        time, stars = row.get("timestamp"), row.get("rating")
        if is_visitor(row["userId"]):
            rejected[place] = "userId: A visitor's data is theirs alone"
        elif time and time > latest:
            rejected[place] = "timestamp: This is in the future. Give seconds, not milliseconds"
        elif row["event"] == "rate" and stars is None:
            rejected[place] = "rating: A `rate` event needs one"
        else:
            kind = "rate" if stars else row["event"]
            seconds = int(time) if time else None
            events[place] = Event(
                row["userId"], row["movieId"], kind, seconds, row.get("progress"), row.get("plays"), stars
            )
    return events, rejected
