"""Puts the application together."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from graphrec.graph import Graph
from graphrec.web.access import Access
from graphrec.web.backend import Backend
from graphrec.web.guard import Guard
from graphrec.web.problems import DOCUMENTED, handle_errors
from graphrec.web.routes import communities, health, lists, movies, users, visitors
from graphrec.web.warm_up import warm_up

STATIC = Path(__file__).parent / "static"


def create_app(graph: Graph, access: Access | None = None) -> FastAPI:
    """Build what the graph lacks, warm it up, and return the ASGI application. The `graph` is its own."""
    access = access or Access()
    graph.prepare_to_serve()
    app = FastAPI(
        title="graphrec",
        version=version("graphrec"),
        summary="Movie recommendations, each with its reason.",
        # These two pages load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.backend = Backend(graph)
    app.add_middleware(Guard, access=access)
    handle_errors(app)
    for module in (lists, movies, users, visitors, communities, health):
        app.include_router(module.router, prefix="/api", responses=DOCUMENTED)

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    app.mount("/static", StaticFiles(directory=STATIC))
    document = app.openapi()
    if access.token:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    warm_up(app, access)
    return app
