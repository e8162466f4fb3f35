"""How well communities recommend, and how much of them the date explains."""

from itertools import product

import numpy as np
from scipy.sparse import csr_array

from benchmarks.common import DATA, print_table
from graphrec.algorithms.groups.community import community_hops, favourites
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.groups.leanings import PRIOR_WEIGHT, Leanings, leaning_hops
from graphrec.algorithms.groups.nesting import Nesting, percolate, with_niches
from graphrec.algorithms.groups.quality import date_share, modularity
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.network.cohorts import median_dates
from graphrec.algorithms.network.default_graph import USUAL_K, user_graph
from graphrec.algorithms.network.louvain import louvain_members
from graphrec.algorithms.network.neighbours import neighbour_hops
from graphrec.algorithms.popularity import prior
from graphrec.algorithms.ranking import rank
from graphrec.algorithms.ratings import Ratings
from graphrec.evaluation.exam import Exam
from graphrec.evaluation.splits import random_split
from graphrec_loader.formats.movielens import read_movielens

ANIMATED = ("Frozen", "Tangled", "Moana", "Zootopia", "Inside Out")
WAYS = {
    "k = 11": (False, "percolation"),
    "k = 11, `--keep-dates`": (True, "percolation"),
    "Louvain": (False, "louvain"),
}


def read(name: str) -> Ratings:
    tables = read_movielens(DATA / name)
    return Ratings.from_tables(tables.ratings, tables.movies, tables.users)


def grouped(ratings: Ratings, keep_dates: bool, method: str) -> tuple[csr_array, Grouping, Nesting]:
    graph = user_graph(ratings, keep_dates=keep_dates)
    members, nesting = (
        (louvain_members(graph.similar), Nesting())
        if method == "louvain"
        else percolate(graph.similar, USUAL_K)
    )
    return graph.similar, Grouping("", members, graph.space.place(ratings)), nesting


def figures(name: str, way: str) -> dict[str, object]:
    ratings = read(name)
    similar, grouping, _ = grouped(ratings, *WAYS[way])
    return {
        "Communities": grouping.members.shape[1],
        "Coverage": float(np.mean(np.diff(grouping.members.indptr) > 0)),
        "Date share": date_share(grouping.members, median_dates(ratings)),
        "Modularity": modularity(grouping.members, similar),
    }


def accuracy(name: str, way: str) -> dict[str, float]:
    """nDCG@10, as the mean over five random splits."""
    ratings, scores = read(name), []
    for exam in (Exam.of(random_split(ratings, seed=seed)) for seed in range(5)):
        similar, grouping, nesting = grouped(exam.train, *WAYS[way])
        methods = {
            "`community`": leaning_hops(grouping, nesting, exam.train),
            "By membership alone": community_hops(grouping, exam.train),
            "`neighbours`": neighbour_hops(similar, exam.train),
        }
        scores.append(list(map(exam.ndcg, methods.values())))
    return dict(zip(methods, np.mean(scores, axis=0).tolist(), strict=True))


def list_for_animated_films() -> list[dict[str, object]]:
    ratings = read("ml-latest-small")
    movies = ratings.movies
    is_animated = movies["genres"].map(lambda genres: "Animation" in genres)
    stars = csr_array(5.0 * (movies["title"].isin(ANIMATED) & is_animated).to_numpy()[None])
    favoured = favourites(with_niches(*grouped(ratings, False, "percolation")[1:]), ratings)
    hops = Hops(Leanings.to(favoured, movies).of(stars), favoured, PRIOR_WEIGHT)
    listed = rank(hops, prior(ratings), stars, 10).movies[0]
    return [
        {f"For {', '.join(ANIMATED)}": movies["title"].iloc[movie], "Animated": is_animated.iloc[movie]}
        for movie in listed
    ]


if __name__ == "__main__":
    cases = product(("ml-100k", "ml-latest-small"), WAYS)
    print_table(
        [{"Data": name, "Grouping": way} | figures(name, way) | accuracy(name, way) for name, way in cases]
    )
    print_table(list_for_animated_films())
