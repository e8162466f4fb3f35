"""What any Grouping's communities like: the movies that they favour, and those that label them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from graphrec.algorithms.blocks import ranges
from graphrec.algorithms.content.genres import genre_matrix
from graphrec.algorithms.groups.centres import by_community, closest_of_outsiders, sizes
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import (
    dense,
    divide_rows,
    keep_entries,
    ranks_in_row,
    row_of_entry,
    with_data,
)

PRIOR_WEIGHT = 0.01
SMOOTHING = 20.0
"""A community's taste counts as if it had this many more members, who like what everyone likes."""

FAVOURITES = 300
MAX_FAVOURITES, FEWEST_FAVOURITES = 100_000, 10
"""Each is an edge to write. Past 333 communities, each keeps fewer than FAVOURITES to stay within it."""

_BLOCK_CELLS = 8_000_000
_LABEL_TITLES, _LABEL_CHOICES = 3, 16
_LABEL_SHARE, _LABEL_LIKES = 0.25, 5


def favourites(grouping: Grouping, ratings: Ratings) -> csr_array:
    """Communities x movies: the smoothed share of members who liked it, for each community's top movies."""
    count = min(FAVOURITES, max(MAX_FAVOURITES // max(grouping.members.shape[1], 1), FEWEST_FAVOURITES))
    parts = [csr_array((0, len(ratings.movies)), dtype=np.float32)]
    for likes, size, everyone in _like_counts(grouping, ratings):
        shares = with_data(likes, ((likes.data + SMOOTHING * everyone) / (size + SMOOTHING)).astype("f4"))
        parts.append(keep_entries(shares, ranks_in_row(shares) < count))
    return csr_array(vstack(parts, format="csr"))


def community_hops(grouping: Grouping, ratings: Ratings) -> Hops:
    """Lists by membership alone."""
    return Hops(shared_votes(grouping), favourites(grouping, ratings), PRIOR_WEIGHT)


def shared_votes(grouping: Grouping) -> csr_array:
    """A user's communities share one vote equally. A user in none gives it to the closest."""
    votes = divide_rows(grouping.members, np.diff(grouping.members.indptr))
    return csr_array(votes + closest_of_outsiders(grouping))


def labels(grouping: Grouping, ratings: Ratings) -> list[str]:
    """A different label for each community: the three titles that most set it apart."""
    return list(map(", ".join, distinct_titles(telling_movies(grouping, ratings), movie_titles(ratings))))


def distinct_titles(telling: Iterable[Mapping[int, float]], titles: list[str]) -> list[list[str]]:
    """For each community, the best three titles of its telling movies that no earlier one has together."""
    taken: set[frozenset[str]] = set()
    return [
        _unused_titles(list(dict.fromkeys(titles[movie] for movie in movies)), taken, number)
        for number, movies in enumerate(telling, 1)
    ]


def movie_titles(ratings: Ratings) -> list[str]:
    return [
        title if isinstance(title, str) else f"Movie {movie_id}"
        for movie_id, title in ratings.movies["title"].items()
    ]


def telling_movies(
    grouping: Grouping, ratings: Ratings, peers: tuple[Grouping, NDArray] | None = None
) -> Iterator[dict[int, float]]:
    """For each community, the movies that most set it apart, each with the share p of members who liked it.

    Movies rank by p ln(p / everyone's p). Those that a quarter of the members and five or more liked
    come first; small communities fall back on the others. `peers` are broader groups, and the position
    of each community's own. A movie must then stand out from that group as well as from everyone.
    """
    if peers:
        peer_shares, done = dense(divide_rows(by_community(peers[0]) @ ratings.likes, sizes(peers[0]))), 0
    for likes, size, everyone in _like_counts(grouping, ratings):
        if peers:
            everyone = (everyone + peer_shares[peers[1][done + row_of_entry(likes)], likes.indices]) / 2
            done += likes.shape[0]
        share = likes.data / size
        # The small term decides between movies when a community is everyone.
        telling = share * (np.log(share / everyone) + 1e-4)
        agreed = (share >= _LABEL_SHARE) & (likes.data >= _LABEL_LIKES) & (telling > 0)
        ranks = ranks_in_row(with_data(likes, np.where(agreed, telling, -np.exp(-telling))))
        best = np.full((likes.shape[0], _LABEL_CHOICES), -1)
        top = np.flatnonzero(ranks < _LABEL_CHOICES)
        best[row_of_entry(likes)[top], ranks[top]] = top
        for entries in (row[row >= 0] for row in best):
            yield dict(zip(likes.indices[entries].tolist(), share[entries].tolist(), strict=True))


def _unused_titles(choices: list[str], taken: set[frozenset[str]], number: int) -> list[str]:
    for titles in combinations(choices, min(_LABEL_TITLES, len(choices))):
        if titles and frozenset(titles) not in taken:
            taken.add(frozenset(titles))
            return list(titles)
    if not choices:
        return [f"Community {number}"]
    *first, last = choices[:_LABEL_TITLES]
    return [*first, f"{last} ({number})"]


def dominant_genres(grouping: Grouping, ratings: Ratings) -> list[str | None]:
    """The genre that most sets each community's likes apart from everyone's, or None if it has none."""
    return [next(iter(genres), None) for genres in telling_genres(grouping, ratings)]


def telling_genres(grouping: Grouping, ratings: Ratings) -> list[dict[str, tuple[float, float]]]:
    """Each community's three most telling genres, with the share of its likes, and of everyone's, in each.

    By count alone nearly every community would be Drama, so genres rank as in `telling_movies`.
    """
    names, genres = genre_matrix(ratings.movies)
    per_user, likes = dense(ratings.likes @ genres), np.diff(ratings.likes.indptr)
    members = by_community(grouping)
    counts = members @ per_user
    # Ranked by shares of genre mentions, so that liking films which list many genres favours none.
    mentions, usual = divide_rows(counts, counts.sum(axis=1)), per_user.sum(axis=0) / max(per_user.sum(), 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        telling = np.where(mentions > 0, mentions * (np.log(mentions / usual) + 1e-4), -np.inf)
    shares = divide_rows(counts, members @ likes).tolist()
    everyone = (per_user.sum(axis=0) / max(likes.sum(), 1)).tolist()
    return [
        {names[genre]: (share[genre], everyone[genre]) for genre in best if share[genre]}
        for share, best in zip(shares, np.argsort(-telling, kind="stable")[:, :3].tolist(), strict=True)
    ]


def _like_counts(grouping: Grouping, ratings: Ratings) -> Iterator[tuple[csr_array, NDArray, NDArray]]:
    """Blocks of communities x movies like counts, with each entry's community size and everyone's share."""
    members, size = by_community(grouping), sizes(grouping)
    everyone = np.bincount(ratings.likes.indices, minlength=len(ratings.movies)) / max(len(ratings.users), 1)
    for block in ranges(len(size), max(1, _BLOCK_CELLS // max(len(everyone), 1))):
        # Two transposes sort the columns in linear time, so that ties fall to the earlier movie.
        likes = (members[block.start : block.stop] @ ratings.likes).tocsc().tocsr()
        yield likes, size[block.start + row_of_entry(likes)], everyone[likes.indices]
