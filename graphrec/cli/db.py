"""`graphrec status` and `graphrec db`."""

import os
import shlex
import stat
import sys
from io import UnsupportedOperation
from typing import TYPE_CHECKING

import click

from graphrec.cli.base import pass_graph, shows_result

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph

_yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")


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
    """Print the address and login, for other programs. A file that they go to is made private.

    \b
    Example:
      graphrec db env > .env
    """
    variables = graph.environment()
    _make_output_private()
    for name, value in variables.items():
        click.echo(f"{name}={shlex.quote(value)}")


@db.command()
@click.argument("file")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@shows_result
@pass_graph
def backup(graph: Graph, file: str, overwrite: bool) -> DataFrame:
    """Save the whole graph in one file.

    \b
    Example:
      graphrec db backup movies.graphrec
    """
    return graph.backup(file, overwrite=overwrite)


@db.command()
@click.argument("file")
@_yes_option
@shows_result
@pass_graph
def restore(graph: Graph, file: str, yes: bool) -> DataFrame:
    """Replace the graph with a backup. Checks the file first, and asks if the graph holds data.

    \b
    Example:
      graphrec db restore movies.graphrec
    """
    return graph.restore(file, replace=lambda loss: _confirm(loss, yes))


@db.command()
@pass_graph
def purge(graph: Graph) -> None:
    """Rewrite the local graph's files, so that nothing deleted stays in them. Neo4j restarts.

    \b
    Example:
      graphrec db purge
    """
    graph.purge()
    click.echo("What was deleted is gone from Neo4j's files. Earlier backups still hold it.", err=True)


@db.command()
@_yes_option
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
    _confirm(loss, yes)
    graph.reset()


def _make_output_private() -> None:
    """The shell creates the file behind `> FILE`, and usually lets everyone read it."""
    try:
        output = sys.stdout.fileno()
    except UnsupportedOperation:
        return
    if stat.S_ISREG(os.fstat(output).st_mode) and sys.platform != "win32":
        os.fchmod(output, 0o600)


def _confirm(loss: str, yes: bool) -> bool:
    click.echo(f"This removes {loss}.", err=True)
    return yes or click.confirm("Go on? (--yes skips this question)", abort=True, err=True)


COMMANDS = [status, db]
