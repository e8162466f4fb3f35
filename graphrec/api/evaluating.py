"""Measuring methods on held-out ratings. The stored graph is only read."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from graphrec.api.checks import as_texts, check_count
from graphrec.api.session import FilePath, Session
from graphrec.errors import InputError
from graphrec.store.datasets import read_scale

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings
    from graphrec.evaluation.splits import Split
    from graphrec_loader.dataset import Dataset

Table: TypeAlias = FilePath | pd.DataFrame
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


class Evaluating(Session):
    def evaluate(
        self,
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
        """Train each method on some ratings, and measure its top `n` on the others.

        `split` is "random" (the default), "latest" (each user's), "time" (one moment for all) or "new-users"
        (who keep `known` ratings, by default none), and holds back `share`, by default 0.2. Or give the
        `test` ratings: the rest of the graph is then the training part, unless `train` is given too, which
        needs no database.
        Returns method, metric, value, low, high (a 95% interval) and users, and draws them in `plot`.
        """
        from graphrec.evaluation.compare import evaluate

        check_count(n)
        if plot and (Path(plot).suffix.lower() not in PLOT_SUFFIXES or not Path(plot).parent.is_dir()):
            raise InputError(f"{plot}: a plot is a {', '.join(PLOT_SUFFIXES)} file in a folder that exists.")
        if test is None and (train is not None or scale):
            raise InputError("--train and --scale go with --test.")
        if test is not None and (split is not None or share is not None):
            raise InputError("--test is the split, so it does not go with --split or --share.")
        if known is not None and split != "new-users":
            raise InputError("--known goes with --split new-users.")
        split, share = "random" if split is None else split, 0.2 if share is None else share
        given = None if test is None else self._given_split(train, test, scale)
        ratings = given.train if given else self._reader.ratings()
        results = evaluate(ratings, as_texts(methods), given or split, n, seed, share=share, known=known or 0)
        if plot:
            from graphrec.evaluation.plot import plot_evaluation

            plot_evaluation(results, f"Top {n}, {'given' if given else split} split").savefig(plot)
        return results

    def _given_split(
        self, train: Table | None, test: Table, scale: str | tuple[float, float] | None
    ) -> "Split":
        from graphrec.evaluation.splits import given_split
        from graphrec_loader.ratings import read_ratings

        if train is None:
            training, earlier = self._reader.ratings(), read_scale(self._reader.database)
        else:
            dataset = read_ratings(train, scale=scale)
            training, earlier = _as_ratings(dataset), dataset.scale
        return given_split(training, _as_ratings(read_ratings(test, scale=scale, earlier_scale=earlier)))


def _as_ratings(dataset: "Dataset") -> "Ratings":
    from graphrec.algorithms.ratings import Ratings

    return Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)
