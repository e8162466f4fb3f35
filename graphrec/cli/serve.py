"""`graphrec serve`."""

from __future__ import annotations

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
@pass_graph
def serve(graph: Graph, port: int, host: str, token: str | None, names: tuple[str, ...]) -> None:
    """Serve the web page and the HTTP API, after building whatever they lack.

    \b
    Example:
      graphrec serve --port 8000
    """
    from graphrec.web import server
    from graphrec.web.access import Access

    with suppress(KeyboardInterrupt):
        server.serve(graph, Access(host, token, names), port)


COMMANDS = [serve]
