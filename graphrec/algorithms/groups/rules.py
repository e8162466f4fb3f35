"""Association rules among liked movies, by Apriori (Agrawal and Srikant 1994) on bitsets of users."""

from itertools import groupby
from math import ceil

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.vectors import row_of_entry
from graphrec.errors import InputError, LimitError

MAX_ITEMSETS = 500_000
MAX_WORDS = 10_000_000_000
"""The most 64-user words compared for one length of set: some ten seconds' work."""

MAX_BITSET_BYTES = 500_000_000
FEWEST_PEOPLE = 10
"""Unless a support is given, a rule rests on this many users at least. Among fewer, chance makes "100%"."""

COLUMNS = ["antecedent", "consequent", "support", "confidence", "lift"]

Itemset = tuple[int, ...]


def association_rules(
    likes: csr_array, support: float = 0.1, confidence: float = 0.5, max_length: int = 3
) -> pd.DataFrame:
    """Rules "who liked all of `antecedent` also liked `consequent`", in movie positions, highest lift first.

    `likes` is users x movies: `ratings.likes`, or its rows for one community. Support is the share of
    those users who liked every movie in the rule, of which there are at most `max_length`.
    """
    if not 0 <= confidence <= 1:
        raise InputError(f"The confidence is a share from 0 to 1, such as 0.5, not {confidence}.")
    if max_length < 2:
        raise InputError(f"A rule has at least 2 movies, so its length cannot be held to {max_length}.")
    counts, users = frequent_itemsets(likes, support, max_length), likes.shape[0]
    rows = []
    for movies, count in counts.items():
        for place, movie in enumerate(movies if len(movies) > 1 else ()):
            given = movies[:place] + movies[place + 1 :]
            if (share := count / counts[given]) >= confidence:
                lift = count * users / (counts[given] * counts[movie,])
                rows.append((given, movie, count / users, share, lift))
    rules = pd.DataFrame(rows, columns=COLUMNS)
    return rules.sort_values(["lift", "support", "confidence"], ascending=False, ignore_index=True)


def usual_support(likes: csr_array, pairs: int = 200) -> float:
    """The support that about this many pairs of the 100 most liked movies reach, and ten users at least."""
    most_liked = np.argsort(-np.bincount(likes.indices, minlength=likes.shape[1]), kind="stable")[:100]
    liked = likes[:, most_liked].astype(np.int64)
    together = np.sort((liked.T @ liked).toarray()[np.triu_indices(len(most_liked), 1)])[-pairs:]
    users = max(likes.shape[0], FEWEST_PEOPLE)
    # Rounded down, so that the number can be shown and given again.
    return max(int(together[0]) if len(together) else 0, FEWEST_PEOPLE) * 10**6 // users / 10**6


def frequent_itemsets(likes: csr_array, support: float, max_length: int = 3) -> dict[Itemset, int]:
    """How many users liked all of each set of movies that reaches the support."""
    if not 0 < support <= 1:
        raise InputError(f"The support is a share above 0 and up to 1, such as 0.1, not {support}.")
    least = max(1, ceil(support * likes.shape[0] - 1e-9))
    totals = np.bincount(likes.indices, minlength=likes.shape[1])
    movies = np.flatnonzero(totals >= least)
    words = (likes.shape[0] + 63) // 64
    if 8 * words * len(movies) > MAX_BITSET_BYTES:
        raise _too_low(support, 8 * MAX_BITSET_BYTES, "users times frequent movies")
    liked_by, row_of = _bitsets(likes[:, movies], words), np.cumsum(totals >= least) - 1
    level: list[Itemset] = [(movie,) for movie in movies.tolist()]
    counts = {itemset: int(totals[itemset]) for itemset in level}
    for _ in range(max_length - 1):
        # A candidate joins two frequent sets that differ only in their last movie.
        families = [(stem, [s[-1] for s in sets]) for stem, sets in groupby(level, lambda s: s[:-1])]
        if sum(len(lasts) ** 2 // 2 for _, lasts in families) * (words + 8) > MAX_WORDS:
            raise _too_low(support, MAX_WORDS, "comparisons of 64 users for one length of rule")
        level = []
        for stem, lasts in families:
            bits = liked_by[row_of[lasts]] & np.bitwise_and.reduce(liked_by[row_of[list(stem)]])
            for place, last in enumerate(lasts[:-1]):
                both = np.bitwise_count(bits[place + 1 :] & bits[place]).sum(axis=1, dtype=np.uint32)
                for other in np.flatnonzero(both >= least).tolist():
                    level.append((*stem, last, lasts[place + 1 + other]))
                    counts[level[-1]] = int(both[other])
                if len(counts) > MAX_ITEMSETS:
                    raise _too_low(support, MAX_ITEMSETS, "frequent sets")
        if not level:
            break
    return counts


def _too_low(support: float, most: int, what: str) -> LimitError:
    return LimitError(
        f"A support of {support:g} leaves too many sets of movies to count: the limit is {most:,} {what}. "
        "Use a higher --support."
    )


def _bitsets(likes: csr_array, words: int) -> NDArray[np.uint64]:
    """Movies x words, with a bit for each user who liked the movie."""
    users = row_of_entry(likes).astype(np.uint64)
    bits = np.zeros((likes.shape[1], words), np.uint64)
    np.bitwise_or.at(bits, (likes.indices, users >> 6), 1 << (users & 63))
    return bits
