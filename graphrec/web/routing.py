"""The checks that every endpoint gets without asking: its query string, and whose data it is about."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, get_origin, get_type_hints

from fastapi import Depends, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError

from graphrec.checks import checked_user
from graphrec.errors import InputError
from graphrec.store.people.visitors import stored_secret_hash
from graphrec.visitors import hash_of_secret, id_of_secret, is_visitor
from graphrec.web.backend import backend_of
from graphrec.web.parameters import Parameters
from graphrec.web.problems import NEEDS_TOKEN, PrivateError
from graphrec.web.public import FROM_THE_PUBLIC

SECRET_HEADER = "Visitor-Secret"
_DOCUMENTED_SECRET = {
    "name": SECRET_HEADER,
    "in": "header",
    "description": "Needed if the user is a visitor.",
    "schema": {"type": "string"},
}


async def _validated_query(request: Request) -> Parameters:
    return request.state.query


QUERY: Any = Depends(_validated_query)
"""An endpoint that takes a query string declares `query: SomeParameters = QUERY`."""


_KEPT: set[Callable[..., Any]] = set()


def answers_are_kept[Endpoint: Callable[..., Any]](endpoint: Endpoint) -> Endpoint:
    """For an endpoint that takes only the request, a user and a query, and so can skip FastAPI's binding."""
    _KEPT.add(endpoint)
    return endpoint


class CheckedRoute(APIRoute):
    """Validates the query string with the endpoint's model, and keeps everyone else from a visitor's data.

    FastAPI's own query models take several times as long, and keep only the last of two values.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        self._model: type[Parameters] = get_type_hints(endpoint).get("query", Parameters)
        fields = {field.alias: field for field in self._model.model_fields.values()}
        self._repeatable = {name for name, field in fields.items() if get_origin(field.annotation) is list}
        documented = _documented(self._model)
        if "{userId" in path or "userId" in fields:
            documented.append(_DOCUMENTED_SECRET)
        options["openapi_extra"] = (options.get("openapi_extra") or {}) | {"parameters": documented}
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def checked(request: Request) -> Response:
            request.state.query = query = self._query(request)
            if user := request.path_params.get("userId") or request.query_params.get("userId"):
                await require_access(request, checked_user(user))
            if FROM_THE_PUBLIC in request.scope and request.method != "GET":
                await request.app.state.rates.count_write(request)
            if self.endpoint in _KEPT:
                score = partial(self.endpoint, request, user, query)
                return await request.app.state.answers.answer(request, checked_user(user or ""), score)
            return await handle(request)

        return checked

    def _query(self, request: Request) -> Parameters:
        given: dict[str, Any] = {}
        for name, value in request.query_params.multi_items():
            if name in self._repeatable:
                given.setdefault(name, []).append(value)
            elif name in given:
                raise InputError(f"{name}: This parameter may not be given twice")
            else:
                given[name] = value
        try:
            return self._model.model_validate(given)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None


def _documented(model: type[Parameters]) -> list[dict[str, Any]]:
    """The fields as OpenAPI parameters. An optional one is left out of a query string, and is never null."""
    schema = model.model_json_schema()
    required = schema.get("required", ())
    return [
        {"name": name, "in": "query", "required": name in required, "schema": field.get("anyOf", [field])[0]}
        for name, field in schema["properties"].items()
    ]


async def require_access(request: Request, user: str) -> None:
    """An endpoint calls this itself only for a user who is named in its body."""
    if not is_visitor(user):
        if FROM_THE_PUBLIC in request.scope:
            raise HTTPException(401, NEEDS_TOKEN)
        return
    secret = request.headers.get(SECRET_HEADER)
    if secret is None:
        raise PrivateError
    if user != id_of_secret(secret) and not await backend_of(request).read(
        lambda graph: stored_secret_hash(graph.session.database, user) == hash_of_secret(secret)
    ):
        raise PrivateError
