"""Makes the slowest first requests before anyone else can, so that imports and indexes are ready."""

import asyncio
from urllib.parse import quote

import httpx
from starlette.types import ASGIApp

from graphrec.recommend.methods import method_names
from graphrec.web.access import Access
from graphrec.web.metrics import UNCOUNTED_CLIENT


def warm_up(app: ASGIApp, access: Access) -> None:
    asyncio.run(_visit(app, access))


async def _visit(app: ASGIApp, access: Access) -> None:
    async with httpx.AsyncClient(
        transport=httpx.ASGITransport(app, raise_app_exceptions=False, client=UNCOUNTED_CLIENT),
        base_url="http://localhost/api",
        headers={"Authorization": f"Bearer {access.token}"},
    ) as client:
        starters = await client.get("starters?n=1")
        if starters.is_error:
            return
        for path in ("catalogue", "home?details=true", "search?q=a+misspelt+titel", "map", "communities/1"):
            await client.get(path)
        for movie_id in (movie["movieId"] for movie in starters.json()):
            for page in ("", "/similar?by=audience&fromYear=1", "/similar?by=content"):
                await client.get(f"movies/{quote(movie_id, safe='')}{page}")
            for method in method_names():
                choices = {"ratings": [{"movieId": movie_id}], "method": method, "details": True}
                await client.post("recommendations", json=choices)
