"""The `graphrec` command: parse, call the API, render. Nothing heavy is imported until a command runs."""

import click

from graphrec.cli import (
    build,
    clusters,
    communities,
    content,
    db,
    demo,
    entries,
    evaluate,
    export,
    load,
    network,
    query,
    recommend,
    report,
    reproduce,
    serve,
)
from graphrec.cli.base import Group, graph_options


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="graphrec")
@graph_options
def main() -> None:
    """Movie recommendations, each with its reason, from a Neo4j graph.

    \b
    Example:
      graphrec load movielens
      graphrec communities --k 11
      graphrec recommend --like "Star Wars"
    """


for module in (
    demo,
    load,
    build,
    communities,
    recommend,
    entries,
    content,
    clusters,
    network,
    report,
    export,
    evaluate,
    reproduce,
    serve,
    query,
    db,
):
    for command in module.COMMANDS:
        main.add_command(command)
