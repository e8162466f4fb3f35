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

from graphrec.algorithms.groups import community, leanings
from graphrec.algorithms.groups.centres import closest_of_outsiders, sizes
from graphrec.algorithms.groups.families import Families, find_families
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.groups.labels import Label, Vocabulary, find_labels
from graphrec.algorithms.groups.nesting import Nesting, with_niches
from graphrec.algorithms.groups.quality import date_share
from graphrec.algorithms.network.between_groups import group_similarity
from graphrec.algorithms.network.cohorts import median_dates
from graphrec.algorithms.popularity import listed_copies, on_listed_copies
from graphrec.algorithms.ratings import LIKED, Ratings
from graphrec.algorithms.vectors import sets_from_labels
from graphrec.errors import LimitError
from graphrec.job import Job
from graphrec.session import Session
from graphrec.store.builds import Build, read_arrays
from graphrec.store.edges import Nodes
from graphrec.store.reading.content import export_content
from graphrec.store.reading.export import export_edges
from graphrec.store.reading.groupings import network_part, personal_tags
from graphrec.store.state import Part, grouping_part
from graphrec_loader.wording import count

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
    nesting: Nesting | None = None,
    modularity: float | None = None,
) -> None:
    """Replace the stored grouping of the same name. The `default` one serves when no grouping is named.

    A grouping that is about taste comes with its `nesting`, even an empty one. Users lean to its
    communities by degree. In any other, such as one by age and gender, they only are members or not.
    """
    ratings, members = job.ratings, grouping.members
    with_all = with_niches(grouping, nesting) if nesting else grouping
    favoured = community.favourites(with_all, ratings)
    families = find_families(grouping, nesting.broader if nesting else None)
    within = np.array([niche.community for niche in nesting.niches] if nesting else [], np.int64)
    found, family_labels = _labels(job, with_all, families, within)
    rows = _described(grouping, ratings, found, families, family_labels)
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
        new.edges("FAVOURS", communities, job.movies, favoured[: len(rows)], "score")
        if nesting:
            _store_leanings(job, new, communities, nesting, found[len(rows) :], favoured)
        new.arrays(similarity=_similarity_of_largest(grouping))
        new.retires(network_part(grouping.name))
        new.for_queries |= {
            "grouping": grouping.name,
            "mix": leanings.PRIOR_WEIGHT if nesting else community.PRIOR_WEIGHT,
        }
        by_date = date_share(members, median_dates(ratings))
        new.summary |= {
            "communities": len(rows),
            "families": len(family_labels),
            "coverage": round(covered / max(len(ratings.users), 1), 4),
            "dateShare": by_date and round(by_date, 4),
            "modularity": modularity and round(modularity, 4),
            "byDegree": nesting is not None,
        }
        if default:
            new.become_default_grouping(grouping.name)
            own = (members.indices[start:stop] for start, stop in pairwise(members.indptr))
            new.properties(job.users, communities=[[labels[c] for c in sorted(found)] for found in own])
    others = f"; {count(closest.nnz, 'more gets', 'more get')} the closest one" if closest.nnz else ""
    log.info(
        f"{count(len(rows), 'community covers', 'communities cover')} {covered:,} of "
        f"{count(len(ratings.users), 'user')} ({new.summary['coverage']:.0%}){others}."
    )
    if rows and by_date is not None:
        log.info(f"Membership explains {by_date:.0%} of the variation in when people rated; lower is better.")
    if rows and modularity is not None:
        log.info(f"The modularity is {modularity:.2f}, where 0 is chance and 1 is fully separate groups.")
    if had_metrics:
        try:
            job.run("community_network", grouping=grouping.name)
        except LimitError as error:
            log.info("The new communities have no network metrics. %s", error)


def _labels(
    job: Job, with_all: Grouping, families: Families, within: NDArray
) -> tuple[list[Label], list[Label]]:
    """Those of the communities and niches, and those of the families. `within` is each niche's community."""
    _, credits, tags = export_content(job.database)
    # One person's own words must not outlive their erasure in a label.
    tags = tags[~tags["tag"].astype("str").str.lower().str.strip().isin(personal_tags(job.database))]
    likes = on_listed_copies(job.ratings.likes, listed_copies(job.ratings))
    liked = replace(job.ratings, stars=LIKED * likes.astype(np.float32).sign())
    vocabulary = Vocabulary.of(liked, credits, tags)
    peers = families.grouping, np.append(families.family, families.family[within])
    return find_labels(with_all, liked, vocabulary, peers), find_labels(
        families.grouping, liked, vocabulary, None
    )


def _store_leanings(
    job: Job, new: Build, communities: Nodes, nesting: Nesting, labels: list[Label], favoured: csr_array
) -> None:
    """The niches, and each user's weights. `favoured` has a row for each community, then for each niche."""
    count = len(communities.ids)
    rows = [
        {
            "niche": number,
            "k": niche.k,
            "community": niche.community + 1,
            "label": label.text,
            "size": len(niche.members),
        }
        for number, (niche, label) in enumerate(zip(nesting.niches, labels, strict=True), count + 1)
    ]
    niches = new.nodes("Niche", rows)
    within = sets_from_labels(np.array([niche.community for niche in nesting.niches], np.int64))
    new.edges("PART_OF", niches, communities, csr_array(within.T))
    new.edges("FAVOURS", niches, job.movies, favoured[count:], "score")
    weights = leanings.Leanings.to(favoured, job.ratings.movies).of(job.ratings.stars)
    both = Nodes.elements("Community", [*communities.ids, *niches.ids])
    new.edges("LEANS_TO", job.users, both, weights, "weight")


def _described(
    grouping: Grouping, ratings: Ratings, labels: list[Label], families: Families, family_labels: list[Label]
) -> list[dict[str, Any]]:
    """Each community's properties. They hold what its card shows, which is slow to gather from the edges."""
    movie_ids, family_sizes = ratings.movies.index.tolist(), sizes(families.grouping).tolist()
    described = zip(
        labels[: len(families.family)],
        sizes(grouping).tolist(),
        community.telling_genres(grouping, ratings),
        families.family.tolist(),
        families.parent.tolist(),
        strict=True,
    )
    return [
        {
            "grouping": grouping.name,
            "community": number,
            "label": label.text,
            "words": label.words,
            "titles": label.titles,
            "size": size,
            "genre": label.genre,
            "parent": parent + 1 if parent >= 0 else None,
            "family": family + 1,
            "familyLabel": family_labels[family].text,
            "familyGenre": family_labels[family].genre,
            "familySize": family_sizes[family],
            "genres": list(genres),
            "genreShares": [round(share, 4) for share, _ in genres.values()],
            "genreSharesOverall": [round(share, 4) for _, share in genres.values()],
            "movieIds": [movie_ids[movie] for movie in label.movies][:CARD_MOVIES],
            "movieShares": [round(share, 4) for share in label.movies.values()][:CARD_MOVIES],
        }
        for number, (label, size, genres, family, parent) in enumerate(described, 1)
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
