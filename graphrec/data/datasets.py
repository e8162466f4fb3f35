"""Puts a validated data set into the graph."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import pandas as pd

from graphrec.checks import MAX_KEY_LENGTH
from graphrec.errors import InputError, RefusedError
from graphrec.job import Job
from graphrec.store.loading.datasets import Counts, write_movies, write_scale, write_tags, write_users
from graphrec.store.loading.ratings import write_ratings
from graphrec.store.people.erasure import erasure_times, read_erasures
from graphrec.store.state import begin_adding, begin_load, finish_load
from graphrec_loader.dataset import Dataset
from graphrec_loader.titles.parsing import parse_title, plain_words
from graphrec_loader.wording import count

log = logging.getLogger("graphrec")
CATALOGUES = ("imdb", "tmdb")
OWN_FILES = ("ratings", "events", "movies")
"""The sources that are a user's own tables, and so share their ids."""
_START_ANEW = "Use another graph with --home FOLDER, or empty this one with `graphrec db reset`."
_MERGE = f"If the ids mean the same, add --merge. {_START_ANEW}"


@dataclass
class Changes:
    """Which kinds of data a load changed, and so which derived parts it makes stale."""

    ratings: bool
    catalogue: bool


@contextmanager
def loading(job: Job, source: str) -> Iterator[Changes]:
    """Mark the load as unfinished until the body has ended. Only a graph's first load stops lists."""
    state = job.state
    refuse_adopted(state.adopted)
    if state.loading != source:
        state.require_complete()
    # What an interrupted run changed is not known, so finishing it counts as changing everything.
    changes = Changes(ratings=bool(state.unfinished), catalogue=bool(state.unfinished))
    if state.unfinished:
        job.written.tables = None
    (begin_adding if state.sources or state.parts else begin_load)(job.database, source)
    yield changes
    finish_load(job.database, source, ratings_changed=changes.ratings, catalogue_changed=changes.catalogue)
    job.written.steps += changes.ratings


def refuse_adopted(adopted: bool) -> None:
    if adopted:
        raise RefusedError(
            "An adopted graph is someone else's, so graphrec loads no data set, event or film into it."
        )


def refuse_other_sources(job: Job, dataset: Dataset) -> None:
    """For MovieLens, which shares its graph only with what was loaded after it."""
    sources = job.state.sources
    if not sources or dataset.name in sources:
        return
    if set(sources) <= set(CATALOGUES):
        raise RefusedError(
            f"This graph holds the {' and '.join(sources)} catalogue, and {dataset.name} would list its "
            f"films again under other ids. Load the ratings first and the catalogue after them. {_START_ANEW}"
        )
    raise RefusedError(
        f"This graph holds {', '.join(sources)}, where the same ids mean other users and movies than in "
        f"{dataset.name}. {_START_ANEW}"
    )


def refuse_unmerged(job: Job, dataset: Dataset) -> None:
    """A ratings file continues earlier ones, unless its titles show that its ids mean other movies."""
    refuse_other_ids(job, dataset.name)
    if job.state.sources:
        _refuse_titles_as_ids(job.session.movies(), dataset)
        refuse_other_titles(job, dataset.movies)


def refuse_other_ids(job: Job, source: str) -> None:
    sources = job.state.sources
    others = [name for name in sources if name not in OWN_FILES]
    if source in sources:
        others = [name for name in others if name not in CATALOGUES]
    if others:
        raise RefusedError(
            f"This graph holds {', '.join(others)}, whose ids may mean other people and movies than this "
            f"file's. {_MERGE}"
        )


def refuse_other_titles(job: Job, movies: pd.DataFrame, fewest: int = 1) -> None:
    """Refuse a table in which most of the known ids, if there are `fewest` or more, have other titles."""
    titles = movies[["movieId", "title"]].dropna()
    both = titles.join(job.session.movies()["title"].rename("titleStored"), "movieId").dropna()
    clashes = both[both["title"].map(plain_words) != both["titleStored"].map(plain_words)]
    if len(both) >= fewest and 2 * len(clashes) > len(both):
        movie_id, given, stored = clashes.iloc[0]
        raise RefusedError(
            f'This looks like another data set: movie {movie_id} is "{stored}" in the graph, and '
            f'"{given}" here. {_MERGE}'
        )


