"""The approximate neighbour search beside the exact one: its time, and its recall on a sample of users.

python -m benchmarks.neighbours FOLDER      ratings in MovieLens's layout, from over 50,000 users
"""

import argparse

import numpy as np

from benchmarks.common import print_table, row, timed
from graphrec.algorithms.network.approximate import approximate_nearest
from graphrec.algorithms.network.similarity import fit_timeless_space, nearest
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import keep_entries, ranks_in_row, row_of_entry, sample_of
from graphrec_loader.formats.movielens import read_movielens

SAMPLE, COUNT = 5000, 40


def main(folder: str) -> None:
    tables = read_movielens(folder)
    ratings = Ratings.from_tables(tables.ratings, tables.movies, tables.users)
    vectors = fit_timeless_space(ratings).place(ratings)
    sample = sample_of(len(vectors), SAMPLE)
    seconds, found = timed(lambda: approximate_nearest(vectors, COUNT))
    exact_seconds, exact = timed(lambda: nearest(vectors, count=COUNT + 1, queries=vectors[sample]))
    exact = keep_entries(exact, exact.indices != sample[row_of_entry(exact)])
    is_found, ranks = found[sample[row_of_entry(exact)], exact.indices] > 0, ranks_in_row(exact)
    print_table(
        [
            row("Users", len(vectors)),
            row("Approximate search, seconds", seconds),
            row("Exact search, seconds, scaled from the sample", exact_seconds * len(vectors) / len(sample)),
            *(row(f"Recall of the {n} nearest", float(np.mean(is_found[ranks < n]))) for n in (10, COUNT)),
        ]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    main(parser.parse_args().folder)
