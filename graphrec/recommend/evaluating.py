"""Measuring methods on held-out ratings. The stored graph is only read."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from graphrec.checks import FilePath, as_texts, check_count
from graphrec.errors import InputError
from graphrec.recommend.method import Method
from graphrec.recommend.methods import method_named, method_names
from graphrec.recommend.resemblance import stored_traits
from graphrec.session import Session
from graphrec.store.loading.datasets import read_scale

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings
    from graphrec.evaluation.splits import Split
    from graphrec_loader.dataset import Dataset

Table: TypeAlias = FilePath | pd.DataFrame
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def evaluate(
    session: Session,
    methods: str | Iterable[str] = ("items", "neighbours", "community", "popular"),
    *,
    split: str | None = None,
    n: int = 10,
    seed: int = 0,
    share: float | None = None,
    known: int | None = None,
    train: Table | None = None,
    test: Table | None = None,
    scale: str | tuple[float, float] | None = None,
    plot: FilePath | None = None,
) -> pd.DataFrame:
    """Train each method on some ratings, and measure its top `n` on the others."""
    from graphrec.algorithms.content.traits import Traits
    from graphrec.evaluation import compare

    check_count(n)
    chosen = {name: _method(name) for name in as_texts(methods)}
    if plot and (Path(plot).suffix.lower() not in PLOT_SUFFIXES or not Path(plot).parent.is_dir()):
        raise InputError(f"{plot}: a plot is a {', '.join(PLOT_SUFFIXES)} file in a folder that exists.")
    if test is None and (train is not None or scale):
        raise InputError("--train and --scale go with --test.")
    if test is not None and (split is not None or share is not None):
        raise InputError("--test is the split, so it does not go with --split or --share.")
    if known is not None and split != "new-users":
        raise InputError("--known goes with --split new-users.")
    split, share = "random" if split is None else split, 0.2 if share is None else share
    given = None if test is None else _given_split(session, train, test, scale)
    ratings = given.train if given else session.ratings()
    catalogue = ratings.movies.reset_index(names="movieId")
    traits = cache(lambda: stored_traits(session) if train is None else Traits.from_tables(catalogue))
    trainers = {name: partial(method.trained, traits=traits) for name, method in chosen.items()}
    results = compare.evaluate(ratings, trainers, given or split, n, seed, share=share, known=known or 0)
    if plot:
        from graphrec.evaluation.plot import plot_evaluation

        plot_evaluation(results, f"Top {n}, {'given' if given else split} split").savefig(plot)
    return results


def _method(name: str) -> Method:
    """A method of the registry, or one of the two variants of the default that have names of their own."""
    from graphrec.recommend.methods.items import Items
    from graphrec.recommend.newcomers import Newcomers

    variants = {"items-recent": Items(recent=True), "demographics": Newcomers()}
    if name not in (names := [*method_names(), *variants]):
        raise InputError(f'There is no method called "{name}". Choose from {", ".join(names)}.')
    return variants.get(name) or method_named(name)()


def _given_split(
    session: Session, train: Table | None, test: Table, scale: str | tuple[float, float] | None
) -> "Split":
    from graphrec.evaluation.splits import given_split
    from graphrec_loader.formats.ratings import read_ratings

    if train is None:
        training, earlier = session.ratings(), read_scale(session.database)
    else:
        dataset = read_ratings(train, scale=scale)
        training, earlier = _as_ratings(dataset), dataset.scale
    return given_split(training, _as_ratings(read_ratings(test, scale=scale, earlier_scale=earlier)))


def _as_ratings(dataset: "Dataset") -> "Ratings":
    from graphrec.algorithms.ratings import Ratings

    return Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)
