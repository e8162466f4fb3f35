"""A data set's users, movies and ratings as files for Neo4j's offline importer."""

import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from graphrec.store.state import FORMAT_VERSION
from graphrec_loader.dataset import Dataset

_RATING_TYPES = {"rating": "double", "timestamp": "long", "originalRating": "double"}
_RATING_TYPES |= dict.fromkeys(("implicit", "inferred"), "boolean")


def fits_importer(dataset: Dataset) -> bool:
    """The importer reads a line at a time and trims it, so ids must be plain."""
    texts = (dataset.users["userId"], dataset.movies["movieId"], pd.Series([dataset.name]))
    return not any(text.str.contains(r'[\x00-\x1f;"\\]|^\s|\s$').any() for text in texts)


def write_import_files(dataset: Dataset, folder: Path) -> list[str]:
    """Returns the importer's arguments, with paths relative to `folder`.

    The imported graph says that its load is incomplete: every other property is written afterwards.
    """
    user_ids, movie_ids, ratings = dataset.users["userId"], dataset.movies["movieId"], dataset.ratings
    # Nodes are numbered here, so that the importer needs no map from ids to nodes.
    numbers = np.arange(len(user_ids) + len(movie_ids) + 1)
    users, movies = numbers[: len(user_ids)], numbers[len(user_ids) : -1]
    metadata = {
        ":ID": int(numbers[-1]),
        "name": "graphrec",
        "format:long": FORMAT_VERSION,
        "adopted:boolean": False,
        **dict.fromkeys(("identity", "origin"), str(uuid.uuid4())),
        "sources:string[]": dataset.name,
        "loading": dataset.name,
    } | {f"{counter}:long": 0 for counter in ("ratingsRevision", "catalogueRevision", "lastBuild")}
    tables = {
        "--nodes=User": {":ID": users, "userId": user_ids},
        "--nodes=Movie": {":ID": movies, "movieId": movie_ids},
        "--nodes=Graphrec": {name: [value] for name, value in metadata.items()},
        "--relationships=RATED": {
            ":START_ID": _numbers(ratings["userId"], user_ids, users),
            ":END_ID": _numbers(ratings["movieId"], movie_ids, movies),
        }
        | {f"{name}:{kind}": ratings[name] for name, kind in _RATING_TYPES.items() if name in ratings},
    }
    arguments = ["--id-type=actual"]
    for place, (option, columns) in enumerate(tables.items()):
        with (folder / f"{place}.csv").open("wb") as file:
            pyarrow.csv.write_csv(pa.table(columns), file)
        arguments.append(f"{option}={place}.csv")
    return arguments


def _numbers(ids: pd.Series, known: pd.Series, numbers: np.ndarray) -> np.ndarray:
    by_category = numbers[pd.Index(known).get_indexer(ids.cat.categories)].astype(np.int32)
    return by_category[ids.cat.codes.to_numpy()]
