"""The recommenders that `items` is measured against, and their tuning on validation data."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from numpy.typing import NDArray
from scipy import linalg
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from graphrec.algorithms.ratings import Ratings
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.metrics import accuracy_by_user

Settings = dict[str, Any]
Peer = Callable[..., NDArray]

SIGNALS: dict[str, Callable[[Ratings], csr_array]] = {
    "rated": lambda train: train.with_values(train.stars.data > 0),
    "stars": lambda train: train.with_values(train.stars.data / 5),
    "stars squared": lambda train: train.with_values((train.stars.data / 5) ** 2),
    "3+ stars": lambda train: train.with_values(train.stars.data >= 3),
    "liked": lambda train: train.likes,
}


def fit_als(train: Ratings, signal: str, **settings: Any) -> AlternatingLeastSquares:
    with threadpool_limits(1, "blas"):  # implicit runs its own threads, and asks for this.
        model = AlternatingLeastSquares(random_state=0, **settings)
        model.fit(csr_matrix(SIGNALS[signal](train)), show_progress=False)
    return model


def als(train: Ratings, **settings: Any) -> NDArray:
    """Users x movies scores from implicit's alternating least squares."""
    model = fit_als(train, **settings)
    return model.user_factors @ model.item_factors.T


def ease(train: Ratings, signal: str, ridge: float) -> NDArray:
    """Users x movies scores from EASE (Steck 2019), with every weight kept."""
    history = SIGNALS[signal](train).toarray()
    inverse = linalg.inv(
        history.T @ history + ridge * np.eye(history.shape[1], dtype=np.float32), assume_a="pos"
    )
    return history - history @ inverse / inverse.diagonal()


PEERS: dict[str, Peer] = {"implicit ALS": als, "EASE": ease}
STEPS: dict[str, Sequence[Any]] = {
    "signal": list(SIGNALS),
    "regularization": (1, 10, 20, 30, 45, 60, 100),
    "alpha": (0.5, 1, 1.5, 2, 3, 5, 10),
    "factors": (16, 32, 64, 128, 256),
    "iterations": (5, 10, 15, 30),
    "ridge": (50, 100, 200, 300, 500, 800, 1200, 2000),
}
STARTS: dict[str, Settings] = {
    "implicit ALS": {"signal": "3+ stars", "regularization": 30, "alpha": 2, "factors": 64, "iterations": 10},
    "EASE": {"signal": "stars squared", "ridge": 500},
}


def _als_settings(*values: Any) -> Settings:
    return dict(zip(STARTS["implicit ALS"], values, strict=True))


# What `python -m benchmarks.accuracy --tune` chooses.
TUNED: dict[str, dict[str, Settings]] = {
    "ML-100K random": {
        "implicit ALS": _als_settings("3+ stars", 20, 2, 128, 10),
        "EASE": {"signal": "stars squared", "ridge": 200},
    },
    "ML-100K latest": {
        "implicit ALS": _als_settings("liked", 20, 3, 64, 15),
        "EASE": {"signal": "stars squared", "ridge": 200},
    },
    "ML-1M random": {
        "implicit ALS": _als_settings("stars squared", 30, 2, 256, 30),
        "EASE": {"signal": "stars", "ridge": 500},
    },
    "ML-1M Anelli": {
        "implicit ALS": _als_settings("3+ stars", 30, 1.5, 256, 30),
        "EASE": {"signal": "stars squared", "ridge": 800},
    },
}


def peer_ndcg(exam: Exam, scores: NDArray) -> float:
    """nDCG@10 of a users x movies matrix, on the same candidates as graphrec's methods."""
    scores = np.where(exam.seen.toarray() | ~exam.allowed, -np.inf, scores[exam.users])
    best = np.argpartition(-scores, 10, axis=1)[:, :10]
    order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1)
    return float(accuracy_by_user(np.take_along_axis(best, order, axis=1), exam.relevant)["ndcg"].mean())


def tune(peer: str, exam: Exam) -> Settings:
    """Move one setting at a time by one step, until no move helps."""
    tried: dict[str, float] = {}

    def quality(settings: Settings) -> float:
        if repr(settings) not in tried:
            tried[repr(settings)] = peer_ndcg(exam, PEERS[peer](exam.train, **settings))
        return tried[repr(settings)]

    best, before = STARTS[peer], None
    while best != before:
        before = best
        for name in before:
            step = STEPS[name].index(best[name])
            nearby = STEPS[name][max(step - 1, 0) : step + 2]
            best = max([best, *(best | {name: value} for value in nearby)], key=quality)
    return best
