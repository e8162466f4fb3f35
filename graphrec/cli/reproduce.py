"""`graphrec reproduce`."""

from typing import TYPE_CHECKING

import click

from graphrec.cli.base import refuse_graph_options, scheduler_option, shows_result

if TYPE_CHECKING:
    from pandas import DataFrame


@click.command()
@click.argument("paper", type=click.Choice(["k-clique", "clustering", "multi-clustering", "knn"]))
@click.option("--data", multiple=True, metavar="PATH", help="A data set, or a folder of them. Repeatable.")
@click.option("--out", metavar="FOLDER", help="For plots and fuller tables. [default: reproduced/PAPER]")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--runs", type=int, help="k-clique: how many draws of test users. [default: 10]")
@shows_result
@scheduler_option
def reproduce(paper: str, data: tuple[str, ...], out: str | None, seed: int, runs: int | None) -> DataFrame:
    """Run a paper's experiment, and show its figures beside ours. No database is used.

    \b
    k-clique          needs ml-100k
    clustering        needs ml-latest-small
    multi-clustering  needs ml-latest-small and TMDB 5000
    knn               needs ml-latest-small and IMDb

    What --data lacks is downloaded, except TMDB 5000, which you get from Kaggle.

    \b
    Example:
      graphrec reproduce k-clique
      graphrec reproduce multi-clustering --data archive.zip --out results
    """
    from graphrec.evaluation import reproducing

    refuse_graph_options("reproduce")
    return reproducing.reproduce(paper, data, out=out or f"reproduced/{paper}", seed=seed, runs=runs)


COMMANDS = [reproduce]
