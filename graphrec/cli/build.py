"""`graphrec build`."""

from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.options import likeness_options, parse_pairs

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph

_OPTIONS = {
    "items": ("as_of", "settings", "defaults"),
    "trending": ("as_of",),
    "similarity": ("raw", "keep_dates", "neighbours", "threshold"),
    "content": ("facet", "metric"),
    "about": ("model",),
}


@click.command()
@click.argument("part", required=False, type=click.Choice(list(_OPTIONS)))
@click.option("--raw", is_flag=True, help="similarity: compare the stars themselves, not taste factors.")
@click.option(
    "--keep-dates",
    is_flag=True,
    help="similarity: leave in what users share by having been active at the same time.",
)
@click.option("--neighbours", "--neighbors", type=click.IntRange(1), help="similarity: neighbours per user.")
@click.option("--threshold", type=click.FloatRange(0, 1), help="similarity: the least cosine for an edge.")
@click.option(
    "--as-of", metavar="DATE", help="items, trending: take this moment for now, in later builds too."
)
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=parse_pairs,
    help="items: a setting, as `tune` shows them, for later builds too. Repeatable.",
)
@click.option("--defaults", is_flag=True, help="items: forget the settings of earlier builds.")
@likeness_options
@click.option(
    "--model", metavar="FOLDER", help="about: a sentence model in ONNX form. [default: one is downloaded]"
)
@shows_result
@pass_graph
def build(graph: Graph, part: str | None, **options: Any) -> DataFrame:
    """Recompute derived edges; with no part named, whatever is stale.

    \b
    Example:
      graphrec build similarity --raw --neighbours 30
    """
    given = {name: value for name, value in options.items() if value not in (None, {}) and value is not False}
    for name in given.keys() - _OPTIONS.get(part or "", ()):
        parts = " or ".join(f"`graphrec build {other}`" for other, names in _OPTIONS.items() if name in names)
        raise click.UsageError(
            f"--{'set' if name == 'settings' else name.replace('_', '-')} goes with {parts}."
        )
    settings = {name: _number(name, text) for name, text in given.pop("settings", {}).items()}
    return getattr(graph, f"build_{part}" if part else "build")(**given | settings)


def _number(name: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        raise click.UsageError(f'The setting {name} is a number, not "{text}".') from None
    return int(number) if number.is_integer() else number


COMMANDS = [build]
