"""Fitting and scoring `items` on ML-1M beside implicit's ALS. `--large` times 32 million made-up ratings."""

import argparse
import resource
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks.common import print_table, timed
from benchmarks.peers import TUNED, Settings, fit_als
from benchmarks.protocols import movielens, undated
from benchmarks.synthetic import synthetic_ratings
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import ItemModel, item_hops
from graphrec.algorithms.popularity import prior
from graphrec.algorithms.ranking import Lists, rank
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.stars import fit_stars


def score_all(ratings: Ratings, model: ItemModel) -> Lists:
    return rank(item_hops(ratings, model), prior(ratings), ratings.stars, 10)


def compared(work: str, ours: float, theirs: float) -> dict[str, Any]:
    return {"ML-1M": work, "graphrec (s)": ours, "implicit (s)": theirs, "times faster": theirs / ours}


def beside_implicit(name: str, settings: Settings) -> list[dict[str, Any]]:
    ratings = undated(movielens("ml-1m"))
    users, seen = np.arange(len(ratings.users)), csr_matrix(ratings.stars)
    our_fit, model = timed(lambda: fit_items(ratings), 3)
    their_fit, als = timed(lambda: fit_als(ratings, **settings))
    our_lists, _ = timed(lambda: score_all(ratings, model), 5)
    with threadpool_limits(1, "blas"):
        on_one_thread, _ = timed(lambda: als.recommend(users, seen, 10), 5)
    their_lists = min(on_one_thread, timed(lambda: als.recommend(users, seen, 10), 5)[0])
    return [
        compared(f"fit, {name} ALS", our_fit, their_fit),
        compared(f"top 10 for all, {name} ALS", our_lists, their_lists),
    ]


def alone(name: str, ratings: Ratings) -> dict[str, Any]:
    fitting, model = timed(lambda: fit_items(ratings))
    fitting_stars, stars = timed(lambda: fit_stars(ratings))
    history = ratings.stars[[0]]
    predicting, _ = timed(lambda: stars.predict(history.indices, history.data, [0]), 99)
    return {
        "data": name,
        "fit items (s)": fitting,
        "edges": f"{model.weights.nnz:,}",
        "top 10 for all (s)": timed(lambda: score_all(ratings, model))[0],
        "fit stars (s)": fitting_stars,
        "predict (ms)": 1000 * predicting,
    }


def large() -> Ratings:
    dataset = synthetic_ratings(32_000_000, 200_000, 87_000)
    return Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    if parser.parse_args().large:
        row = alone("32M synthetic", large())
        print_table([row | {"peak (GB)": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}])
    else:
        best = TUNED["ML-1M random"]["implicit ALS"]
        quick = best | {"factors": 64, "iterations": 10}
        print_table(beside_implicit("best", best) + beside_implicit("quick", quick))
        print_table([alone(name, movielens(name)) for name in ("ml-100k", "ml-latest-small", "ml-1m")])


if __name__ == "__main__":
    main()
