import pandas as pd

from benchmarks.synthetic import synthetic_ratings, write_movielens
from graphrec_loader.formats.movielens import read_movielens


def test_synthetic_ratings_are_seeded_and_load_as_movielens(tmp_path):
    made = synthetic_ratings(20_000, 300, 900, seed=1)
    pd.testing.assert_frame_equal(made.ratings, synthetic_ratings(20_000, 300, 900, seed=1).ratings)
    write_movielens(made, tmp_path)
    read = read_movielens(tmp_path)
    assert (len(read.ratings), len(read.users), len(read.movies)) == (20_000, 300, 900)
    assert read.ratings["rating"].sum() == made.ratings["rating"].sum()
    for column in ("userId", "movieId"):
        counts = made.ratings[column].value_counts()
        assert counts.max() > 5 * counts.median()
