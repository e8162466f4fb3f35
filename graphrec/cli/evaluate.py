"""`graphrec evaluate` and `tune`."""

from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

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
    help="Also content, trending, items-recent, items-taste and demographics. Repeatable, or with commas.",
)
@click.option(
    "--split",
    type=click.Choice(["random", "latest", "time", "new-users", "replay"]),
    help="[default: replay for a live audience, or else random]",
)
@click.option("-n", "n", type=int, default=10, show_default=True, help="The length of each list.")
@click.option("--share", type=float, help="How much is held back. [default: 0.2]")
@click.option("--known", type=int, help="new-users: how many ratings each newcomer keeps. [default: 0]")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--test", metavar="FILE", help="Test on these ratings, and train on the rest of the graph.")
@click.option("--train", metavar="FILE", help="With --test: train on these, and use no database.")
@click.option("--scale", metavar="LO:HI", help="The files' rating scale, if it is not stars.")
@click.option("--plot", metavar="FILE", help="Also draw the results, as PNG, SVG or PDF.")
@click.option(
    "--lists", "files", metavar="FILE", multiple=True, help="Also measure your own model's lists. Repeatable."
)
@click.option("--per-user", is_flag=True, help="Show each user's scores, and not their means.")
@click.option("--show-split", is_flag=True, help="Show the training and test ratings, and measure nothing.")
@shows_result
@pass_graph
def evaluate(
    graph: Graph, methods: tuple[str, ...], files: tuple[str, ...], show_split: bool, **options: Any
) -> DataFrame:
    """Compare methods on held-out ratings, with 95% intervals. The graph is not changed.

    \b
    Example:
      graphrec evaluate --method items,popular --split latest --plot latest.png
    """
    if options["train"] is not None:
        refuse_graph_options("--train")
    if show_split:
        return _split(graph, options)
    names = [name.strip() for text in methods for name in text.split(",")]
    results = graph.evaluate(names, models={file: file for file in files}, **options)
    return _by_method(results) if is_for_reading() and not options["per_user"] else results


def _split(graph: Graph, options: dict[str, Any]) -> DataFrame:
    context, taken = click.get_current_context(), ("split", "seed", "share", "known")
    for name in ("methods", "files", *options.keys() - taken):
        if context.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError("--show-split goes only with --split, --share, --known and --seed.")
    return graph.splits(**{name: options[name] for name in taken if options[name] is not None})


def _by_method(results: DataFrame) -> DataFrame:
    """A column for each method, and a row for each metric. The last row pairs each user with `items`."""
    from pandas import concat

    cells = [f"{row.value:.3f} ({row.low:.3f}-{row.high:.3f})" for row in results.itertuples()]
    paired = results[results["metric"] == "ndcg"].dropna(subset="difference")
    gaps = [
        f"{row.difference:+.3f} ({row.difference_low:+.3f} to {row.difference_high:+.3f})"
        for row in paired.itertuples()
    ]
    long = concat([results.assign(cell=cells), paired.assign(metric="ndcg - items", cell=gaps)])
    wide = long.pivot(index="metric", columns="method", values="cell")
    return wide.loc[long["metric"].unique(), results["method"].unique()].reset_index()


@click.command()
@click.option("--seconds", default=300.0, show_default=True, help="How long to search.")
@click.option("--trials", type=int, help="Stop after this many trials, if that is sooner.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@shows_result
@pass_graph
def tune(graph: Graph, **options: Any) -> DataFrame:
    """Search the default method's settings, and keep them if they win by more than noise.

    \b
    Example:
      graphrec tune --seconds 600
    """
    return graph.tune(**options)


COMMANDS = [evaluate, tune]
