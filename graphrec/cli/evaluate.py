"""`graphrec evaluate`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, refuse_graph_options, shows_result
from graphrec.cli.output import is_for_reading

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph


@click.command()
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    default=["items,neighbours,community,popular"],
    show_default=True,
    help="Also items-recent and demographics. Repeatable, or with commas.",
)
@click.option(
    "--split",
    type=click.Choice(["random", "latest", "time", "new-users"]),
    help="[default: random]",
)
@click.option("-n", "n", type=int, default=10, show_default=True, help="The length of each list.")
@click.option("--share", type=float, help="How much is held back. [default: 0.2]")
@click.option("--known", type=int, help="new-users: how many ratings each newcomer keeps. [default: 0]")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--test", metavar="FILE", help="Test on these ratings, and train on the rest of the graph.")
@click.option("--train", metavar="FILE", help="With --test: train on these, and use no database.")
@click.option("--scale", metavar="LO:HI", help="The files' rating scale, if it is not stars.")
@click.option("--plot", metavar="FILE", help="Also draw the results, as PNG, SVG or PDF.")
@shows_result
@pass_graph
def evaluate(graph: Graph, methods: tuple[str, ...], **options: Any) -> DataFrame:
    """Compare methods on held-out ratings, with 95% intervals. The graph is not changed.

    \b
    Example:
      graphrec evaluate --method items,popular --split latest --plot latest.png
    """
    if options["train"] is not None:
        refuse_graph_options("--train")
    results = graph.evaluate([name.strip() for text in methods for name in text.split(",")], **options)
    return _by_method(results) if is_for_reading() else results


def _by_method(results: DataFrame) -> DataFrame:
    cells = [f"{row.value:.3f} ({row.low:.3f}-{row.high:.3f})" for row in results.itertuples()]
    wide = results.assign(cell=cells).pivot(index="metric", columns="method", values="cell")
    return wide.loc[results["metric"].unique(), results["method"].unique()].reset_index()


COMMANDS = [evaluate]
