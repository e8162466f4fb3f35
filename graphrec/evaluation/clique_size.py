"""Chooses the clique size k by how well its communities recommend on a validation split."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from tqdm import tqdm

from graphrec.algorithms.cliques import clique_sweep
from graphrec.algorithms.groups.community import community_hops
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.groups.leanings import leaning_hops
from graphrec.algorithms.groups.nesting import NICHE_STEPS, Nesting
from graphrec.algorithms.network.default_graph import USUAL_K, user_graph
from graphrec.algorithms.network.profiles import demographic_features, demographic_members, find_profiles
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import Vectors, sample_of
from graphrec.errors import InputError, LimitError
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.splits import Split, random_split

KS = range(3, 15)
MOST_JUDGES = 5000
"""Lists are measured for at most this many users."""

log = logging.getLogger("graphrec")


def choose_k(ratings: Ratings, on: str, method: str, similarity: Mapping[str, Any]) -> int:
    """The k with the best nDCG@10; of equals, the nearest to 11.

    `similarity` has the options of the stored graph: raw, neighbours, threshold and keep_dates.
    """
    log.info("Choosing k: holding back a fifth of each user's ratings.")
    scores = ndcg_by_k(ratings, on, method, similarity)
    if not scores:
        log.info("No k from %d to %d can be scored on these ratings, so k is %d.", KS[0], KS[-1], USUAL_K)
        return USUAL_K
    best = max(scores, key=lambda k: (scores[k], -abs(k - USUAL_K)))
    log.info("Validation nDCG@10 by k: %s.", ", ".join(f"{k}: {x:.3f}" for k, x in scores.items()))
    log.info("Chose k = %d.", best)
    return best


def ndcg_by_k(ratings: Ratings, on: str, method: str, similarity: Mapping[str, Any]) -> dict[int, float]:
    """The graph, communities and lists come from the training part. A k with none or too many is left out."""
    split = random_split(ratings)
    judges = sample_of(len(ratings.users), MOST_JUDGES)
    try:
        exam = Exam.of(Split(split.train, split.test.only(np.isin(split.test.rows, judges))))
    except InputError:
        return {}
    if on == "demographics":
        features, members = _by_demographics(exam.train, method)
    else:
        features, members = _by_ratings(exam.train, method, similarity)
    scores = {}
    for k in tqdm([k for k in KS if k in members], "Scoring each k", leave=False, disable=None, delay=2):
        if members[k].shape[1]:
            with suppress(LimitError):
                grouping = Grouping(f"k={k}", members[k], features)
                if on == "demographics":
                    hops = community_hops(grouping, exam.train)
                else:
                    nesting = Nesting.around(k, members) if method == "percolation" else Nesting()
                    hops = leaning_hops(grouping, nesting, exam.train)
                scores[k] = exam.ndcg(hops)
    return scores


def _by_demographics(train: Ratings, method: str) -> tuple[Vectors | None, dict[int, csr_array]]:
    profiles = find_profiles(train.users)
    if profiles.table.empty:
        return None, {}
    return demographic_features(profiles), {k: demographic_members(profiles, k, method) for k in KS}


def _by_ratings(
    train: Ratings, method: str, similarity: Mapping[str, Any]
) -> tuple[Vectors, dict[int, csr_array]]:
    graph = user_graph(train, **similarity)
    vectors, stop = graph.space.place(train), KS.stop + NICHE_STEPS[-1] * (method == "percolation")
    # The smaller k, the more cliques there are to list.
    for smallest in KS[::2]:
        with suppress(LimitError):
            return vectors, clique_sweep(graph.similar, range(smallest, stop), method=method)
    return vectors, {}
