"""`graphrec recommend`, `explain` and `search`."""

from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.options import TitleCommand, count, filter_options, likeness_options, user
from graphrec.recommend.methods import DEFAULT, method_names

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph


def _check_method(context: click.Context, option: click.Parameter, name: str) -> str:
    return click.Choice(method_names()).convert(name, option, context)


def _read_list(context: click.Context, option: click.Parameter, path: str | None) -> list[str] | None:
    if path is None:
        return None
    from graphrec_loader.formats.edges import read_ids

    return read_ids(path)


@click.command(cls=TitleCommand)
@click.option(
    "--user", metavar="ID", multiple=True, help="For a stored user. Repeat it for people who watch together."
)
@click.option("--about", metavar="TEXT", help="Movies that fit a description, or a person's name.")
@click.option("--all", "everyone", is_flag=True, help="For every user.")
@click.option("--like", metavar="TITLE", multiple=True, help="For someone who likes this. Repeatable.")
@click.option("--dislike", metavar="TITLE", multiple=True, help="For someone who dislikes this. Repeatable.")
@click.option("--age", type=int, help="For a newcomer of this age.")
@click.option("--gender", help="For a newcomer of this gender.")
@click.option("--occupation", help="For a newcomer with this occupation.")
@click.option(
    "--method",
    metavar=f"[{'|'.join(method_names())}]",
    callback=_check_method,
    default=DEFAULT,
    show_default=True,
)
@count
@click.option("--recent", is_flag=True, help="items: favour what follows the latest ratings.")
@click.option("--as-of", metavar="DATE", help="items, trending: the list as of that moment. [default: now]")
@click.option("--grouping", metavar="NAME", help="community: the grouping. [default: the latest communities]")
@click.option(
    "--within",
    metavar="NAME",
    help="neighbours, trending: only users in the same community of this grouping.",
)
@click.option(
    "--measure",
    type=click.Choice(["cosine", "pearson", "euclidean", "angular"]),
    help="neighbours: the similarity, with --within. [default: cosine]",
)
@click.option(
    "--skip-low-genres", is_flag=True, help="neighbours: leave out the genres that the user rates low."
)
@likeness_options
@click.option("--grouped", is_flag=True, help="content: -n movies for each of the three best-rated.")
@filter_options
@click.option(
    "--allow",
    metavar="FILE",
    callback=_read_list,
    help="Only the movies whose ids are in this file.",
)
@click.option(
    "--deny", metavar="FILE", callback=_read_list, help="None of the movies whose ids are in this file."
)
@click.option("--watchlist", is_flag=True, help="Only the movies on the user's watchlist.")
@click.option("--obscurity", type=float, default=0.0, help="From -1 (popular) to 1 (obscure). [default: 0]")
@shows_result
@pass_graph
def recommend(
    graph: Graph,
    everyone: bool,
    years: dict[str, Any],
    runtime: dict[str, Any],
    allow: list[str] | None,
    deny: list[str] | None,
    **options: Any,
) -> DataFrame:
    """List the best unseen movies, each with its reason.

    \b
    Example:
      graphrec recommend --user 196
      graphrec recommend --user 196 --user 22 --runtime 120
      graphrec recommend --about "a weatherman relives the same day"
      graphrec recommend --like "Toy Story" --genre Animation --years 1990-
      graphrec recommend --age 30 --gender F --occupation writer --method community
    """
    options |= years | runtime | {"only": allow, "exclude": deny}
    if not everyone:
        return graph.recommend(**options)
    for name in ("user", "about", "like", "dislike", "age", "gender", "occupation", "watchlist", "grouped"):
        value = options.pop(name)
        if value not in (None, ()) and value is not False:
            raise click.UsageError(f"--all is for every user, so it does not go with --{name}.")
    return graph.recommend_all(**options)


@click.command(cls=TitleCommand)
@user
@click.argument("title")
@count
@shows_result
@pass_graph
def explain(graph: Graph, user: str, title: str, n: int) -> DataFrame:
    """Show which of a user's liked movies lead to a movie.

    \b
    Example:
      graphrec explain --user 196 "Star Wars"
    """
    return graph.explain(user, title, n)


@click.command()
@click.argument("text", nargs=-1, required=True)
@count
@shows_result
@pass_graph
def search(graph: Graph, text: tuple[str, ...], n: int) -> DataFrame:
    """Find movies by title. Case, accents, articles and typos are forgiven.

    \b
    Example:
      graphrec search godfather
    """
    return graph.search(" ".join(text), n)


COMMANDS = [recommend, explain, search]
