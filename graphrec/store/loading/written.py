"""What one load has written."""

from dataclasses import dataclass, field

import pandas as pd

LARGE_GRAPH_RATINGS = 500_000
"""A smaller graph is rebuilt in a few seconds, so no load puts that off."""
MOST_RATINGS_LISTED = 1_000_000
COLUMNS = ["userId", "movieId", "rating", "timestamp"]


@dataclass
class Written:
    """The ratings that a load added or changed, and by how many `steps` it raised their revision.

    `tables` has them in the order of writing, or is None where they are too many or not all known.
    """

    count: int = 0
    added: int = 0
    steps: int = 0
    tables: list[pd.DataFrame] | None = field(default_factory=list)

    def add(self, ratings: pd.DataFrame, added: int) -> None:
        self.added += added
        self.count += len(ratings)
        if self.count > MOST_RATINGS_LISTED:
            self.tables = None
        if self.tables is not None:
            self.tables.append(ratings.reindex(columns=COLUMNS))
