"""`graphrec build`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.options import likeness_options

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph


@click.command()
@click.argument("part", required=False, type=click.Choice(["items", "similarity", "content"]))
@click.option("--raw", is_flag=True, help="similarity: compare the stars themselves, not taste factors.")
@click.option("--neighbours", "--neighbors", type=click.IntRange(1), help="similarity: neighbours per user.")
@click.option("--threshold", type=click.FloatRange(0, 1), help="similarity: the least cosine for an edge.")
@likeness_options
@shows_result
@pass_graph
def build(
    graph: Graph, part: str | None, facet: str | None, metric: str | None, **similarity: Any
) -> DataFrame:
    """Recompute derived edges; with no part named, whatever is stale.

    \b
    Example:
      graphrec build similarity --raw --neighbours 30
    """
    if part != "content" and (facet or metric):
        raise click.UsageError("--facet and --metric go with `graphrec build content`.")
    if part == "similarity":
        return graph.build_similarity(**similarity)
    if any(value is not None and value is not False for value in similarity.values()):
        raise click.UsageError("--raw, --neighbours and --threshold go with `graphrec build similarity`.")
    if part == "content":
        return graph.build_content(facet=facet, metric=metric)
    return graph.build_items() if part == "items" else graph.build()


COMMANDS = [build]