def _refuse_titles_as_ids(stored: pd.DataFrame, dataset: Dataset) -> None:
    ids = dataset.movies["movieId"]
    new = ids[~ids.isin(stored.index)]
    id_of_title = dict(zip(stored["title"].fillna("").map(plain_words), stored.index, strict=True))
    known = new.map(lambda text: id_of_title.get(plain_words(parse_title(text).title))).dropna()
    if 2 * len(known) > len(ids):
        raise RefusedError(
            f'This file names movies by title, and the graph by id: "{new[known.index[0]]}" is movie '
            f"{known.iloc[0]} there. Give the ids, or add --merge to load them as other movies."
        )


def load_dataset(job: Job, dataset: Dataset) -> dict[str, Counts]:
    """Returns what was added, changed and skipped, by table."""
    database = job.database
    dataset = _without_erased(dataset, erasure_times(read_erasures(database), dataset.users["userId"]))
    with loading(job, dataset.name) as changes:
        if len(dataset.ratings):
            log.info("Loading %s: %s.", dataset.name, count(len(dataset.ratings), "rating"))
        if dataset.scale:
            write_scale(database, dataset.scale)
        users = write_users(database, dataset.users)
        movies = write_movies(database, dataset.movies)
        ratings = write_ratings(database, dataset.ratings, job.written)
        tags = write_tags(database, dataset.tags)
        changes.ratings |= bool(users.written or movies.added or ratings.written)
        changes.catalogue |= bool(movies.written or tags.written)
    if movies.added and dataset.movies["title"].isna().all():
        _note_untitled(job, movies.added)
    for note in dataset.notes:
        log.info(note)
    return {"users": users, "movies": movies, "ratings": ratings, "tags": tags}


def _note_untitled(job: Job, added: int) -> None:
    job.session.refresh()
    titles = job.session.movies()["title"]
    if titles.notna().any():
        examples = ", ".join(titles.index[titles.isna()][:3])
        untitled = count(added, "new movie id has", "new movie ids have")
        log.info(f"{untitled} no title, such as {examples}. --movies FILE gives titles.")


def check_dataset(dataset: Dataset) -> None:
    keys = {
        "user id": dataset.users["userId"],
        "movie id": dataset.movies["movieId"],
        "genre": dataset.movies["genres"].explode(),
        "tag": dataset.tags["tag"],
    }
    check_key_lengths(dataset.name, keys)


def check_key_lengths(source: str, keys: dict[str, pd.Series]) -> None:
    for kind, values in keys.items():
        too_long = values[values.astype("str").str.len() > MAX_KEY_LENGTH]
        if len(too_long):
            raise InputError(
                f'{source}: the {kind} "{too_long.iloc[0][:40]}…" is longer than the limit of '
                f"{MAX_KEY_LENGTH:,} characters. Nothing was loaded."
            )


def _without_erased(dataset: Dataset, erased_at: dict[str, int]) -> Dataset:
    """Of an erased user, only the ratings that are newer than the erasure. Tags and details have no date."""
    if not erased_at:
        return dataset
    ratings, users, tags = dataset.ratings, dataset.users, dataset.tags
    theirs = ratings[ratings["userId"].isin(erased_at)]
    is_newer = theirs["timestamp"].fillna(0) > theirs["userId"].astype("str").map(erased_at)
    returning = theirs.loc[is_newer, ["userId"]].astype("str").drop_duplicates()
    note = f"Left out what {count(len(erased_at), 'deleted user')} did before being deleted."
    return replace(
        dataset,
        ratings=ratings.drop(theirs.index[~is_newer]),
        users=pd.concat([users[~users["userId"].isin(erased_at)], returning], ignore_index=True),
        tags=tags[~tags["userId"].isin(erased_at)],
        notes=[*dataset.notes, note],
    )
