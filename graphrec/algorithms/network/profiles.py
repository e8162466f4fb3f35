"""Demographic profiles. Users who share one are interchangeable, so the graph links profiles."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from graphrec.algorithms.cliques import clique_members
from graphrec.algorithms.network.similarity import nearest
from graphrec.algorithms.vectors import sets_from_labels, unit_rows

ATTRIBUTES = ["ageBand", "gender", "occupation"]
AGE_BANDS = ("under 18", "18-24", "25-34", "35-44", "45-49", "50-55", "56+")
_BAND_STARTS = (18, 25, 35, 45, 50, 56)
# Two of three in common is 0.67, and one of three 0.33. A lone known attribute that agrees is 0.58.
_LEAST_COSINE = 0.55


@dataclass(frozen=True)
class Profiles:
    """`table` has ageBand, gender, occupation (NA if unknown) and size. `of_user` is a row of it, or -1."""

    table: pd.DataFrame
    of_user: NDArray[np.int32]


def age_band(age: float) -> str:
    """The age's band in MovieLens 1M."""
    return AGE_BANDS[bisect_right(_BAND_STARTS, age)]


def find_profiles(users: pd.DataFrame) -> Profiles:
    """The distinct profiles, in sorted order, of the users of whom anything is known."""
    users = users.reindex(columns=["age", "gender", "occupation"])
    bands = users["age"].astype(object).map(age_band, na_action="ignore")
    attributes = users.assign(ageBand=bands)[ATTRIBUTES].astype("str")
    known = attributes.notna().any(axis=1).to_numpy()
    groups = attributes[known].groupby(ATTRIBUTES, dropna=False)
    of_user = np.full(len(users), -1, np.int32)
    of_user[known] = groups.ngroup()
    return Profiles(groups.size().reset_index(name="size"), of_user)


def profile_vectors(table: pd.DataFrame, queries: pd.DataFrame | None = None) -> csr_array:
    """Unit one-hot rows for the table's profiles, or for queries in the same columns.

    Letter case is ignored, and a value that no profile has counts as unknown.
    """
    rows = (table if queries is None else queries).reindex(columns=ATTRIBUTES)
    parts = []
    for attribute in ATTRIBUTES:
        values = pd.Index(_folded(table[attribute]).dropna().unique()).sort_values()
        part = sets_from_labels(values.get_indexer(_folded(rows[attribute])))
        part.resize(len(values), len(rows))
        parts.append(part.T.astype(np.float32))
    return csr_array(unit_rows(csr_array(hstack(parts))))


def _folded(values: pd.Series) -> pd.Series:
    return values.astype("str").str.casefold()


def profile_similarity(table: pd.DataFrame, queries: pd.DataFrame | None = None) -> csr_array:
    """The cosine from each profile (or query) to the other profiles that agree on two attributes.

    Where only one attribute is known, agreeing on that is enough.
    """
    asked = None if queries is None else profile_vectors(table, queries)
    return nearest(profile_vectors(table), threshold=_LEAST_COSINE, queries=asked)


def demographic_features(profiles: Profiles) -> csr_array:
    """Each user's unit one-hot row, or zeros where nothing is known."""
    return _per_user(profiles, profile_vectors(profiles.table))


def demographic_members(
    profiles: Profiles, k: int, method: str = "percolation", engine: str = "fast"
) -> csr_array:
    """Users x communities, exactly as the graph between the users themselves would give."""
    similar, sizes = profile_similarity(profiles.table), profiles.table["size"].to_numpy()
    return _per_user(profiles, clique_members(similar, k, method=method, engine=engine, sizes=sizes))


def _per_user(profiles: Profiles, per_profile: csr_array) -> csr_array:
    return csr_array(sets_from_labels(profiles.of_user).T @ per_profile).sorted_indices()
