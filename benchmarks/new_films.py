"""How well films that nobody has rated are ranked, with the edges that a build stores."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from benchmarks.common import DATA, print_table
from graphrec.algorithms.content.likeness import nearest_movies
from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import item_hops
from graphrec.algorithms.ratings import Ratings
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.splits import Split
from graphrec_loader.catalogue import match_movies
from graphrec_loader.formats.movielens import read_movielens
from graphrec_loader.formats.tmdb import read_tmdb

NEAREST = 20


@cache
def with_tmdb() -> tuple[Ratings, Traits, NDArray]:
    """ml-latest-small, its movies' traits with TMDB's added, and the positions of those that TMDB lists."""
    dataset, tmdb = read_movielens(DATA / "ml-latest-small"), read_tmdb(DATA / "tmdb-5000" / "archive.zip")
    matches = pd.Series(match_movies(dataset.movies, tmdb.movies), name="listedAs")
    ids = matches.rename_axis("movieId").reset_index()
    details, credits, keywords = (
        ids.merge(table.rename(columns={"movieId": "listedAs"}))
        for table in (tmdb.movies[["movieId", "plot", "companies"]], tmdb.credits, tmdb.keywords)
    )
    traits = Traits.from_tables(
        dataset.movies.merge(details, "left"), credits, keywords[["movieId", "keyword"]]
    )
    ratings = Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)
    return ratings, traits, np.sort(ratings.movies.index.get_indexer(matches.index))


def held_out(ratings: Ratings, films: NDArray, seed: int) -> Exam:
    """Hold back every rating of a sixth of these films, which are then ranked among themselves."""
    held = np.zeros(len(ratings.movies), bool)
    held[np.random.default_rng(seed).permutation(films)[: len(films) // 6]] = True
    hidden = held[ratings.stars.indices]
    return replace(Exam.of(Split(ratings.only(~hidden), ratings.only(hidden))), allowed=held)


def nearest_sums(exam: Exam, traits: Traits) -> dict[str, float]:
    """The likeness summed over a user's likes, with the 20 nearest chosen from either end."""
    shape = (len(exam.allowed),) * 2
    incoming = nearest_movies(traits, NEAREST, sources=np.flatnonzero(exam.allowed), allowed=~exam.allowed)
    outgoing = nearest_movies(traits, NEAREST, allowed=exam.allowed)
    edges = {
        "20 nearest of each new film": (incoming["score"], (incoming["target"], incoming["source"])),
        "20 nearest of each liked film": (outgoing["score"], (outgoing["source"], outgoing["target"])),
    }
    return {
        name: exam.ndcg(Hops(exam.train.likes, csr_array(entries, shape), 0.0))
        for name, entries in edges.items()
    }


def main() -> None:
    ratings, traits, films = with_tmdb()
    rows = []
    for seed in range(5):
        exam = held_out(ratings, films, seed)
        stored = exam.ndcg(item_hops(exam.train, fit_items(exam.train, traits=traits)))
        rows.append(nearest_sums(exam, traits) | {"items": stored})
    mean = pd.DataFrame(rows).mean()
    gain = f"{mean['items'] / mean.drop('items').max() - 1:+.0%}"
    print_table([{"nDCG@10": "held-out films, five seeds"} | mean.to_dict() | {"gain": gain}])


if __name__ == "__main__":
    main()
