"""`graphrec report`."""

from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.options import grouping

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph


@click.command()
@click.argument("path", metavar="[FILE]", default="report.html")
@grouping
@click.option(
    "--plots",
    type=click.Choice(["png", "svg", "none"]),
    default="png",
    show_default=True,
    help="The format of the plots, which also go in a folder beside the page.",
)
@click.option("--overwrite", is_flag=True, help="Replace FILE even if it is not an earlier report.")
@shows_result
@pass_graph
def report(graph: Graph, plots: str, **options: Any) -> DataFrame:
    """Write one HTML page about the audience, and its plots.

    \b
    Example:
      graphrec report
      graphrec report tastes.html --grouping factors-kmeans --plots svg
    """
    return graph.report(plots=None if plots == "none" else plots, **options)


COMMANDS = [report]
