"""Every failure as one shape of JSON, with a type that a program can test."""

import re
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from graphrec import errors

Kind = Literal[
    "bad_request",
    "unauthorised",
    "foreign",
    "forwarded",
    "private",
    "not_found",
    "wrong_method",
    "refused",
    "too_large",
    "invalid",
    "too_many",
    "ambiguous_title",
    "internal",
    "unavailable",
    "not_ready",
    "outcome_unknown",
]
NEEDS_TOKEN = "Send the server's token in the header `Authorization: Bearer TOKEN`."


class TooManyError(errors.GraphrecError):
    def __init__(self, what: str, seconds: int) -> None:
        super().__init__(f"There have been too many {what}. Try again in {seconds:,} s.")
        self.seconds = seconds


class PrivateError(errors.GraphrecError):
    """The answer is the same whether or not the visitor exists."""

    def __init__(self) -> None:
        super().__init__("Only a visitor's own browser may reach their data. It sends `Visitor-Secret`.")


class NotSavedError(errors.GraphrecError):
    def __init__(self) -> None:
        super().__init__("Neo4j is down, or busy with a backup. Nothing was changed; try again.")


class UnknownOutcomeError(errors.GraphrecError):
    def __init__(self) -> None:
        super().__init__("Neo4j did not confirm the change, which may or may not be stored. Send it again.")


_STATUSES: dict[int, tuple[Kind, str]] = {
    400: ("bad_request", "The body cannot be read."),
    401: ("unauthorised", "The server has a token, and the request does not."),
    403: ("foreign", "A foreign Host or Origin, a proxy without a token, or a visitor without their secret."),
    404: ("not_found", "No such user, movie, genre, tag, grouping or entry."),
    405: ("wrong_method", "The address does not take this method."),
    409: ("refused", "The graph is empty or in mid-load, or the data is someone else's."),
    413: ("too_large", "The body is over its limit."),
    422: ("invalid", "A value is not allowed, or a title fits several movies."),
    429: ("too_many", "The public has sent too many writes, uploads or new visitors."),
    500: ("internal", "A fault in graphrec."),
    503: ("unavailable", "Neo4j is down, or a missing part is being built. Try again."),
    504: ("outcome_unknown", "A write may or may not be stored. Send it again."),
}
_STATUS_OF_ERROR = {
    PrivateError: 403,
    NotSavedError: 503,
    UnknownOutcomeError: 504,
    errors.NotFoundError: 404,
    errors.RefusedError: 409,
    errors.LimitError: 413,
    errors.ServerError: 503,
    errors.NotReadyError: 503,
    errors.GraphrecError: 422,
}
_FINER_KINDS: dict[type, Kind] = {
    PrivateError: "private",
    errors.AmbiguousTitleError: "ambiguous_title",
    errors.NotReadyError: "not_ready",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}, 504: {"Retry-After": "2"}}


class Problem(BaseModel):
    type: Kind
    message: str


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": meaning}
    for status, (_, meaning) in _STATUSES.items()
    if status not in (405, 500)
}


def problem(status: int, message: str, kind: Kind | None = None) -> Response:
    body = Problem(type=kind or _STATUSES[status][0], message=message.encode(errors="replace").decode())
    return Response(body.model_dump_json(), status, _HEADERS.get(status), "application/json")


def _methods_at(app: FastAPI, path: str) -> list[str]:
    """The router names only those of the first route that fits."""
    for template, operations in app.openapi()["paths"].items():
        if re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), path):
            return [method.upper() for method in operations]
    return ["GET"]


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(errors.GraphrecError)
    async def expected(request: Request, error: errors.GraphrecError) -> Response:
        if isinstance(error, errors.ServerError):
            # Where the database is, and who logs in to it, is for the log alone.
            return problem(503, "Neo4j is not answering. Start it again, and this server will reconnect.")
        if isinstance(error, TooManyError):
            response = problem(429, str(error))
            response.headers["Retry-After"] = str(error.seconds)
            return response
        status = next(status for kind, status in _STATUS_OF_ERROR.items() if isinstance(error, kind))
        return problem(status, str(error), _FINER_KINDS.get(type(error)))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        return problem(422, "; ".join(faults))

    @app.exception_handler(HTTPException)
    async def unroutable(request: Request, error: HTTPException) -> Response:
        unknown = "Nothing is at this address. /openapi.json lists the endpoints."
        response = problem(error.status_code, unknown if error.status_code == 404 else error.detail)
        if error.status_code == 405:
            response.headers["Allow"] = ", ".join(_methods_at(app, request.scope["path"]))
        return response

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        return problem(500, "graphrec failed on this request. The server's log has the details.")
