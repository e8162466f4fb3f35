"""`graphrec serve`."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from graphrec.cli.base import pass_graph

if TYPE_CHECKING:
    from graphrec.graph import Graph


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token."
)
@click.option(
    "--token",
    envvar="GRAPHREC_TOKEN",
    show_envvar=True,
    help="What every API request must send; needed behind a proxy. Prefer the variable: other users can see "
    "a command line.",
)
@click.option(
    "--allow-host",
    "names",
    metavar="NAME",
    multiple=True,
    help="A further name that requests may call the server by, such as a proxy's. Needs a token.",
)
@click.option(
    "--public",
    is_flag=True,
    help="Let anyone use the page, each with only their own data. All else needs the token.",
)
@click.option("--base-path", metavar="PATH", help="Where a proxy puts the page, such as /films.")
@click.option(
    "--workers", type=click.IntRange(1, 256), default=1, show_default=True, help="Processes that answer."
)
@click.option("--no-rebuild", is_flag=True, help="Leave stale trends and edges to `graphrec build`.")
@pass_graph
def serve(
    graph: Graph,
    port: int,
    host: str,
    token: str | None,
    names: tuple[str, ...],
    public: bool,
    base_path: str | None,
    workers: int,
    no_rebuild: bool,
) -> None:
    """Serve the web page and the HTTP API. What they lack is built, and kept fresh, in the background.

    \b
    Example:
      graphrec serve --port 8000
      graphrec serve --public --allow-host films.example.org --workers 4
    """
    from graphrec.web import server
    from graphrec.web.access import Access

    with suppress(KeyboardInterrupt):
        access = Access(host, token, names, public, base_path or "")
        server.serve(graph, access, port, workers=workers, rebuild=not no_rebuild)


COMMANDS = [serve]
