"""Gathers what a report shows."""

from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from graphrec.algorithms.clusters.clustering import silhouette_by_count
from graphrec.algorithms.clusters.features import FeatureChoice
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import sample_of, sets_from_labels
from graphrec.audience.builds.clusters import feature_choice
from graphrec.audience.builds.communities import find_members
from graphrec.audience.builds.groupings import stored_members, stored_similarity
from graphrec.audience.cliques import sweep_table
from graphrec.audience.rules import Likes
from graphrec.errors import InputError, LimitError
from graphrec.evaluation.clusterings import Contest
from graphrec.job import Job
from graphrec.report.findings import Clusterings, Family, Findings, stands_out
from graphrec.store.state import Part
from graphrec.visitors import A_VISITOR, shown_id

SWEEP = range(3, 15)
CURVES = ("kmeans", "birch", "ward", "spectral")
MOST_POINTS = 2000
CARD_RULES, OVERALL_RULES = 2, 8
LEAST_LIFT = 1.1
FAMILY_MOVIES, BRIDGES, BRIDGE_CANDIDATES = 2, 3, 200


def gather(job: Job, part: Part, community_map: dict[str, Any], cards: list[dict[str, Any]]) -> Findings:
    """The sweep and the clusterings take the grouping's own settings where it has them."""
    ratings, session, settings = job.ratings, job.session, part.parameters
    users, likes = ratings.users.index, Likes(ratings)
    members = stored_members(session, part, users)
    closest = stored_members(session, part, users, "CLOSEST_TO")
    families = session.run("families", options={"grouping": part.for_queries["grouping"]})
    family_of = {number: row["family"] for row in families for number in row["communities"]}
    in_family = csc_array(members[:, np.array(list(family_of), int) - 1] @ _one_hot(list(family_of.values())))
    choice, stars = FeatureChoice(), pd.DataFrame(index=users)
    sweep, clusterings, left_out = None, None, []
    try:
        on = settings["on"] if part.kind == "communities" else "ratings"
        sweep = sweep_table(find_members(job, SWEEP, on, "percolation", "fast"))
    except LimitError as error:
        left_out.append(f"The k sweep is left out. {error}")
    try:
        if part.kind == "clusters":
            choice = feature_choice(session, settings["on"], settings["names"], settings["seed"])
            stars = stars if choice.on == "factors" else choice.of(ratings)
        clusterings = _clusterings(ratings, choice, len(cards) if part.kind == "clusters" else None)
    except InputError as error:
        left_out.append(f"The clustering methods are left out. {error}")
    cards = [
        card
        | {
            "rules": _pair_rules(likes, own, CARD_RULES).to_dict("records"),
            "stars": _mean_stars(stars, own),
            "members": _without_visitors(users[own]),
            "closest": _without_visitors(users[near]),
        }
        for card, own, near in zip(cards, _columns(members), _columns(closest), strict=False)
    ]
    family_members = _columns(in_family)
    return Findings(
        made_at=datetime.now().astimezone(),
        is_stale=job.state.is_stale(part.name),
        source=next(iter(job.state.sources), "this graph"),
        counts={"users": len(ratings.users), "movies": len(ratings.movies), "ratings": ratings.stars.nnz},
        made_by=settings,
        map=community_map,
        families=[_family(row, cards, family_members[row["family"] - 1], likes, stars) for row in families],
        cards=cards,
        bridges=_bridges(job, part, family_of),
        most_shared=_most_shared(in_family),
        similarity=stored_similarity(session, part),
        rules=_pair_rules(likes, None, OVERALL_RULES),
        sweep=sweep,
        clusterings=clusterings,
        left_out=left_out,
    )


def _one_hot(families: list[int]) -> csr_array:
    """Communities x families."""
    return csr_array(sets_from_labels(np.array(families, int) - 1).T)


def _columns(marks: csr_array | csc_array) -> list[NDArray]:
    """For each column, the rows that have an entry."""
    by_column = marks.tocsc()
    return np.split(by_column.indices, by_column.indptr[1:-1])


def _without_visitors(user_ids: pd.Index) -> list[str]:
    return [user for user in user_ids if shown_id(user) != A_VISITOR]


def _family(
    row: dict[str, Any], cards: list[dict], own: NDArray, likes: Likes, stars: pd.DataFrame
) -> Family:
    """Its movies are chosen among those of its communities, by how much more its members liked them."""
    cards = [card for card in cards if card["family"] == row["family"]]
    titles = {movie["movieId"]: movie["title"] for card in cards for movie in card["favourites"]}
    rest = np.setdiff1d(np.arange(len(stars)), own)
    shares, others = likes.shares(own, list(titles)), likes.shares(rest, list(titles))
    movies = [
        {"title": title, "share": share, "others": other}
        for title, share, other in zip(titles.values(), shares, others, strict=True)
        if len(rest) and stands_out(share, other)
    ]
    movies.sort(key=lambda movie: movie["others"] - movie["share"])
    counts = row["size"], len(row["communities"])
    return Family(
        row["family"], row["label"], *counts, cards, movies[:FAMILY_MOVIES], _mean_stars(stars, own)
    )


def _mean_stars(stars: pd.DataFrame, users: NDArray) -> list[dict[str, Any]]:
    """Someone with no ratings has a row of zeros, which is no rating."""
    rated = stars.where(stars > 0)
    means, overall = rated.iloc[users].mean(), rated.mean()
    return [{"name": name, "mean": means[name], "overall": overall[name]} for name in stars.columns]


def _bridges(job: Job, part: Part, family_of: dict[int, int]) -> list[dict[str, Any]]:
    """The users with the highest betweenness who are in, or similar to members of, two or more families."""
    options = {"grouping": part.for_queries["grouping"]}
    found = []
    for row in job.session.run("bridges", n=BRIDGE_CANDIDATES, options=options):
        families = {
            family_of[number] for number in row["memberOf"] + row["alsoReaches"] if number in family_of
        }
        if len(families) > 1:
            found.append(row | {"userId": shown_id(row["userId"]), "families": sorted(families)})
    return found[:BRIDGES]


def _most_shared(in_family: csc_array) -> tuple[int, int, int] | None:
    shared = np.triu((in_family.sign().T @ in_family.sign()).toarray(), 1)
    if not shared.any():
        return None
    one, other = np.unravel_index(shared.argmax(), shared.shape)
    return int(one) + 1, int(other) + 1, int(shared.max())


def _pair_rules(likes: Likes, users: NDArray | None, count: int) -> pd.DataFrame:
    """The best rules of two movies, each pair in one direction only."""
    try:
        rules = likes.rules(users, None, 0.5, 2, 2 * count)
    except LimitError:
        return pd.DataFrame()
    pairs = pd.Series(map(frozenset, zip(rules["antecedent"], rules["consequent"], strict=True)))
    return rules[~pairs.duplicated() & (rules["lift"] >= LEAST_LIFT)][:count]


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
