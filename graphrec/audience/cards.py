"""A stored grouping as plain data for pages: its map, and a card for each community."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, triu

from graphrec.algorithms.groups.layout import ASPECT, circle_layout
from graphrec.algorithms.vectors import keep_entries, ranks_in_row
from graphrec.audience.builds.groupings import stored_similarity
from graphrec.session import Session
from graphrec.store.database import Row
from graphrec.store.reading.groupings import card_rows, largest_communities
from graphrec.store.state import Part
from graphrec.visitors import shown_id

OVERLAPS_EACH, ALL_OVERLAPS = 3, 300
"""A map with more overlaps than the second number keeps only each community's largest few."""

_CARD_PROPERTIES = (
    *("grouping", "community", "label", "size", "genre"),
    *("family", "familyLabel", "parent", "words", "titles"),
)


def map_of(session: Session, part: Part) -> dict[str, Any]:
    similarity = stored_similarity(session, part)
    rows = largest_communities(session.database, part, len(similarity))
    shared = _shared_members([row.pop("members") for row in rows])
    families = _families(rows)
    sizes = np.array([row["size"] for row in rows])
    # Communities that share members belong together, whatever their centroids say.
    closeness = (similarity + shared.toarray() / np.sqrt(np.outer(sizes, sizes))) / 2
    places, radii = circle_layout(sizes, closeness, families=np.array([row["family"] for row in rows]))
    if shared.nnz // 2 > ALL_OVERLAPS:
        largest = keep_entries(shared, ranks_in_row(shared) < OVERLAPS_EACH)
        shared = largest.maximum(largest.T)
    pairs = triu(shared, 1, "csr").sorted_indices().tocoo()
    return {
        "grouping": part.for_queries["grouping"],
        "total": part.summary["communities"],
        "coverage": part.summary["coverage"],
        "dateShare": part.summary.get("dateShare"),
        "modularity": part.summary.get("modularity"),
        "families": families,
        "width": 1.0,
        "height": 1 / ASPECT,
        "communities": [
            row | {"x": x, "y": y, "radius": radius}
            for row, (x, y), radius in zip(
                rows, places.round(5).tolist(), radii.round(5).tolist(), strict=True
            )
        ],
        "overlaps": [
            {"source": source + 1, "target": target + 1, "shared": count}
            for source, target, count in np.column_stack([pairs.row, pairs.col, pairs.data]).tolist()
        ],
    }


def _families(communities: list[Row]) -> list[dict[str, Any]]:
    """The families of these communities, largest first. Their size and genre move from the rows to here."""
    families: dict[int, dict[str, Any]] = {}
    for row in communities:
        facts = {"label": row["familyLabel"], "size": row.pop("familySize"), "genre": row.pop("familyGenre")}
        family = families.setdefault(row["family"], {"family": row["family"], **facts, "communities": []})
        family["communities"].append(row["community"])
    return [families[number] for number in sorted(families)]


def _shared_members(members: list[list[str]]) -> csr_array:
    users, ids = pd.factorize(np.array([user for own in members for user in own], object))
    starts = np.cumsum([0, *map(len, members)])
    matrix = csr_array((np.ones(len(users), np.int64), users, starts), shape=(len(members), len(ids)))
    above = triu(matrix @ matrix.T, 1)
    return csr_array(above + above.T).sorted_indices()


def cards_of(session: Session, part: Part, numbers: Sequence[int] | None) -> list[dict[str, Any]]:
    return [_card(row) for row in card_rows(session.database, part, numbers)]


def _card(row: Row) -> dict[str, Any]:
    own = row["own"]
    genres = zip(own["genres"], own["genreShares"], own["genreSharesOverall"], strict=True)
    return {name: own.get(name) for name in _CARD_PROPERTIES} | {
        "favourites": row["favourites"],
        "genres": [{"name": name, "share": share, "overall": overall} for name, share, overall in genres],
        "demographics": {
            "medianAge": median(row["ages"]) if row["ages"] else None,
            "genders": _commonest(row["genders"]),
            "occupations": _commonest(row["occupations"]),
        },
        "central": [
            {"userId": shown_id(user), "degree": degree, "closeness": closeness, "betweenness": betweenness}
            for user, degree, closeness, betweenness in row["central"]
        ],
    }


def _commonest(values: list[str]) -> list[dict[str, Any]]:
    counts = Counter(sorted(values)).most_common(3)
    return [{"name": name, "share": round(count / len(values), 4)} for name, count in counts]
