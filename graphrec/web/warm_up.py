"""Makes each kind of request before anyone else can, so that imports, indexes and query plans are ready."""

import asyncio
import json
import time
from itertools import cycle, islice
from typing import Any, get_args
from urllib.parse import quote, urlencode

from starlette.types import ASGIApp, Message

from graphrec.web.access import Access
from graphrec.web.parameters import Method

LISTS, LIST_SECONDS = 300, 3.0
"""Java compiles a query's code only after a few hundred runs."""


def warm_up(app: ASGIApp, access: Access) -> None:
    asyncio.run(_Visit(app, access).everything())


class _Visit:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._headers = [
            (b"host", b"localhost"),
            (b"content-type", b"application/json"),
            (b"authorization", f"Bearer {access.token}".encode()),
        ]

    async def everything(self) -> None:
        for path in ("/", "/static/js/main.js"):
            await self._request(path)
        catalogue = await self._get("catalogue")
        if not catalogue:
            return
        # This is no export, so it is refused, but only after the readers are imported.
        await self._request("/api/users/nobody/imports", "filename=nothing.csv", "nothing")
        for path in ("map", "communities", "centralities/communities"):
            await self._get(path)
        if (card := await self._get("communities/1")) and card["demographics"]["medianAge"]:
            for method in get_args(Method):
                await self._request("/api/recommendations", body={"age": 30, "method": method})
        for text in ("the", "a misspelt titel", "tt0000001"):
            await self._get("search", q=text)
        users = [
            f"users/{quote(row['userId'], safe='')}" for row in await self._get("centralities/users", n=50)
        ]
        for movie in await self._get("starters", n=1):
            await self._about(movie["movieId"], users[:1])
        for user in users[:1]:
            await self._get(f"{user}/history")
            await self._get(f"{user}/communities")
            for genre in catalogue["genres"][:1]:
                await self._get(f"{user}/recommendations", genre=genre, details=True)
        stop = time.monotonic() + LIST_SECONDS
        for user in islice(cycle(users), LISTS):
            if time.monotonic() < stop:
                await self._get(f"{user}/recommendations")

    async def _about(self, movie_id: str, users: list[str]) -> None:
        movie = f"movies/{quote(movie_id, safe='')}"
        await self._get(movie)
        for way in ("audience", "content"):
            await self._get(f"{movie}/similar", by=way)
        for method in get_args(Method):
            await self._request(
                "/api/recommendations", body={"ratings": [{"movieId": movie_id}], "method": method}
            )
            for user in users:
                await self._get(f"{user}/recommendations", method=method)
                await self._get(f"{user}/{movie}", method=method)

    async def _get(self, path: str, **query: Any) -> Any:
        """What the endpoint answers, or no rows if it cannot."""
        return json.loads(await self._request(f"/api/{path}", urlencode(query)) or "[]")

    async def _request(self, path: str, query: str = "", body: Any = None) -> bytes:
        incoming = asyncio.Queue[Message]()
        incoming.put_nowait({"type": "http.request", "body": json.dumps(body).encode()})
        sent: list[Message] = []

        async def send(message: Message) -> None:
            sent.append(message)

        target = {"path": path, "raw_path": path.encode(), "query_string": query.encode()}
        scope = {"type": "http", "method": "POST" if body else "GET", "headers": self._headers, **target}
        await self._app(scope, incoming.get, send)
        return b"".join(message.get("body", b"") for message in sent) if sent[0]["status"] == 200 else b""
