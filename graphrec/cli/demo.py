"""`graphrec demo`."""

import shlex
from typing import TYPE_CHECKING

import click

from graphrec.cli.base import pass_graph
from graphrec.cli.communities import families_of
from graphrec.cli.output import show
from graphrec_loader.wording import count

if TYPE_CHECKING:
    from graphrec.graph import Graph


USER = "196"


@click.command()
@pass_graph
def demo(graph: Graph) -> None:
    """Load MovieLens 100K, find its communities, and recommend for one user.

    \b
    Example:
      graphrec demo
    """
    graph.load_movielens()
    communities = graph.communities(k=11)
    click.echo(
        f"\nThe {count(len(communities), 'community', 'communities')} at k = 11, in families, "
        "named after what sets each apart:\n"
    )
    show(families_of(communities))
    click.echo(f"\nThe top 10 for user {USER}:\n")
    show(graph.recommend(USER)[["rank", "title", "year", "because"]])
    home = click.get_current_context().meta.get("graphrec.home")
    at_home = f" --home {shlex.quote(home)}" if home else ""
    click.echo(
        f"\nTo explore the graph in Neo4j Browser:  graphrec browser{at_home}"
        f'\nFor a list of your own:                 graphrec recommend --like "Toy Story"{at_home}'
        f"\nTo stop Neo4j, which is still running:  graphrec db stop{at_home}"
    )


COMMANDS = [demo]
