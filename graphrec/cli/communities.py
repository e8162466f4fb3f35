"""`graphrec communities`."""

import re
from typing import TYPE_CHECKING, Literal

import click

from graphrec.cli.base import chosen_graph, graph_options, refuse_graph_options
from graphrec.cli.collector import collector_paused
from graphrec.cli.output import format_option, in_json_only, is_for_reading, show, show_rows

if TYPE_CHECKING:
    from pandas import DataFrame


MAX_K = 1000


def _parse_k(context: click.Context, option: click.Parameter, text: str) -> int | range | Literal["auto"]:
    if text.strip().lower() == "auto":
        return "auto"
    found = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text.strip())
    if not found or not 2 <= int(found[1]) <= int(found[2] or found[1]) <= MAX_K:
        raise click.BadParameter(f"give a number from 2 to {MAX_K}, a range such as 3-14, or auto.")
    return range(int(found[1]), int(found[2]) + 1) if found[2] else int(found[1])


@click.command()
@click.option(
    "--k",
    "-k",
    default="11",
    callback=_parse_k,
    show_default=True,
    help="The clique size, a range to compare, or auto.",
)
@click.option(
    "--on", type=click.Choice(["ratings", "demographics"]), help="What makes users alike. [default: ratings]"
)
@click.option(
    "--method",
    type=click.Choice(["percolation", "cliques", "louvain"]),
    default="percolation",
    show_default=True,
    help="Cliques joined, cliques alone, or Louvain's partition, which has no k.",
)
@click.option("--engine", type=click.Choice(["fast", "networkx"]), default="fast", show_default=True)
@click.option("--name", help="Store the grouping under this name. [default: ON-METHOD]")
@click.option("--edges", metavar="FILE", help="Use a file with two ids a line, and no database.")
@format_option
@graph_options
def communities(
    k: int | range | Literal["auto"],
    on: str | None,
    name: str | None,
    edges: str | None,
    output_format: str,
    **how: str,
) -> None:
    """Find k-clique communities of users, and store them.

    A range of k stores nothing, and shows each k's count, coverage and largest share.
    auto takes the k from 3 to 14 whose communities recommend best on held-out ratings.

    \b
    Example:
      graphrec communities --k 11
      graphrec communities --k auto
      graphrec communities --method louvain
      graphrec communities --k 3-14 --on demographics
    """
    if edges is not None:
        if on or name:
            raise click.UsageError("--on and --name are about the graph, and --edges does not use it.")
        if k == "auto":
            raise click.UsageError("--k auto needs ratings, and --edges has none. Try a range such as 3-14.")
        if how["method"] == "louvain":
            raise click.UsageError("--method louvain works on the graph's users, and not with --edges.")
        refuse_graph_options("--edges")
        _show_edge_communities(edges, k, output_format, **how)
        return
    if isinstance(k, range) and name is not None:
        raise click.UsageError("A range of k stores nothing, so it takes no --name.")
    with chosen_graph() as graph:
        if isinstance(k, range):
            table = graph.sweep(k, on=on or "ratings", **how)
        else:
            table = led_by_families(graph.communities(k, on=on or "ratings", name=name, **how))
    show(table, output_format)


def _show_edge_communities(path: str, k: int | range, output_format: str, **how: str) -> None:
    with collector_paused():
        from graphrec.audience.cliques import edge_rows

        rows, columns = edge_rows(path, k, **how)
    shown = [name for name in columns if name != "members" or output_format == "json"]
    show_rows(shown, ([row[name] for name in shown] for row in rows), output_format)


def led_by_families(communities: DataFrame) -> DataFrame:
    """For a reader, print the families, and give the communities by family. Programs get every column."""
    if communities.empty or not is_for_reading():
        return in_json_only(communities, "members", "words")
    show(families_of(communities))
    click.echo()
    by_family = communities.sort_values(["family", "community"])
    return by_family[["grouping", "family", "community", "parent", "size", "genre", "label"]]


def families_of(communities: DataFrame) -> DataFrame:
    return communities.groupby("family", as_index=False).agg(
        size=("familySize", "first"), communities=("community", "size"), label=("familyLabel", "first")
    )


COMMANDS = [communities]
