"""Accuracy on the next period, beside peers. `--validation` replays the ten periods before the test."""

import argparse
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks.common import print_table
from benchmarks.protocols import REPLAYS
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.items.trends import DAY
from graphrec.algorithms.ratings import LIKED, Ratings
from graphrec.evaluation.compare import compare
from graphrec.recommend.evaluating import trainers

WINDOWS = (1, 3, 7, 30, 90, 365)
ALS_SETTINGS = ((8, 20), (64, 30))
"""Factors and regularisation. Sparse audiences favour the small model."""
OURS = {"Most liked ever": "popular", "Taste alone": "items-taste", "`trending`": "trending"}


def most_liked_lately(train: Ratings, days: int) -> Hops:
    lately = train.only(train.times > train.times.max() - days * DAY)
    likes = csr_array(lately.likes.sum(axis=0)[None])
    return Hops(csr_array(np.ones((len(train.users), 1))), likes, 0.5)


def als(train: pd.DataFrame, users: list[str], n: int, *, factors: int, penalty: float) -> dict[str, Any]:
    """implicit's alternating least squares, in the form that `evaluate` takes anyone's model."""
    rows, user_ids = train["userId"].factorize()
    columns, movie_ids = train["movieId"].factorize()
    seen = csr_matrix(((train["rating"] >= LIKED - 1).astype(float), (rows, columns)))
    with threadpool_limits(1, "blas"):  # implicit runs its own threads, and asks for this.
        model = AlternatingLeastSquares(factors, penalty, alpha=2, iterations=10, random_state=0)
        model.fit(seen, show_progress=False)
    asked = user_ids.get_indexer(users)
    listed, _ = model.recommend(asked, seen[asked], N=n)
    return {user: movie_ids[movies] for user, movies in zip(users, listed, strict=True)}


def figures(ratings: Ratings, share: float) -> dict[str, Any]:
    """Each peer is shown with the setting that did best in hindsight, which favours the peer."""
    windows = {f"{days} d": partial(most_liked_lately, days=days) for days in WINDOWS}
    models = {f"ALS {size}": partial(als, factors=size, penalty=penalty) for size, penalty in ALS_SETTINGS}
    methods = trainers([*OURS.values(), "items"], "replay") | windows
    results = compare(ratings, methods, "replay", share=share, stars=False, models=models).summary
    ndcg = results[results["metric"] == "ndcg"].set_index("method")
    window = ndcg.loc[ndcg["value"][list(windows)].idxmax()]
    return (
        {"Lists": window["users"], "implicit ALS": f"{ndcg['value'][list(models)].max():.4f}"}
        | {"Best window": f"{window['value']:.4f} ({window.name})"}
        | {title: f"{ndcg['value'][name]:.4f}" for title, name in (OURS | {"`items`": "items"}).items()}
        | {"Lead over the window": f"{-window['difference_high']:+.3f} to {-window['difference_low']:+.3f}"}
    )


def main(validation: bool) -> None:
    rows = []
    for name, load in REPLAYS.items():
        ratings = load()
        if validation:
            ratings = ratings.only(ratings.times <= np.quantile(ratings.times, 0.8))
        rows.append({"nDCG@10": name} | figures(ratings, 0.25 if validation else 0.2))
    print_table(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validation", action="store_true")
    main(parser.parse_args().validation)
