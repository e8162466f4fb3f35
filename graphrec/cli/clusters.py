"""`graphrec clusters` and `groupings`."""

import re
from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.output import in_json_only, is_for_reading

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph

METHODS = (
    "kmeans", "mini-batch-kmeans", "birch", "mean-shift",
    "affinity-propagation", "ward", "spectral", "gaussian-mixture",
)  # fmt: skip


def _parse_count(context: click.Context, option: click.Parameter, text: str) -> int | str:
    if not re.fullmatch(r"auto|[0-9]{1,9}", text):
        raise click.BadParameter("give a number, or auto.")
    return text if text == "auto" else int(text)


@click.command()
@click.option(
    "--method",
    type=click.Choice([*METHODS, "all"]),
    default="kmeans",
    metavar="NAME",
    help=f"{', '.join(METHODS)}, or all to compare them. [default: kmeans]",
)
@click.option(
    "--on",
    type=click.Choice(["factors", "genres", "tags"]),
    help="Matrix factors, or mean ratings over genres or tags. [default: factors]",
)
@click.option("--genre", "genres", multiple=True, help="Repeatable. [default: Romance, Sci-Fi, Adventure]")
@click.option("--tag", "tags", multiple=True, help="Repeatable. [default: funny, fantasy, mafia]")
@click.option(
    "--count",
    default="auto",
    callback=_parse_count,
    metavar="N|auto",
    help="The number of clusters. [default: auto, the best silhouette]",
)
@click.option("--seed", default=0, show_default=True)
@click.option("--name", help="Store the grouping under this name. [default: ON-METHOD]")
@shows_result
@pass_graph
def clusters(graph: Graph, method: str, name: str | None, **options: Any) -> DataFrame:
    """Cluster the users and store the grouping, or compare all the methods.

    \b
    Example:
      graphrec clusters --count 12 --name tastes
      graphrec clusters --method ward --genre Horror --genre Romance
      graphrec clusters --method all
    """
    if method != "all":
        return _for_display(graph.clusters(method, name=name, **options))
    if name is not None:
        raise click.UsageError("--method all stores nothing, so it takes no --name.")
    return graph.compare_clusters(**options)


@click.command()
@click.argument("name", required=False)
@click.option("--drop", metavar="NAME", help="Delete this grouping, and list the rest.")
@shows_result
@pass_graph
def groupings(graph: Graph, name: str | None, drop: str | None) -> DataFrame:
    """List the stored groupings or one's communities, or drop one.

    \b
    Example:
      graphrec groupings
      graphrec groupings ratings-percolation
      graphrec groupings --drop factors-kmeans
    """
    if drop is not None:
        if name is not None:
            raise click.UsageError("Give one name: to show, or after --drop.")
        graph.drop_grouping(drop)
    return graph.groupings() if name is None else _for_display(graph.grouping(name))


def _for_display(communities: DataFrame) -> DataFrame:
    """The label already says what its words and the family's label do, so only programs get those."""
    return in_json_only(communities, "members", *(("words", "familyLabel") if is_for_reading() else ()))


COMMANDS = [clusters, groupings]
