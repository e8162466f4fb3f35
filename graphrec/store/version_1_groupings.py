"""The step from format 1 to format 2 for stored groupings. `graphrec.migrations` runs it."""

from graphrec.store.database import Database


def add_families(database: Database) -> None:
    """Format 1 had no families. Until its grouping is built again, each community is one by itself."""
    database.write_in_transactions(
        """MATCH (community:Community) WHERE community.graphrecBuild IS NOT NULL AND community.family IS NULL
        CALL (community) {
          SET community.family = community.community, community.familyLabel = community.label,
              community.familySize = community.size, community.familyGenre = community.genre,
              community.words = [], community.titles = [community.label]
        } IN TRANSACTIONS"""
    )
