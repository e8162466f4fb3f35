"""Stores any Grouping, and reads it back."""

import logging
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms import community
from graphrec.algorithms.grouping import Grouping
from graphrec.jobs.job import Job
from graphrec.jobs.reader import Reader
from graphrec.store.export import export_edges
from graphrec.store.state import Part, grouping_part

log = logging.getLogger("graphrec")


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
    labels = community.labels(grouping, ratings)
    described = zip(
        labels, community.sizes(grouping).tolist(), community.dominant_genres(grouping, ratings), strict=True
    )
    rows = [
        {"grouping": grouping.name, "community": number, "label": label, "size": size, "genre": genre}
        for number, (label, size, genre) in enumerate(described, 1)
    ]
    closest = community.closest_of_outsiders(grouping)
    covered = int(np.count_nonzero(np.diff(members.indptr)))
    with job.build(kind, parameters, name=grouping_part(grouping.name), inputs=inputs) as new:
        communities = new.nodes("Community", rows)
        whole = new.nodes("Grouping", [{"name": grouping.name}])
        new.edges("PART_OF", communities, whole, csr_array(np.ones((len(rows), 1))))
        new.edges("MEMBER_OF", job.users, communities, members)
        new.edges("CLOSEST_TO", job.users, communities, closest)
        new.edges("FAVOURS", communities, job.movies, community.favourites(grouping, ratings), "score")
        new.for_queries |= {"grouping": grouping.name, "mix": community.PRIOR_WEIGHT}
        new.summary |= {"communities": len(rows), "coverage": round(covered / max(len(ratings.users), 1), 4)}
        if default:
            new.become_default_grouping(grouping.name)
            own = (members.indices[start:stop] for start, stop in pairwise(members.indptr))
            new.properties(job.users, communities=[[labels[c] for c in sorted(found)] for found in own])
    others = f"; the other {closest.nnz:,} get the closest one" if closest.nnz else ""
    log.info(
        f"{len(rows):,} communities cover {covered:,} of {len(ratings.users):,} users "
        f"({new.summary['coverage']:.0%}){others}."
    )


def community_numbers(part: Part) -> pd.Index:
    return pd.RangeIndex(1, part.summary["communities"] + 1)


def stored_members(reader: Reader, part: Part, user_ids: pd.Index, kind: str = "MEMBER_OF") -> csr_array:
    """Users x communities, 1 where there is an edge of the given kind or kinds."""
    return export_edges(
        reader.database, kind, part, ("User", user_ids), ("Community", community_numbers(part))
    )
