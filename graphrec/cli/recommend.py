"""`graphrec recommend`, `explain` and `search`."""

from __future__ import annotations

import re
from functools import reduce
from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import Function, pass_graph, shows_result

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.api import Graph


count = click.option("-n", "n", type=int, default=10, show_default=True, help="How many movies.")
user = click.option("--user", metavar="ID", required=True, help="A user's id.")


def _parse_years(context: click.Context, option: click.Parameter, text: str | None) -> dict[str, int | None]:
    if text is None:
        return {}
    found = re.fullmatch(r"(\d{4})?(-|:|\.\.)?(\d{4})?", text.replace(" ", ""))
    if not found or not (found[1] or found[3]) or (found[3] and not found[2]):
        raise click.BadParameter("write it as 1994, 1990-1999, 1990- or -1979.")
    first, last = found[1], found[3] if found[2] else found[1]
    return {"from_year": int(first) if first else None, "to_year": int(last) if last else None}


def _read_list(context: click.Context, option: click.Parameter, path: str | None) -> list[str] | None:
    if path is None:
        return None
    from graphrec.api.filters import read_movie_list

    return read_movie_list(path)


def _together(*options: Function) -> Function:
    return lambda function: reduce(lambda inner, option: option(inner), reversed(options), function)


filter_options = _together(
    click.option(
        "--genre", "genres", multiple=True, help="Only movies of this genre. Repeatable: any of them."
    ),
    click.option(
        "--without-genre", "without_genres", multiple=True, help="No movies of this genre. Repeatable."
    ),
    click.option("--tag", "tags", multiple=True, help="Only movies with this tag. Repeatable: any of them."),
    click.option("--years", metavar="FROM-TO", callback=_parse_years, help="Only movies from these years."),
)
likeness_options = _together(
    click.option(
        "--facet", type=click.Choice(["story", "cast", "production"]), help="content: compare only this."
    ),
    click.option(
        "--metric",
        type=click.Choice(["cosine", "taxicab", "euclidean", "sum"]),
        help="content: a distance over genres, directors and writers. [default: weighted cosines]",
    ),
)


@click.command()
@click.option("--user", metavar="ID", help="For a stored user.")
@click.option("--all", "everyone", is_flag=True, help="For every user.")
@click.option("--like", metavar="TITLE", multiple=True, help="For someone who likes this. Repeatable.")
@click.option("--dislike", metavar="TITLE", multiple=True, help="For someone who dislikes this. Repeatable.")
@click.option("--age", type=int, help="For a newcomer of this age.")
@click.option("--gender", help="For a newcomer of this gender.")
@click.option("--occupation", help="For a newcomer with this occupation.")
@click.option(
    "--method",
    type=click.Choice(["items", "content", "neighbours", "community", "popular"]),
    default="items",
    show_default=True,
)
@count
@click.option("--recent", is_flag=True, help="items: favour what follows the latest ratings.")
@click.option("--grouping", metavar="NAME", help="community: the grouping. [default: the latest communities]")
@click.option(
    "--within", metavar="NAME", help="neighbours: only users in the same community of this grouping."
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
    allow: list[str] | None,
    deny: list[str] | None,
    **options: Any,
) -> DataFrame:
    """List the best unseen movies, each with its reason.

    \b
    Example:
      graphrec recommend --user 196
      graphrec recommend --like "Toy Story" --genre Animation --years 1990-
      graphrec recommend --age 30 --gender F --occupation writer --method community
    """
    options |= years | {"only": allow, "exclude": deny}
    if not everyone:
        return graph.recommend(**options)
    for name in ("user", "like", "dislike", "age", "gender", "occupation", "watchlist", "grouped"):
        if options.pop(name):
            raise click.UsageError(f"--all is for every user, so it does not go with --{name}.")
    return graph.recommend_all(**options)


@click.command()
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
