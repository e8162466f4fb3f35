"""`graphrec load`."""

from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.base import pass_graph, shows_result
from graphrec.cli.options import parse_pairs
from graphrec.cli.output import is_for_reading

if TYPE_CHECKING:
    from collections.abc import Callable

    from pandas import DataFrame

    from graphrec.graph import Graph

MOST_SKIPPED_SHOWN = 20

no_build = click.option("--no-build", is_flag=True, help="Skip building what the default method needs.")
enrich_only = click.option("--enrich-only", is_flag=True, help="Add no films beyond those in the graph.")
merge = click.option(
    "--merge", is_flag=True, help="The ids mean the same as in the data set that the graph holds."
)


def column_option(names: str) -> Callable[[Any], Any]:
    return click.option(
        "--column",
        "columns",
        metavar="NAME=HEADER",
        multiple=True,
        callback=parse_pairs,
        help=f"The header of {names}. Repeatable.",
    )


@click.group()
def load() -> None:
    """Put data into the graph. Loading the same thing twice changes nothing.

    \b
    Example:
      graphrec load movielens
    """


@load.command()
@click.argument("path", required=False)
@click.option("--variant", metavar="100k|1m|10m|20m|25m|32m|small", help="What to download. [default: 100k]")
@no_build
@shows_result
@pass_graph
def movielens(graph: Graph, path: str | None, variant: str | None, no_build: bool) -> DataFrame:
    """Load MovieLens from a folder or zip, or download it.

    \b
    Example:
      graphrec load movielens --variant 1m
    """
    return graph.load_movielens(path, variant, build=not no_build)


@load.command()
@click.argument("file")
@click.option("--movies", metavar="FILE", help="A table of ids with titles, years, genres and IMDb ids.")
@click.option("--users", metavar="FILE", help="A table of ids with ages, genders and occupations.")
@click.option("--scale", metavar="LO:HI", help="The lowest and highest rating, if they are not 0.5-5 stars.")
@column_option("user, item, rating or timestamp")
@merge
@no_build
@shows_result
@pass_graph
def ratings(graph: Graph, file: str, no_build: bool, **options: Any) -> DataFrame:
    """Load your own ratings or likes, as CSV, TSV or Parquet.

    FILE may also be the folder of a RecBole data set, or of Kaggle's The Movies Dataset.
    A later file adds to the graph. Of two ratings of one movie by one user, the later wins.

    \b
    Example:
      graphrec load ratings ratings.csv --movies movies.csv
      graphrec load ratings scores.tsv.gz --scale 1:10 --column user=Customer
    """
    return graph.load_ratings(file, build=not no_build, **options)


@load.command()
@click.argument("file")
@click.option("--movies", metavar="FILE", help="The catalogue, as for `load movies`.")
@column_option("user, item, time, event, progress, percent, plays or rating")
@click.option(
    "--event",
    "words",
    metavar="WORD=EVENT",
    multiple=True,
    callback=parse_pairs,
    help="What a word of the log means: play, finish, like, dislike, rate or ignore. Repeatable.",
)
@merge
@no_build
@shows_result
@pass_graph
def events(graph: Graph, file: str, no_build: bool, **options: Any) -> DataFrame:
    """Load a log of plays, finishes, likes, dislikes and ratings.

    Its columns are user and item, and any of time, event, progress, plays and rating.
    Lists stay up while a later log is added.

    \b
    Example:
      graphrec load events log.csv --movies films.csv
      graphrec load events today.csv --event trailer=ignore --event thumbs_up=like
    """
    return graph.load_events(file, build=not no_build, **options)


@load.command()
@click.argument("file")
@column_option("item, title, plot or another detail")
@merge
@no_build
@shows_result
@pass_graph
def movies(graph: Graph, file: str, no_build: bool, **options: Any) -> DataFrame:
    """Add and correct films. They need no ratings to be listed.

    The columns are an id, and any of title, year, genres, plot, runtime, directors, writers, cast,
    availableFrom, availableUntil and hidden.

    \b
    Example:
      graphrec load movies films.csv
    """
    return graph.load_movies(file, build=not no_build, **options)


@load.command()
@click.argument("path")
@click.option("--user", metavar="ID", default="me", show_default=True, help="Whose history it becomes.")
@click.option("--all", "everything", is_flag=True, help="List the films that matched too.")
@shows_result
@pass_graph
def history(graph: Graph, path: str, user: str, everything: bool) -> DataFrame:
    """Load your export from a film site, and list what did not match.

    It may be from Letterboxd, IMDb, Netflix, Trakt, TMDB or MovieLens.org: a zip, a folder or one file.
    With GRAPHREC_TMDB_TOKEN set, the films that the catalogue lacks are added from TMDB.

    \b
    Example:
      graphrec load history letterboxd-export.zip --user me
    """
    films = graph.load_history(path, user)[
        ["title", "year", "rating", "outcome", "movieId", "reason", "takenAs"]
    ]
    if everything:
        return films
    films = films[films["movieId"].isna()].drop(columns=["movieId", "takenAs"])
    skipped = films["outcome"] == "skipped"
    if is_for_reading() and skipped.sum() > MOST_SKIPPED_SHOWN:
        click.echo(f"Skipped {skipped.sum():,} rows, such as episodes. --all lists them.", err=True)
        return films[~skipped]
    return films


@load.command()
@click.argument("path", required=False)
@click.option(
    "--min-votes",
    type=click.IntRange(0),
    default=1000,
    show_default=True,
    help="Add only films with this many votes.",
)
@enrich_only
@no_build
@shows_result
@pass_graph
def imdb(graph: Graph, path: str | None, min_votes: int, enrich_only: bool, no_build: bool) -> DataFrame:
    """Add IMDb's films, people and ratings from a folder, or download them.

    IMDb's files are for personal and non-commercial use.

    \b
    Example:
      graphrec load imdb --min-votes 5000
    """
    return graph.load_imdb(path, min_votes=min_votes, add_movies=not enrich_only, build=not no_build)


@load.command()
@click.argument("path", required=False)
@click.option("--api", is_flag=True, help="Ask TMDB about the graph's movies. Needs GRAPHREC_TMDB_TOKEN.")
@enrich_only
@no_build
@shows_result
@pass_graph
def tmdb(graph: Graph, path: str | None, api: bool, enrich_only: bool, no_build: bool) -> DataFrame:
    """Add TMDB's films, people, keywords, plots and companies.

    PATH is TMDB 5000 or The Movies Dataset, both from Kaggle.

    \b
    Example:
      graphrec load tmdb archive.zip
      graphrec load tmdb --api
    """
    return graph.load_tmdb(path, api=api, add_movies=not enrich_only, build=not no_build)


COMMANDS = [load]
