"""What to show someone of whom only age and gender are known."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from graphrec.algorithms.blocks import ranges
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.popularity import like_counts
from graphrec.algorithms.ratings import AnyRatings, Ratings, history_lengths
from graphrec.algorithms.vectors import sets_from_labels

AGE_SPREAD = 5.0
OTHER_GENDER = 0.6
SHRINKAGE = 10.0
PRIOR_WEIGHT = 0.001
"""Small enough that popularity only orders the movies beyond an audience's favourites."""


def audience_favourites(ratings: AnyRatings, audiences: pd.DataFrame, count: int = 200) -> csr_array:
    """Audiences x movies: the share of similar users who liked each of an audience's `count` favourites.

    A user weighs exp(-(age gap / 5)² / 2), times 0.6 if the gender differs, and the share is shrunk
    towards everyone's by 10 users. What an audience leaves unknown is not compared.
    """
    active = history_lengths(ratings) > 0
    kind_of_user, kinds = _distinct(ratings.users)
    members, user_ids = sets_from_labels(kind_of_user).astype(float), ratings.users.index
    sizes = members @ active.astype(float)
    likes = ratings.shares.total(lambda own: members[:, user_ids.get_indexer(own.users.index)] @ own.likes)
    everyone = like_counts(ratings) / max(int(active.sum()), 1)
    kind_of_audience, wanted = _distinct(audiences)
    favourites = [csr_array((0, len(ratings.movies)), dtype=np.float32)]
    for block in ranges(len(wanted), 64):
        weights = _resemblance(wanted.iloc[block], kinds)
        shares = (weights @ likes + SHRINKAGE * everyone) / (weights @ sizes + SHRINKAGE)[:, None]
        np.put_along_axis(shares, np.argsort(-shares, axis=1, kind="stable")[:, count:], 0, axis=1)
        favourites.append(csr_array(shares.astype(np.float32)))
    return vstack(favourites, format="csr")[kind_of_audience]


def demographic_hops(ratings: Ratings, people: pd.DataFrame | None = None) -> Hops:
    """From each person (by default, each user) through their audience to its favourites."""
    audience, audiences = _distinct(ratings.users if people is None else people)
    first = csr_array(sets_from_labels(audience).T, dtype=float)
    return Hops(first, audience_favourites(ratings, audiences), PRIOR_WEIGHT)


def _distinct(people: pd.DataFrame) -> tuple[NDArray, pd.DataFrame]:
    """The distinct pairs of age and gender, and which one each person has."""
    traits = people.reindex(columns=["age", "gender"]).astype({"age": "Float64", "gender": "string"})
    kind = traits.groupby(["age", "gender"], dropna=False, sort=False).ngroup().to_numpy()
    return kind, traits.iloc[np.unique(kind, return_index=True)[1]]


def _resemblance(audiences: pd.DataFrame, users: pd.DataFrame) -> NDArray:
    ages, user_ages = (table["age"].to_numpy(float, na_value=np.nan) for table in (audiences, users))
    genders, user_genders = (table["gender"].to_numpy(object, na_value="") for table in (audiences, users))
    by_age = np.nan_to_num(np.exp(-(((ages[:, None] - user_ages) / AGE_SPREAD) ** 2) / 2))
    by_age[np.isnan(ages)] = 1
    return by_age * np.where((genders[:, None] == user_genders) | (genders == "")[:, None], 1, OTHER_GENDER)
