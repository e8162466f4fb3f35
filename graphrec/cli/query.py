"""`graphrec query` and `browser`."""

import json
from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.options import parse_pairs

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph


def _value(name: str, text: str) -> Any:
    try:
        value = json.loads(text)
    except ValueError, RecursionError:
        return text
    is_id = name == "id" or name.endswith("Id")
    return text if is_id and isinstance(value, int | float) else value


@click.command()
@click.argument("query", metavar="[NAME|CYPHER]", required=False)
@click.option(
    "--param",
    "parameters",
    metavar="KEY=VALUE",
    multiple=True,
    callback=parse_pairs,
    help="A parameter: JSON, or else text. A key such as userId, which ends in Id, always takes text.",
)
@click.option("--write", is_flag=True, help="Allow the query to change the graph.")
@shows_result
@pass_graph
def query(graph: Graph, query: str | None, parameters: dict[str, str], write: bool) -> DataFrame:
    """Run a shipped query or any Cypher; alone, list the shipped queries.

    \b
    Example:
      graphrec query recommend_items --param userId=196
      graphrec query "MATCH (m:Movie) RETURN m.title ORDER BY m.popularity DESC LIMIT 5"
    """
    if query is None:
        if parameters or write:
            raise click.UsageError("--param and --write go with a query.")
        return graph.queries()
    return graph.query(query, {name: _value(name, text) for name, text in parameters.items()}, write=write)


@click.command()
@click.option("--no-open", is_flag=True, help="Only print the address and the login.")
@pass_graph
def browser(graph: Graph, no_open: bool) -> None:
    """Open Neo4j Browser on the graph, with a guide of queries to click.

    \b
    Example:
      graphrec browser
    """
    import webbrowser

    login = graph.browser()
    click.echo(f"{login.url}\nUsername: {login.username}\nPassword: {login.password}")
    if not no_open:
        webbrowser.open(login.url)


COMMANDS = [query, browser]
