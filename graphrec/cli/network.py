"""`graphrec sna` and `rules`."""

from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.options import grouping
from graphrec.cli.output import in_json_only

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph


@click.command()
@grouping
@click.option(
    "--of",
    type=click.Choice(["communities", "users", "pairs"]),
    default="communities",
    show_default=True,
    help="The table to show. Pairs are the group-to-group similarity.",
)
@click.option("-n", "n", type=int, help="Show only the first rows.")
@shows_result
@pass_graph
def sna(graph: Graph, **options: Any) -> DataFrame:
    """Measure and store how central users and communities are.

    \b
    Example:
      graphrec sna
      graphrec sna --of users -n 10
      graphrec query recommend_with_centralities --param userId=196
    """
    return graph.sna(**options)


@click.command()
@click.option(
    "--support",
    type=float,
    help="The least share of users who liked all of a rule's movies. [default: one that 200 pairs reach]",
)
@click.option(
    "--confidence", default=0.5, show_default=True, help="The least share for whom the rule holds true."
)
@click.option("--max-length", default=3, show_default=True, help="The most movies in a rule.")
@click.option("--community", type=int, metavar="NUMBER", help="Only among this community's members.")
@grouping
@click.option("-n", "n", default=20, show_default=True, help="How many rules; 0 for all.")
@shows_result
@pass_graph
def rules(graph: Graph, n: int, **options: Any) -> DataFrame:
    """Mine association rules: who liked these also liked that.

    \b
    Example:
      graphrec rules --support 0.1 --confidence 0.8
      graphrec rules --community 2
    """
    return in_json_only(graph.rules(n=n or None, **options), "antecedentIds", "consequentId")


COMMANDS = [sna, rules]
