"""Reads what describes the stored groupings, and drops one."""

from collections.abc import Sequence

from graphrec.store.builds import RETIRE
from graphrec.store.database import Database, Row, Transaction
from graphrec.store.edges import Nodes
from graphrec.store.state import Part, State, grouping_part


def network_part(grouping: str) -> str:
    """The name of the part that holds the metrics of a grouping's communities."""
    return f"network of {grouping}"


def user_ids(database: Database) -> list[str]:
    return sorted(database.value("MATCH (user:User) RETURN collect(user.userId)"))


def community_nodes(database: Database, part: Part) -> Nodes:
    ids = database.value(
        """RETURN COLLECT {
          MATCH (community:Community {graphrecBuild: $build})
          RETURN elementId(community) ORDER BY community.community
        }""",
        build=part.build,
    )
    return Nodes.elements("Community", ids)


def largest_communities(database: Database, part: Part, count: int) -> list[Row]:
    return database.read(
        """MATCH (community:Community {graphrecBuild: $build}) WHERE community.community <= $count
        RETURN community.community AS community, community.label AS label, community.size AS size,
               community.genre AS genre, community.family AS family, community.familyLabel AS familyLabel,
               community.familySize AS familySize, community.familyGenre AS familyGenre,
               community.parent AS parent, community.words AS words, community.titles AS titles,
               [(community)<-[:MEMBER_OF]-(user) | user.userId] AS members
        ORDER BY community""",
        build=part.build,
        count=count,
    )


def communities_and_niches(database: Database, part: Part) -> list[Row]:
    """Each one's community number, label and favourites. A niche's own number follows the communities'."""
    return database.read(
        """MATCH (taste:Community|Niche {graphrecBuild: $build})
        CALL (taste) {
          MATCH (taste)-[favours:FAVOURS]->(movie)
          RETURN collect(movie.movieId) AS movieIds, collect(favours.score) AS scores
        }
        RETURN taste.community AS community, taste.label AS label, movieIds, scores
        ORDER BY coalesce(taste.niche, taste.community)""",
        build=part.build,
    )


def stored_leanings(database: Database, part: Part) -> list[Row]:
    """For each user who has any, the numbers of the communities and niches, and the weights."""
    return database.read(
        """MATCH (user:User)-[leans:LEANS_TO {graphrecBuild: $build}]->(taste)
        RETURN user.userId AS userId, collect(coalesce(taste.niche, taste.community)) AS numbers,
               collect(leans.weight) AS weights""",
        build=part.build,
    )


def has_communities(database: Database, user_id: str, part: Part) -> bool:
    """Whether a grouping was built with this user in it."""
    return database.value(
        """RETURN EXISTS {
          (:User {userId: $userId})-[:LEANS_TO|MEMBER_OF|CLOSEST_TO {graphrecBuild: $build}]->()
        }""",
        userId=user_id,
        build=part.build,
    )


def card_rows(database: Database, part: Part, numbers: Sequence[int] | None) -> list[Row]:
    """Each community's own properties, its movies, its members' traits and its best-connected members."""
    return database.read(
        """MATCH (community:Community {graphrecBuild: $build})
        WHERE $numbers IS NULL OR community.community IN $numbers
        CALL (community) {
          MATCH (community)<-[:MEMBER_OF]-(user)
          WITH user ORDER BY coalesce(user.graphrecCentrality[0], -1) DESC, user.userId
          RETURN collect(toIntegerOrNull(user.age)) AS ages, collect(toStringOrNull(user.gender)) AS genders,
                 collect(toStringOrNull(user.occupation)) AS occupations,
                 [member IN collect(user)[..3] WHERE member.graphrecCentrality IS NOT NULL |
                  [member.userId] + [value IN member.graphrecCentrality | value]] AS central
        }
        RETURN properties(community) AS own, ages, genders, occupations, central, COLLECT {
          UNWIND range(0, size(community.movieIds) - 1) AS place
          WITH place, community.movieIds[place] AS movieId, community.movieShares[place] AS share
          MATCH (movie:Movie {movieId: movieId})
          WHERE movie.graphrecPrior IS NOT NULL OR NOT EXISTS { (:GraphrecPart {name: 'popularity'}) }
          RETURN {movieId: movieId, title: coalesce(toStringOrNull(movie.title), 'Movie ' + movieId),
                  year: toIntegerOrNull(movie.year), share: share}
          ORDER BY place
        } AS favourites
        ORDER BY community.community""",
        build=part.build,
        numbers=numbers,
    )


def movie_tags(database: Database) -> list[list[str]]:
    """Pairs of a movie's id and a tag."""
    return database.value(
        "MATCH (movie:Movie)-[:HAS_TAG]->(tag:Tag) RETURN collect([movie.movieId, toStringOrNull(tag.name)])"
    )


def personal_tags(database: Database) -> list[str]:
    """The tags, in lower case, that only one user has ever given."""
    return database.value(
        """MATCH (user:User)-[tagged:TAGGED]->() UNWIND tagged.tags AS tag
        WITH trim(toLower(toStringOrNull(tag))) AS tag, count(DISTINCT user) AS users WHERE users = 1
        RETURN collect(tag)"""
    )


def retire_grouping(database: Database, state: State, name: str, heir: str | None) -> None:
    """Retire a grouping with its metrics. If it was the default, `heir` takes over at the same moment."""

    def drop(transaction: Transaction) -> None:
        for part in (grouping_part(name), network_part(name)):
            transaction.run(RETIRE, name=part).consume()
        if name != state.default_grouping:
            return
        transaction.run("MATCH (graph:Graphrec) SET graph.grouping = $heir", heir=heir).consume()
        if "User.communities" not in state.foreign_properties:
            transaction.run(
                """MATCH (user:User)
                SET user.communities = CASE WHEN $build IS NOT NULL THEN COLLECT {
                  MATCH (user)-[:MEMBER_OF {graphrecBuild: $build}]->(community)
                  RETURN community.label ORDER BY community.community
                } END""",
                build=None if heir is None else state.parts[grouping_part(heir)].build,
            ).consume()

    database.transaction(drop)
