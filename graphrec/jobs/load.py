"""Puts a validated data set into the graph."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from graphrec.errors import InputError, RefusedError
from graphrec.jobs.job import Job
from graphrec.store.datasets import Counts, write_genres, write_nodes, write_tags
from graphrec.store.entries import erased_among
from graphrec.store.ratings import write_ratings
from graphrec.store.state import begin_load, finish_load
from graphrec_loader.dataset import Dataset

log = logging.getLogger("graphrec")
MAX_KEY_LENGTH = 1000
"""Ids, genres and tags are indexed, and Neo4j cannot index more than about 8 kB."""


@dataclass
class Changes:
    """Which kinds of data a load changed, and so which derived parts it makes stale."""

    ratings: bool
    catalogue: bool


@contextmanager
def loading(job: Job, source: str) -> Iterator[Changes]:
    """Mark the graph as incomplete until the body has run to its end."""
    state = job.state
    if state.adopted:
        raise RefusedError("This graph was adopted, so graphrec loads no data set into it.")
    if state.loading != source:
        state.require_complete()
    # What an interrupted run changed is not known, so finishing it counts as changing everything.
    changes = Changes(ratings=bool(state.loading), catalogue=bool(state.loading))
    begin_load(job.database, source)
    yield changes
    finish_load(job.database, source, ratings_changed=changes.ratings, catalogue_changed=changes.catalogue)


def refuse_other_sources(job: Job, dataset: Dataset) -> None:
    others = [source for source in job.state.sources if source != dataset.name]
    if others and dataset.name not in job.state.sources:
        raise RefusedError(
            f"This graph holds {', '.join(others)}, where the same ids mean other users and movies than in "
            f"{dataset.name}. Use another graph with --home FOLDER, or empty this one with `graphrec db reset`."
        )


def load_dataset(job: Job, dataset: Dataset) -> dict[str, Counts]:
    """Returns what was added, changed and skipped, by table."""
    _check_key_lengths(dataset)
    database = job.database
    dataset = _without_users(dataset, erased_among(database, dataset.users["userId"]))
    with loading(job, dataset.name) as changes:
        log.info("Loading %s: %s ratings.", dataset.name, f"{len(dataset.ratings):,}")
        users = write_nodes(database, "User", "userId", dataset.users)
        movies = write_nodes(database, "Movie", "movieId", dataset.movies.drop(columns="genres"))
        new_genres = write_genres(database, dataset.movies)
        ratings = write_ratings(database, dataset.ratings)
        tags = write_tags(database, dataset.tags)
        changes.ratings |= bool(users.written or movies.added or ratings.written)
        changes.catalogue |= bool(movies.written or new_genres or tags.written)
    for note in dataset.notes:
        log.info(note)
    return {"users": users, "movies": movies, "ratings": ratings, "tags": tags}


def _check_key_lengths(dataset: Dataset) -> None:
    keys = {
        "user id": dataset.users["userId"],
        "movie id": dataset.movies["movieId"],
        "genre": dataset.movies["genres"].explode(),
        "tag": dataset.tags["tag"],
    }
    for kind, values in keys.items():
        too_long = values[values.astype("str").str.len() > MAX_KEY_LENGTH]
        if len(too_long):
            raise InputError(
                f'{dataset.name}: the {kind} "{too_long.iloc[0][:40]}…" is longer than the limit of '
                f"{MAX_KEY_LENGTH:,} characters. Nothing was loaded."
            )


def _without_users(dataset: Dataset, user_ids: list[str]) -> Dataset:
    if not user_ids:
        return dataset
    tables = {name: getattr(dataset, name) for name in ("users", "ratings", "tags")}
    kept = {name: table[~table["userId"].isin(user_ids)] for name, table in tables.items()}
    note = f"Left out {len(user_ids):,} user(s) who had been deleted from this graph."
    return replace(dataset, notes=[*dataset.notes, note], **kept)
