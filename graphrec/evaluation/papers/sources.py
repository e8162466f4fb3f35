"""Finds each paper's data sets among the given paths, and downloads those that can be."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from graphrec.algorithms.ratings import Ratings
from graphrec.errors import InputError, LimitError
from graphrec_loader.dataset import Dataset
from graphrec_loader.formats.imdb import fetch_imdb
from graphrec_loader.formats.movielens import RATINGS_FILES, read_movielens
from graphrec_loader.formats.movielens_download import fetch_movielens
from graphrec_loader.tables.files import FilePath, find_files

MAX_RATINGS = 2_000_000
_IMDB = ("title.basics.tsv",)
_TMDB = ("tmdb_5000_movies.csv", "tmdb_5000_movies.csv.zip")

log = logging.getLogger("graphrec")


class Sources:
    """Each path is one data set, or a folder of them."""

    def __init__(self, paths: Sequence[FilePath]) -> None:
        self._paths = [Path(path).expanduser() for path in paths]
        for path in self._paths:
            if not any(_holds_any(place) for place in _places(path)):
                raise InputError(
                    f"{path} holds no MovieLens, IMDb or TMDB 5000 files. "
                    "Give a data set's folder or zip, or a folder of those."
                )

    def movielens(self, variant: str) -> tuple[Ratings, Dataset]:
        """The `variant` if a path or its child has that name, or else whichever MovieLens was given."""
        places = (place for path in self._paths for place in _places(path))
        named = [place for place in places if place.stem.lower() == variant]
        path = self._find(RATINGS_FILES, named)
        if path is None:
            log.info("No MovieLens was given with --data, so the download of %s is used.", variant)
        dataset = read_movielens(path or fetch_movielens(variant))
        if len(dataset.ratings) > MAX_RATINGS:
            raise LimitError(f"{path} is over these experiments' {MAX_RATINGS:,} ratings. Give {variant}.")
        if dataset.name != variant:
            log.info("This is %s. The figures in the manual are for %s.", dataset.name, variant)
        return Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users), dataset

    def imdb(self) -> Path:
        path = self._find(_IMDB)
        if path is None:
            log.info("No IMDb files were given with --data, so their download (over 1 GB) is used.")
        return path or fetch_imdb()

    def tmdb(self) -> Path:
        path = self._find(_TMDB)
        if path is None:
            raise InputError(
                "This paper needs the TMDB 5000 Movie Dataset, which graphrec cannot download. Get it from "
                "https://www.kaggle.com/datasets/tmdb/tmdb-movie-metadata and give the zip with --data."
            )
        return path

    def _find(self, markers: Sequence[str], first: Sequence[Path] = ()) -> Path | None:
        places = [*first, *(place for path in self._paths for place in _places(path, folders=False))]
        return next((place for place in places if find_files(place, *markers)), None)


def _places(path: Path, folders: bool = True) -> Iterator[Path]:
    """The path, and where in it a data set may be. `find_files` looks into its folders by itself."""
    yield path
    for pattern in ("*.zip", "*/archive.zip", *(["*/"] if folders else [])):
        yield from sorted(place for place in path.glob(pattern) if not place.name.startswith("."))


def _holds_any(place: Path) -> bool:
    try:
        return bool(find_files(place, *RATINGS_FILES, *_IMDB, *_TMDB))
    except InputError:
        if place.is_dir():  # It holds several data sets.
            return True
        raise
