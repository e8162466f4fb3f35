"""Stores any Grouping, and reads it back."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.groups import community
from graphrec.algorithms.groups.centres import closest_of_outsiders, sizes
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.network.between_groups import group_similarity
from graphrec.algorithms.ratings import Ratings
from graphrec.errors import LimitError
from graphrec.job import Job
from graphrec.session import Session
from graphrec.store.builds import read_arrays
from graphrec.store.reading.export import export_edges
from graphrec.store.reading.groupings import network_part
from graphrec.store.state import Part, grouping_part

log = logging.getLogger("graphrec")
CARD_MOVIES = 5
MOST_COMPARED = 500
"""The similarity table, and so the map, take this many of the largest communities."""


def store_grouping(
    job: Job,
    grouping: Grouping,
    kind: str,
    parameters: Mapping[str, Any],
    *,
    inputs: Sequence[str],
    default: bool,
) -> None:
    """Replace the stored grouping of the same name. The `default` one serves when no grouping is named."""
    ratings, members = job.ratings, grouping.members
    rows = _described(grouping, ratings)
    labels = [row["label"] for row in rows]
    had_metrics = network_part(grouping.name) in job.state.parts
    closest = closest_of_outsiders(grouping)
    covered = int(np.count_nonzero(np.diff(members.indptr)))
    with job.build(kind, parameters, name=grouping_part(grouping.name), inputs=inputs) as new:
        communities = new.nodes("Community", rows)
        whole = new.nodes("Grouping", [{"name": grouping.name}])
        new.edges("PART_OF", communities, whole, csr_array(np.ones((len(rows), 1))))
        new.edges("MEMBER_OF", job.users, communities, members)
        new.edges("CLOSEST_TO", job.users, communities, closest)
        new.edges("FAVOURS", communities, job.movies, community.favourites(grouping, ratings), "score")
        new.arrays(similarity=_similarity_of_largest(grouping))
        new.retires(network_part(grouping.name))
        new.for_queries |= {"grouping": grouping.name, "mix": community.PRIOR_WEIGHT}
        new.summary |= {"communities": len(rows), "coverage": round(covered / max(len(ratings.users), 1), 4)}
        if default:
            new.become_default_grouping(grouping.name)
            own = (members.indices[start:stop] for start, stop in pairwise(members.indptr))
            new.properties(job.users, communities=[[labels[c] for c in sorted(found)] for found in own])
    others = f"; {closest.nnz:,} more get the closest one" if closest.nnz else ""
    log.info(
        f"{len(rows):,} communities cover {covered:,} of {len(ratings.users):,} users "
        f"({new.summary['coverage']:.0%}){others}."
    )
    if had_metrics:
        try:
            job.run("community_network", grouping=grouping.name)
        except LimitError as error:
            log.info("The new communities have no network metrics. %s", error)


def _described(grouping: Grouping, ratings: Ratings) -> list[dict[str, Any]]:
    """Each community's properties. They hold what its card shows, which is slow to gather from the edges."""
    telling, movie_ids = list(community.telling_movies(grouping, ratings)), ratings.movies.index.tolist()
    described = zip(
        community.labels_from(telling, ratings),
        sizes(grouping).tolist(),
        telling,
        community.telling_genres(grouping, ratings),
        strict=True,
    )
    return [
        {
            "grouping": grouping.name,
            "community": number,
            "label": label,
            "size": size,
            "genre": next(iter(genres), None),
            "genres": list(genres),
            "genreShares": [round(share, 4) for share, _ in genres.values()],
            "genreSharesOverall": [round(share, 4) for _, share in genres.values()],
            "movieIds": [movie_ids[movie] for movie in movies][:CARD_MOVIES],
            "movieShares": [round(share, 4) for share in movies.values()][:CARD_MOVIES],
        }
        for number, (label, size, movies, genres) in enumerate(described, 1)
    ]


def _similarity_of_largest(grouping: Grouping) -> NDArray:
    largest = replace(grouping, members=grouping.members[:, :MOST_COMPARED])
    count = largest.members.shape[1]
    return (np.eye(count) if grouping.features is None else group_similarity(largest)).astype(np.float32)


def stored_similarity(session: Session, part: Part) -> NDArray[np.float64]:
    """The group-to-group similarity table of the largest communities."""
    return read_arrays(session.database, part)["similarity"].astype(np.float64).round(6)


def community_numbers(part: Part) -> pd.Index:
    return pd.RangeIndex(1, part.summary["communities"] + 1)


def stored_members(session: Session, part: Part, user_ids: pd.Index, kind: str = "MEMBER_OF") -> csr_array:
    """Users x communities, 1 where there is an edge of the given kind or kinds."""
    return export_edges(
        session.database, kind, part, ("User", user_ids), ("Community", community_numbers(part))
    )
