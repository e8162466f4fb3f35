"""`graphrec status` and `graphrec db`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

import click

from graphrec.cli.base import pass_graph, shows_result

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.api import Graph


@click.command()
@shows_result
@pass_graph
def status(graph: Graph) -> DataFrame:
    """Show the server, the data, and which derived parts are stale.

    \b
    Example:
      graphrec status
    """
    return graph.status()


@click.group()
def db() -> None:
    """Manage the server and the database.

    \b
    Example:
      graphrec db stop
    """


@db.command()
@pass_graph
def start(graph: Graph) -> None:
    """Start the local Neo4j. Any command that needs it does this too.

    \b
    Example:
      graphrec db start
    """
    click.echo(f"Neo4j is running at {graph.start()}.", err=True)


@db.command()
@pass_graph
def stop(graph: Graph) -> None:
    """Stop the local Neo4j. The graph is kept.

    \b
    Example:
      graphrec db stop
    """
    click.echo("Neo4j has stopped." if graph.stop() else "Neo4j was not running.", err=True)


@db.command()
@pass_graph
def env(graph: Graph) -> None:
    """Print the address and login, for other programs.

    \b
    Example:
      graphrec db env > .env
    """
    for name, value in graph.environment().items():
        click.echo(f"{name}={shlex.quote(value)}")


@db.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@pass_graph
def reset(graph: Graph, yes: bool) -> None:
    """Empty the graph. In an adopted graph, remove only graphrec's additions.

    \b
    Example:
      graphrec db reset --yes
    """
    loss = graph.describe_reset()
    if loss is None:
        click.echo("The graph is already empty.", err=True)
        return
    click.echo(f"This removes {loss}.", err=True)
    if not yes:
        click.confirm("Go on? (--yes skips this question)", abort=True, err=True)
    graph.reset()


COMMANDS = [status, db]
