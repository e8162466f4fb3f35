"""Gathers what a report shows."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.algorithms.clusters.clustering import silhouette_by_count
from graphrec.algorithms.clusters.features import FeatureChoice
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import sample_of
from graphrec.audience.builds.clusters import feature_choice
from graphrec.audience.builds.communities import find_members
from graphrec.audience.builds.groupings import stored_members, stored_similarity
from graphrec.audience.cliques import sweep_table
from graphrec.audience.rules import Likes
from graphrec.errors import InputError, LimitError
from graphrec.evaluation.clusterings import Contest
from graphrec.job import Job
from graphrec.report.findings import Clusterings, Findings
from graphrec.store.state import Part

SWEEP = range(3, 15)
CURVES = ("kmeans", "birch", "ward", "spectral")
MOST_POINTS = 2000
CARD_RULES, OVERALL_RULES = 2, 8


def gather(job: Job, part: Part, community_map: dict[str, Any], cards: list[dict[str, Any]]) -> Findings:
    """The sweep and the clusterings take the grouping's own settings where it has them."""
    ratings, session, settings = job.ratings, job.session, part.parameters
    likes, members = Likes(ratings), stored_members(session, part, ratings.users.index).tocsc()
    fans = np.split(members.indices, members.indptr[1:])
    sweep, clusterings, left_out = None, None, []
    try:
        on = settings["on"] if part.kind == "communities" else "ratings"
        sweep = sweep_table(find_members(job, SWEEP, on, "percolation", "fast"))
    except LimitError as error:
        left_out.append(f"The k sweep is left out. {error}")
    try:
        if part.kind == "clusters":
            choice = feature_choice(session, settings["on"], settings["names"], settings["seed"])
            clusterings = _clusterings(ratings, choice, len(cards))
        else:
            clusterings = _clusterings(ratings, FeatureChoice(), None)
    except InputError as error:
        left_out.append(f"The clustering methods are left out. {error}")
    return Findings(
        source=next(iter(job.state.sources), "this graph"),
        counts={"users": len(ratings.users), "movies": len(ratings.movies), "ratings": ratings.stars.nnz},
        made_by=settings,
        map=community_map,
        cards=[
            card | {"rules": _pair_rules(likes, users, CARD_RULES).to_dict("records")}
            for card, users in zip(cards, fans, strict=False)
        ],
        similarity=stored_similarity(session, part),
        rules=_pair_rules(likes, None, OVERALL_RULES),
        sweep=sweep,
        clusterings=clusterings,
        left_out=left_out,
    )


def _pair_rules(likes: Likes, users: NDArray | None, count: int) -> pd.DataFrame:
    """The best rules of two movies, each pair in one direction only."""
    try:
        rules = likes.rules(users, None, 0.5, 2, 2 * count)
    except LimitError:
        return pd.DataFrame()
    pairs = pd.Series(map(frozenset, zip(rules["antecedent"], rules["consequent"], strict=True)))
    return rules[~pairs.duplicated() & (rules["lift"] > 1)][:count]


def _clusterings(ratings: Ratings, choice: FeatureChoice, count: int | None) -> Clusterings:
    contest = Contest.of(ratings, choice)
    features = contest.features.to_numpy()
    curves = {method: silhouette_by_count(features, method, seed=choice.seed) for method in CURVES}
    count = count or max(curves["kmeans"], key=curves["kmeans"].__getitem__, default=1)
    table, groupings = contest.compare(count)
    clustered = np.flatnonzero(features.any(axis=1))
    shown = clustered[sample_of(len(clustered), MOST_POINTS)]
    return Clusterings(
        on=choice.described(contest.features),
        count=count,
        table=table,
        popular_ndcg=contest.popular_ndcg(),
        silhouettes=curves,
        points=features[shown],
        labels={grouping.name: grouping.members[shown].indices for grouping in groupings},
    )
