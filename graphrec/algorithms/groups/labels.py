"""Names for communities and families: the words and the titles that tell each from its neighbours."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from graphrec.algorithms.content.traits import KINDS, Traits
from graphrec.algorithms.groups.community import distinct_titles, movie_titles, telling_movies
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import keep_entries

MOST_WORDS = 3
_WORDS_OF_KIND = {"genre": 2, "decade": 1, "tag": 1, "director": 1, "actor": 1}
_LEAST_SHARE = {"genre": 0.4, "decade": 0.45, "tag": 0.25, "director": 0.2, "actor": 0.2}
"""How much of a community's telling movies a word must describe."""

_LEAST_LIFT, _FEWEST_MOVIES = 1.6, 3
_OLD_BEFORE = (1960, 1980)
"""A taste for old movies spans several decades."""


@dataclass(frozen=True)
class Label:
    """`movies` are the telling ones, best first, each with the share of the members who liked it."""

    words: list[str]
    genre: str | None
    titles: list[str]
    movies: dict[int, float]

    @property
    def text(self) -> str:
        return ": ".join(", ".join(part) for part in (self.words, self.titles) if part)


@dataclass(frozen=True)
class Vocabulary:
    """`marks` is movies x words, and `usual` is the share of everyone's likes that each word describes."""

    marks: csr_array
    kinds: list[str]
    words: list[str]
    usual: np.ndarray

    @classmethod
    def of(cls, ratings: Ratings, credits: pd.DataFrame | None, tags: pd.DataFrame | None) -> Self:
        """Genres, decades, tags, directors and actors. The two tables are as `Traits` takes them."""
        traits = Traits.from_tables(ratings.movies[["genres"]].reset_index(names="movieId"), credits, tags)
        years = ratings.movies["year"].to_numpy(float, na_value=np.nan)[:, None]
        decades = np.unique(years[~np.isnan(years)] // 10 * 10)
        periods = csr_array(np.hstack([years // 10 * 10 == decades, years < _OLD_BEFORE]))
        words = traits.names + [f"{year:.0f}s" for year in decades] + [f"pre-{year}" for year in _OLD_BEFORE]
        kinds = [KINDS[kind] for kind in traits.kinds] + ["decade"] * periods.shape[1]
        genres = {word.lower() for word, kind in zip(words, kinds, strict=True) if kind == "genre"}
        is_usable = np.array(
            [
                kind in _WORDS_OF_KIND and not (kind == "tag" and word in genres)
                for word, kind in zip(words, kinds, strict=True)
            ]
        )
        marks = hstack([traits.marks, periods], format="csr", dtype=np.float32)
        marks = keep_entries(marks, is_usable[marks.indices])
        likes = ratings.likes.sum(axis=0)
        return cls(marks, kinds, words, likes @ marks / max(likes.sum(), 1))

    def describing(self, movies: list[int], shown: list[int]) -> list[int]:
        """The words that stand out among some movies, best first.

        A genre or a decade must also fit most of the movies that the label shows, and any other word one.
        """
        starts, marked = self.marks.indptr, self.marks.indices
        words_of = {movie: marked[starts[movie] : starts[movie + 1]].tolist() for movie in movies}
        # The earlier a movie, the more it counts: the first about three times as much as the last.
        weights = 1 / (np.arange(len(movies)) + 8)
        found: dict[int, list[float]] = {word: [] for movie in shown for word in words_of[movie]}
        for movie, weight in zip(movies, (weights / weights.sum()).tolist(), strict=True):
            for word in found.keys() & words_of[movie]:
                found[word].append(weight)
        scores = {}
        for word, own in found.items():
            share, usual = sum(own), self.usual[word]
            least = max(_LEAST_SHARE[self.kinds[word]], min(_LEAST_LIFT * usual, (1 + usual) / 2 + 0.1))
            fitting = sum(word in words_of[movie] for movie in shown) / len(shown)
            is_belied = self.kinds[word] in ("genre", "decade") and fitting < 0.5
            if len(own) >= _FEWEST_MOVIES and share >= least and not is_belied:
                scores[word] = share * np.log(share / usual)
        chosen: list[int] = []
        for word in sorted(scores, key=lambda word: (-scores[word], word)):
            kind, name = self.kinds[word], self.words[word].lower()
            has_room = sum(self.kinds[other] == kind for other in chosen) < _WORDS_OF_KIND[kind]
            if has_room and all(self.words[other].lower() != name for other in chosen):
                chosen.append(word)
        return chosen


def find_labels(
    grouping: Grouping, ratings: Ratings, vocabulary: Vocabulary, peers: tuple[Grouping, np.ndarray] | None
) -> list[Label]:
    """A different label for each community. `peers` are the families, and the position of each one's own."""
    names, telling = movie_titles(ratings), list(telling_movies(grouping, ratings, peers))
    labels = []
    for movies, titles in zip(telling, distinct_titles(telling, names), strict=True):
        words = vocabulary.describing(list(movies), [movie for movie in movies if names[movie] in titles])
        genre = next((vocabulary.words[word] for word in words if vocabulary.kinds[word] == "genre"), None)
        labels.append(Label([vocabulary.words[word] for word in words[:MOST_WORDS]], genre, titles, movies))
    return labels
