import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from graphrec.algorithms.cliques import METHODS, clique_members
from graphrec.algorithms.network.profiles import (
    age_band,
    demographic_features,
    demographic_members,
    find_profiles,
    profile_similarity,
)

USERS = pd.DataFrame(
    {
        "age": pd.array([25, 34, None, 30, 60, None], "Int64"),
        "gender": ["F", "F", None, "M", "M", "F"],
        "occupation": ["artist", "artist", None, "artist", "writer", "artist"],
    }
)


def test_age_bands():
    assert [age_band(age) for age in (1, 17, 18, 24, 25, 49, 50, 56, 99)] == [
        "under 18", "under 18", "18-24", "18-24", "25-34", "45-49", "50-55", "56+", "56+",
    ]  # fmt: skip


def test_profiles_and_their_edges():
    profiles = find_profiles(USERS)
    assert profiles.of_user.tolist() == [0, 0, -1, 1, 2, 3]
    assert profiles.table["size"].tolist() == [2, 1, 1, 1]
    assert profiles.table.iloc[0].tolist() == ["25-34", "F", "artist", 2]
    assert profile_similarity(profiles.table).toarray()[0] == pytest.approx(
        [0, 2 / 3, 0, 2 / 6**0.5], abs=1e-5
    )
    assert np.diff(demographic_features(profiles).indptr).tolist() == [3, 3, 0, 3, 3, 2]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"ageBand": "25-34", "gender": "m", "occupation": "Artist"}, [0, 1]),
        ({"gender": "M"}, [1, 2]),
        ({"ageBand": "56+", "occupation": "astronaut"}, [2]),
        ({"gender": None}, []),
    ],
)
def test_queries_may_lack_attributes(query, expected):
    assert profile_similarity(find_profiles(USERS).table, pd.DataFrame([query])).indices.tolist() == expected


def test_no_demographics_give_no_communities():
    assert demographic_members(find_profiles(USERS.iloc[[2, 2]]), 3).shape == (2, 0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [3, 7, 11])
def test_percolating_profiles_equals_percolating_users(method, k):
    rng = np.random.default_rng(k)
    values = np.column_stack([rng.choice(part, 90) for part in ([18, 25, 35, 45], 2, 9)])
    agreeing = csr_array((values[:, None] == values).sum(axis=2) >= 2)
    found = demographic_members(find_profiles(pd.DataFrame(values, columns=USERS.columns)), k, method)
    expected = clique_members(agreeing, k, method=method)
    assert expected.shape[1] > 0
    assert sorted(found.T.toarray().tolist()) == sorted(expected.T.toarray().tolist())
