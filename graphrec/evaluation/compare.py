"""Compares methods on one split, or on the periods of a replay."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm import tqdm

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.stars import fit_stars
from graphrec.errors import InputError
from graphrec.evaluation import metrics
from graphrec.evaluation.exam import Exam as Exam
from graphrec.evaluation.exam import NoLikesError
from graphrec.evaluation.metrics import Estimate
from graphrec.evaluation.outside import Model, lister
from graphrec.evaluation.splits import PERIODS, Split, make_splits

log = logging.getLogger("graphrec")
Trainer = Callable[[Ratings], Hops]
DEFAULT = "items"
COLUMNS = ["method", "metric", "value", "low", "high", "users"]
PAIRED_COLUMNS = ["difference", "difference_low", "difference_high"]


@dataclass(frozen=True)
class Evaluation:
    """`summary` has each method's figures. `scores` has method, period, userId and each list's metrics."""

    summary: pd.DataFrame
    scores: pd.DataFrame


def compare(
    ratings: Ratings,
    methods: Mapping[str, Trainer],
    split: str | Split = "random",
    n: int = 10,
    seed: int = 0,
    *,
    share: float = 0.2,
    known: int = 0,
    stars: bool = True,
    models: Mapping[str, Model] | None = None,
) -> Evaluation:
    """Train each method on one part of the ratings, and measure its top `n` on the other.

    `methods` are functions from training ratings to their two hops, and `models` are anyone's, each by
    name. `split` is a name for `make_splits` that holds back `share`, or a ready `Split`, which replaces
    `ratings`. `known` is how many ratings the
    new-users split leaves each newcomer. With `stars`, the method "stars" has the errors of predicted stars.

    The summary has method, metric, value, low, high (a 95% interval) and users, who count once in each
    period. Beside `items`, other methods also have their difference from it, with a paired interval.
    """
    if n < 1:
        raise InputError(f"A list of {n} movies cannot be measured. Ask for 1 or more.")
    if known and split != "new-users":
        raise InputError("Known ratings only apply to the new-users split. Choose it, or leave them out.")
    listers = _listers(methods, models or {}, n)
    splits = make_splits(ratings, split, share, seed, known) if isinstance(split, str) else [split]
    scores, breadths, errors = [], defaultdict(list), []
    for part, exam in _exams(splits):
        if split == "replay":
            # A replay takes minutes, and a progress bar shows only in a terminal.
            log.info("Replaying period %d of %d.", exam.period, PERIODS)
        for name, lists_for in tqdm(listers.items(), "Evaluating", leave=False, disable=None):
            listed = lists_for(exam)
            labels = {"method": name, "period": exam.period, "userId": exam.user_ids}
            scores.append(pd.DataFrame(labels | metrics.accuracy_by_user(listed, exam.relevant)))
            breadths[name].append(exam.breadth(listed))
        if stars and part.train.has_stars and part.test.given.any():
            errors.append(_star_errors(part, seed))
    by_list = pd.concat(scores, ignore_index=True)
    rows = list(_list_figures(by_list, breadths))
    if errors:
        every = pd.concat(errors)
        raters = sum(period.index.nunique() for period in errors)
        rows += [_row("stars", metric, figure, raters) for metric, figure in _star_figures(every).items()]
    return Evaluation(pd.DataFrame(rows, columns=COLUMNS + PAIRED_COLUMNS), by_list)


def measure_stars(split: Split, seed: int = 0) -> dict[str, Estimate]:
    """RMSE and MAE of the predicted stars, over every test rating."""
    return _star_figures(_star_errors(split, seed))


def _listers(
    methods: Mapping[str, Trainer], models: Mapping[str, Model], n: int
) -> dict[str, Callable[[Exam], NDArray]]:
    if taken := models.keys() & {*methods, "stars"}:
        raise InputError(
            f'"{min(taken)}" is the name of one of graphrec\'s methods. Give your model another.'
        )

    def ours(method: Trainer) -> Callable[[Exam], NDArray]:
        return lambda exam: exam.lists(method(exam.train), n).movies

    # Outside models come first, so that a mistake in one shows before the slow fits.
    theirs = {name: lister(model, n) for name, model in models.items()}
    return theirs | {name: ours(method) for name, method in methods.items()}


def _exams(splits: Iterable[Split]) -> Iterator[tuple[Split, Exam]]:
    exam = None
    for split in splits:
        with suppress(NoLikesError):
            exam = Exam.of(split)
            yield split, exam
    if exam is None:
        raise NoLikesError


def _list_figures(scores: pd.DataFrame, breadths: Mapping[str, list[dict[str, Estimate]]]) -> Iterator[dict]:
    # One person's periods are not independent, so they are summed, and the intervals are over people.
    by_user = scores.drop(columns="period").assign(lists=1).groupby(["method", "userId"]).sum()
    for name, periods in breadths.items():
        sums = by_user.loc[name]
        counts = sums.pop("lists").to_numpy()
        for metric, values in sums.items():
            row = _row(name, metric, metrics.share(values.to_numpy(), counts), counts.sum())
            if DEFAULT in breadths and name != DEFAULT:
                gaps = (values - by_user.loc[DEFAULT][metric]).to_numpy()
                row |= zip(PAIRED_COLUMNS, metrics.mean(gaps, counts, lowest=-np.inf), strict=True)
            yield row
        for metric in periods[0]:
            figure = pd.DataFrame([period[metric] for period in periods]).mean(skipna=False)
            yield _row(name, metric, Estimate(*figure), counts.sum())


def _row(method: str, metric: str, figure: Estimate, users: int) -> dict[str, Any]:
    return dict(zip(COLUMNS, (method, metric, *figure, users), strict=True))


def _star_errors(split: Split, seed: int) -> pd.Series:
    train, test = (part.only(part.given) for part in (split.train, split.test))
    predicted = fit_stars(train, seed).predict_many(train.stars, test.rows, test.stars.indices)
    return pd.Series(predicted - test.stars.data, pd.Categorical.from_codes(test.rows, test.users.index))


def _star_figures(errors: pd.Series) -> dict[str, Estimate]:
    return metrics.star_errors(errors.to_numpy(), errors.index.factorize()[0])
