"""Measuring methods on held-out ratings. The stored graph is only read."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from graphrec.api.checks import as_texts, check_count
from graphrec.api.session import FilePath, Session
from graphrec.errors import InputError

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings
    from graphrec.evaluation.splits import Split

Table: TypeAlias = FilePath | pd.DataFrame
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


class Evaluating(Session):
    def evaluate(
        self,
        methods: str | Iterable[str] = ("items", "neighbours", "community", "popular"),
        *,
        split: str = "random",
        n: int = 10,
        seed: int = 0,
        share: float = 0.2,
        known: int = 0,
        train: Table | None = None,
        test: Table | None = None,
        scale: str | tuple[float, float] | None = None,
        plot: FilePath | None = None,
    ) -> pd.DataFrame:
        """Train each method on some ratings, and measure its top `n` on the others.

        `split` is "random", "latest" (each user's), "time" (one moment for all) or "new-users" (who keep
        `known` ratings), and holds back `share`. Or give the `test` ratings: the rest of the graph is
        then the training part, unless `train` is given too, which needs no database.
        Returns method, metric, value, low, high (a 95% interval) and users, and draws them in `plot`.
        """
        from graphrec.evaluation.compare import evaluate

        check_count(n)
        if plot and (Path(plot).suffix.lower() not in PLOT_SUFFIXES or not Path(plot).parent.is_dir()):
            raise InputError(f"{plot}: a plot is a {', '.join(PLOT_SUFFIXES)} file in a folder that exists.")
        if test is None and (train is not None or scale):
            raise InputError("--train and --scale go with --test.")
        if test is not None and split != "random":
            raise InputError("--test is the split, so it does not go with --split.")
        given = None if test is None else self._given_split(train, test, scale)
        ratings = given.train if given else self._reader.ratings()
        results = evaluate(ratings, as_texts(methods), given or split, n, seed, share=share, known=known)
        if plot:
            from graphrec.evaluation.plot import plot_evaluation

            plot_evaluation(results, f"Top {n}, {'given' if given else split} split").savefig(plot)
        return results

    def _given_split(
        self, train: Table | None, test: Table, scale: str | tuple[float, float] | None
    ) -> "Split":
        from graphrec.evaluation.splits import given_split

        training = self._reader.ratings() if train is None else _read(train, scale, may_be_likes=True)
        # Beside a training part with stars, a test part of one value is still stars.
        return given_split(training, _read(test, scale, may_be_likes=bool((training.stars.data == 5).all())))


def _read(table: Table, scale: str | tuple[float, float] | None, *, may_be_likes: bool) -> "Ratings":
    from graphrec.algorithms.ratings import Ratings
    from graphrec_loader.ratings import read_ratings

    dataset = read_ratings(table, scale=scale, constant_means_likes=may_be_likes)
    return Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)
