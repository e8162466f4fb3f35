"""`graphrec similar` and `movie`."""

from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.options import count, filter_options, likeness_options

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph


@click.command()
@click.argument("title", nargs=-1, required=True)
@click.option(
    "--by",
    type=click.Choice(["content", "audience"]),
    help="[default: whichever the graph knows more of for this movie]",
)
@count
@likeness_options
@filter_options
@shows_result
@pass_graph
def similar(
    graph: Graph, title: tuple[str, ...], years: dict[str, Any], runtime: dict[str, Any], **options: Any
) -> DataFrame:
    """List the movies most like one movie, each with its reason.

    \b
    Example:
      graphrec similar "Toy Story"
      graphrec similar "The Kid (1921)" --facet production
    """
    return graph.similar(" ".join(title), **options, **years, **runtime)


@click.command()
@click.argument("title", nargs=-1, required=True)
@shows_result
@pass_graph
def movie(graph: Graph, title: tuple[str, ...]) -> DataFrame:
    """Show a movie's genres, tags, people, plot and ratings.

    \b
    Example:
      graphrec movie "Toy Story"
    """
    from graphrec.frames import frame

    details = graph.movie(" ".join(title)).items()
    rows = [{"item": item, "value": value} for item, value in details if value not in (None, [])]
    return frame(rows, ["item", "value"])


COMMANDS = [similar, movie]
