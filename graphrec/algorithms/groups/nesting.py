"""The communities at the values of k around the chosen one. Each at k + 1 lies inside one at k."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, hstack

from graphrec.algorithms.cliques import clique_members, clique_sweep
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.errors import LimitError

NICHE_STEPS = (2, 4, 6)
MOST_NICHES = 100
"""Each brings 300 favourites to write."""


@dataclass(frozen=True)
class Niche:
    """A community at a larger `k`, inside the one at the position `community`."""

    k: int
    community: int
    members: NDArray


@dataclass(frozen=True)
class Nesting:
    """`broader` is users x the communities at k - 1. `niches` are the largest at greater values of k."""

    broader: csr_array | None = None
    niches: Sequence[Niche] = ()

    @classmethod
    def around(cls, k: int, members_by_k: Mapping[int, csr_array]) -> Self:
        """A niche that has the very members of its community, or of an earlier niche, is left out."""
        members = members_by_k[k]
        niches, known = [], {own.tobytes() for own in _columns(members)}
        for larger in (k + step for step in NICHE_STEPS):
            inner = members_by_k[larger][:, :MOST_NICHES]
            # Of several communities that hold all its members, the last is the smallest.
            for own, shared in zip(_columns(inner), (inner.T @ members).toarray(), strict=True):
                if own.tobytes() not in known:
                    known.add(own.tobytes())
                    niches.append(Niche(larger, int(np.flatnonzero(shared == len(own))[-1]), own))
        niches.sort(key=lambda niche: -len(niche.members))
        return cls(members_by_k.get(k - 1), niches[:MOST_NICHES])


def percolate(adjacency: csr_array, k: int, engine: str = "fast") -> tuple[csr_array, Nesting]:
    """Nodes x the k-clique communities, and their nesting, for which the cliques are listed only once."""
    ks, found = [k, *(k + step for step in NICHE_STEPS)], None
    # The graph may have too many cliques at k - 1 and few enough at k.
    with suppress(LimitError):
        found = clique_sweep(adjacency, [max(k - 1, 2), *ks])
    found = found or clique_sweep(adjacency, ks)
    members = found[k] if engine == "fast" else clique_members(adjacency, k, engine=engine)
    return members, Nesting.around(k, found)


def with_niches(grouping: Grouping, nesting: Nesting) -> Grouping:
    """The communities, followed by the niches as if they were communities too."""
    if not nesting.niches:
        return grouping
    users = np.concatenate([niche.members for niche in nesting.niches])
    starts = np.cumsum([0, *(len(niche.members) for niche in nesting.niches)], dtype=np.int32)
    shape = grouping.members.shape[0], len(nesting.niches)
    niches = csc_array((np.ones(len(users), np.float32), users, starts), shape=shape)
    return replace(grouping, members=hstack([grouping.members, niches], format="csr"))


def _columns(members: csr_array) -> list[NDArray]:
    by_community = members.tocsc()
    return np.split(by_community.indices.astype(np.int32), by_community.indptr[1:])[:-1]
