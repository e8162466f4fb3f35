"""`graphrec load`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from graphrec.cli.base import pass_graph, shows_result

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.api import Graph


no_build = click.option("--no-build", is_flag=True, help="Skip building what the default method needs.")


@click.group()
def load() -> None:
    """Put data into the graph. Loading the same thing twice changes nothing.

    \b
    Example:
      graphrec load movielens
    """


@load.command()
@click.argument("path", required=False)
@click.option("--variant", metavar="100k|1m|10m|20m|25m|32m|small", help="What to download. [default: 100k]")
@no_build
@shows_result
@pass_graph
def movielens(graph: Graph, path: str | None, variant: str | None, no_build: bool) -> DataFrame:
    """Load MovieLens from a folder or zip, or download it.

    \b
    Example:
      graphrec load movielens --variant 1m
    """
    return graph.load_movielens(path, variant, build=not no_build)


COMMANDS = [load]
