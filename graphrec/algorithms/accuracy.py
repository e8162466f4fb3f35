"""How well lists match what people went on to like."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def accuracy_by_user(listed: NDArray, relevant: csr_array) -> dict[str, NDArray]:
    """Each user's figures, from their list (-1 padded) and their row of `relevant`, which is not empty.

    nDCG and MAP are relative to the best list of that length. Recall is a share of all relevant movies.
    """
    users, n = listed.shape
    hits = (relevant[np.arange(users)[:, None], np.maximum(listed, 0)].toarray() != 0) & (listed >= 0)
    wanted, found = np.diff(relevant.indptr), hits.sum(axis=1)
    reachable, places = np.minimum(wanted, n), np.arange(1, n + 1)
    gains = 1 / np.log2(places + 1)
    return {
        "ndcg": hits @ gains / np.cumsum(gains)[reachable - 1],
        "precision": found / n,
        "recall": found / wanted,
        "map": (hits * hits.cumsum(axis=1) / places).sum(axis=1) / reachable,
        "hit_rate": (found > 0).astype(float),
    }
