"""Measuring methods on held-out ratings. The stored graph is only read."""

import logging
import time
from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from graphrec.checks import FilePath, as_texts, check_count
from graphrec.errors import InputError
from graphrec.recommend.method import Method
from graphrec.recommend.methods import method_named, method_names
from graphrec.session import Session
from graphrec.store.loading.datasets import read_scale
from graphrec.store.reading.content import export_content

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings
    from graphrec.evaluation.compare import Evaluation, Trainer
    from graphrec.evaluation.outside import Model
    from graphrec.evaluation.splits import Split
    from graphrec_loader.dataset import Dataset

type Table = FilePath | pd.DataFrame
type Content = tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]
"""The movies, credits and tags."""
log = logging.getLogger("graphrec")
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
    models: Mapping[str, Model] | None = None,
    per_user: bool = False,
) -> pd.DataFrame:
    """Train each method on some ratings, and measure its top `n` on the others."""
    check_count(n)
    names = as_texts(methods)
    for name in names:
        _method(name)
    if plot and (Path(plot).suffix.lower() not in PLOT_SUFFIXES or not Path(plot).parent.is_dir()):
        raise InputError(f"{plot}: a plot is a {', '.join(PLOT_SUFFIXES)} file in a folder that exists.")
    if test is None and (train is not None or scale):
        raise InputError("--train and --scale go with --test.")
    if test is not None and (split is not None or share is not None):
        raise InputError("--test is the split, so it does not go with --split or --share.")
    _check_known(split, known)
    given = None if test is None else _given_split(session, train, test, scale)
    ratings = given.train if given else session.ratings()
    split = "given" if given else _split_name(ratings, split)
    content = None if train is not None else export_content(session.database)
    found = compare_methods(
        ratings,
        names,
        given or split,
        n,
        seed,
        content=content,
        share=0.2 if share is None else share,
        known=known or 0,
        models=models,
    )
    if plot:
        from graphrec.evaluation.plot import plot_evaluation

        plot_evaluation(found.summary, f"Top {n}, {split} split").savefig(plot)
    return found.scores if per_user else found.summary


def splits(
    session: Session, split: str | None = None, *, seed: int = 0, share: float = 0.2, known: int | None = None
) -> pd.DataFrame:
    """The training and test ratings that `evaluate` uses with the same arguments."""
    from graphrec.evaluation.splits import make_splits

    _check_known(split, known)
    ratings = session.ratings()
    parts = make_splits(ratings, _split_name(ratings, split), share, seed, known or 0)
    return pd.concat([part.table() for part in parts], ignore_index=True)


def compare_methods(
    ratings: Ratings,
    names: Iterable[str] = ("items", "popular"),
    split: str | Split = "random",
    *arguments: int,
    content: Content | None = None,
    **options: Any,
) -> Evaluation:
    """`compare`, for methods by name. Anyone's `models` bring `items` with them, and a replay `trending`."""
    from graphrec.evaluation.compare import compare

    names = [*names, *["items"] * bool(options.get("models")), *["trending"] * (split == "replay")]
    if not names:
        raise InputError(f"There is nothing to measure. Choose from {', '.join(method_names())}.")
    return compare(ratings, trainers(names, split, content), split, *arguments, **options)


def trainers(
    names: Iterable[str], split: str | Split = "random", content: Content | None = None
) -> dict[str, Trainer]:
    """Each method as a function of a split's training ratings. Tuned settings have seen the test part,
    so they are not used.
    """
    latest: list[Any] = [None, None]

    def trainer(name: str) -> Trainer:
        method = _method(name)
        train = method.trained_for_next if split == "replay" and name != "items-taste" else method.trained

        def trained(ratings: Ratings) -> Hops:
            if latest[0] is not ratings:
                latest[:] = ratings, cache(partial(_traits, ratings, content, split in ("replay", "time")))
            return train(ratings, latest[1])

        return trained

    return {name: trainer(name) for name in names}


def _traits(ratings: Ratings, content: Content | None, has_cut: bool) -> Traits:
    """Only of the movies that the split knows. Tags have no date, so they may be from after a cut."""
    from graphrec.algorithms.content.traits import Traits

    if content is None:
        return Traits.from_tables(ratings.movies.reset_index(names="movieId"))
    movies, credits, tags = (table[table["movieId"].isin(ratings.movies.index)] for table in content)
    return Traits.from_tables(movies, credits, None if has_cut else tags)


def _check_known(split: str | None, known: int | None) -> None:
    if known is not None and split != "new-users":
        raise InputError("--known goes with --split new-users.")


def _split_name(ratings: Ratings, split: str | None) -> str:
    from graphrec.evaluation.splits import default_split

    if split is not None:
        return split
    if (split := default_split(ratings, int(time.time()))) == "replay":
        log.info(
            "The audience is live, so its last fifth is replayed in time order. --split chooses another."
        )
    return split


def _method(name: str) -> Method:
    """A method of the registry, or one of the variants of the default that have names of their own."""
    from graphrec.recommend.methods.items import Items
    from graphrec.recommend.newcomers import Newcomers

    variants = {"items-recent": Items(recent=True), "items-taste": Items(), "demographics": Newcomers()}
    if name not in (names := [*method_names(), *variants]):
        raise InputError(f'There is no method called "{name}". Choose from {", ".join(names)}.')
    return variants.get(name) or method_named(name)()


def _given_split(
    session: Session, train: Table | None, test: Table, scale: str | tuple[float, float] | None
) -> Split:
    from graphrec.evaluation.splits import given_split
    from graphrec_loader.formats.ratings import read_ratings

    if train is None:
        training, earlier = session.ratings(), read_scale(session.database)
    else:
        dataset = read_ratings(train, scale=scale)
        training, earlier = _as_ratings(dataset), dataset.scale
    return given_split(training, _as_ratings(read_ratings(test, scale=scale, earlier_scale=earlier)))


def _as_ratings(dataset: Dataset) -> Ratings:
    from graphrec.algorithms.ratings import Ratings

    for note in dataset.notes:
        log.info("%s", note)
    return Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)
