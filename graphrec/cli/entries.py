"""`graphrec rate`, `predict`, `history` and `hide`."""

from typing import TYPE_CHECKING

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.options import TitleCommand, user
from graphrec.cli.output import is_for_reading

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphrec.graph import Graph


@click.command(cls=TitleCommand)
@user
@click.argument("title")
@click.argument("stars", type=float, required=False)
@click.option("--watched", is_flag=True, help="Seen, without a rating. It is not recommended again.")
@click.option("--dismiss", "dismissed", is_flag=True, help="Not interested. It is not recommended again.")
@click.option("--want", "wants", is_flag=True, help="Put it on the watchlist.")
@click.option("--remove", is_flag=True, help="Take back the rating, or the mark that is named with it.")
@shows_result
@pass_graph
def rate(graph: Graph, user: str, title: str, stars: float | None, remove: bool, **marks: bool) -> DataFrame:
    """Rate a movie with 0.5 to 5 stars, or mark it. The next list shows the change.

    A new id creates the user. In place of TITLE, a movie's id is written as id:50.

    \b
    Example:
      graphrec rate --user me "Toy Story" 4.5
      graphrec rate --user me "Fargo" --dismiss
      graphrec rate --user me "Toy Story" --remove
    """
    kinds = [kind for kind, given in marks.items() if given]
    if len(kinds) == 1 and stars is None:
        return (graph.unmark if remove else graph.mark)(user, title, kinds[0])
    if not kinds and remove and stars is None:
        return graph.unrate(user, title)
    if not kinds and not remove and stars is not None:
        return graph.rate(user, title, stars)
    raise click.UsageError("Give one of STARS, --watched, --dismiss, --want and --remove.")


@click.command()
@user
@click.argument("titles", metavar="TITLE...", nargs=-1, required=True)
@shows_result
@pass_graph
def predict(graph: Graph, user: str, titles: tuple[str, ...]) -> DataFrame:
    """Show the stars that a user is expected to give.

    \b
    Example:
      graphrec predict --user 196 "Star Wars"
    """
    return graph.predict(user, titles)


@click.command()
@user
@shows_result
@pass_graph
def history(graph: Graph, user: str) -> DataFrame:
    """Show what a user rated, watched, wants and dismissed.

    \b
    Example:
      graphrec history --user 196
    """
    entries = graph.history(user)
    return _with_dates(entries) if is_for_reading() else entries


def _with_dates(entries: DataFrame) -> DataFrame:
    """The day is UTC's, because an export's dates are stored as midnight there."""
    from pandas import to_datetime

    moments = to_datetime(entries["timestamp"].astype("Int64"), unit="s", errors="coerce")
    return entries.drop(columns="timestamp").assign(
        date=moments.astype("str").str.replace(" .*", "", regex=True)
    )


@click.command()
@click.argument("titles", metavar="TITLE...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Let them be listed again.")
@shows_result
@pass_graph
def hide(graph: Graph, titles: tuple[str, ...], undo: bool) -> DataFrame:
    """Keep movies out of everyone's lists. Their ratings still teach.

    \b
    Example:
      graphrec hide "Toy Story" id:50
      graphrec hide "Toy Story" --undo
    """
    return graph.hide(titles, undo=undo)


COMMANDS = [rate, predict, history, hide]
