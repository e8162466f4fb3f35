"""`graphrec export`."""

from typing import TYPE_CHECKING

import click

from graphrec.cli.base import pass_graph, shows_result

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph


@click.command()
@click.argument(
    "what",
    type=click.Choice(
        ["ratings", "movies", "users", "history", "groupings", "similarity", "items", "content"]
    ),
)
@click.argument("file", required=False)
@click.option("--user", metavar="ID", help="history: whose.")
@click.option("--grouping", metavar="NAME", help="groupings: only this one.")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@shows_result
@pass_graph
def export(
    graph: Graph, what: str, file: str | None, user: str | None, grouping: str | None, overwrite: bool
) -> DataFrame:
    """Write the graph's data to a .csv, .csv.gz, .parquet or .graphml file, or print it.

    similarity holds the edges between users, and items and content those between movies.

    \b
    Example:
      graphrec export ratings ratings.parquet
      graphrec export history mine.csv --user me
      graphrec export similarity users.graphml
    """
    if file is None:
        if overwrite:
            raise click.UsageError("--overwrite goes with a FILE.")
        return graph.table(what, user=user, grouping=grouping)
    return graph.export(what, file, user=user, grouping=grouping, overwrite=overwrite)


COMMANDS = [export]
