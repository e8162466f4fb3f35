"""Imports: how much of MovieLens is matched to IMDb and TMDB by title, and how fast a long history loads.

Title matching is checked on ml-latest-small: its ids are hidden, and then compared with what was found.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.common import DATA, print_table, timed
from graphrec import Graph
from graphrec_loader.catalogue import Catalogue, match_movies
from graphrec_loader.formats.imdb import read_imdb
from graphrec_loader.formats.movielens import read_movielens
from graphrec_loader.formats.tmdb import read_tmdb

FILMS = 2000


def matching(name: str, catalogue: Catalogue) -> dict[str, object]:
    dataset, key = read_movielens(DATA / name), f"{catalogue.name}Id"
    matches = pd.Series(match_movies(dataset.movies.drop(columns=["imdbId", "tmdbId"]), catalogue.movies))
    found = matches.map(catalogue.movies.set_index("movieId")[key])
    true = dataset.movies.set_index("movieId")[key].reindex(matches.index).dropna()
    return {
        "Data": name,
        "Catalogue": catalogue.name,
        "Movies matched": len(matches),
        "Share of ratings": f"{dataset.ratings['movieId'].isin(matches.index).mean():.1%}",
        "Differ from the data's id": int((found[true.index] != true).sum()) if len(true) else "",
    }


def history(folder: Path) -> list[dict[str, object]]:
    with Graph(folder / "home") as graph:
        try:
            graph.load_movielens(DATA / "ml-latest-small", build=False)
            films = graph.table("movies").dropna(subset="year").sample(FILMS, random_state=0)
            export = {"Date": "2024-03-01", "Name": films["title"], "Year": films["year"]}
            export |= {"Letterboxd URI": films["movieId"], "Rating": 4}
            pd.DataFrame(export).to_csv(folder / "ratings.csv", index=False)
            rows = []
            for user in ("first", "second"):
                graph.close()
                seconds, report = timed(lambda user=user: graph.load_history(folder / "ratings.csv", user))
                rows.append(
                    {"Import": user, "Films": FILMS, "Matched": report["movieId"].count(), "Seconds": seconds}
                )
            return rows
        finally:
            graph.stop()


def main() -> None:
    catalogues = read_imdb(DATA / "imdb-subset", min_votes=0), read_tmdb(DATA / "tmdb-5000")
    print_table([matching(name, x) for name in ("ml-100k", "ml-1m", "ml-latest-small") for x in catalogues])
    with tempfile.TemporaryDirectory() as folder:
        print_table(history(Path(folder)))


if __name__ == "__main__":
    main()
