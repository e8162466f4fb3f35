"""What a service's users play, finish, like, dislike and rate."""

import logging
import time
from collections.abc import Mapping, Sequence

import pandas as pd
from tqdm import tqdm

from graphrec.checks import FilePath
from graphrec.data.datasets import check_key_lengths, loading, refuse_adopted, refuse_other_ids
from graphrec.data.loading import finish_loading, require_own_graph
from graphrec.data.movies import checked_films, refuse_other_films
from graphrec.job import start_job
from graphrec.session import Session, empty_graph_error
from graphrec.store.loading.datasets import Counts, read_scale
from graphrec.store.loading.events import Outcome, write_loaded_events, write_posted_events
from graphrec.store.loading.movies import write_films
from graphrec_loader.assemble import refuse_unrelated
from graphrec_loader.dataset import Event
from graphrec_loader.wording import count

log = logging.getLogger("graphrec")
EVENTS_AT_ONCE = 20_000
"""Ratings and posted events wait for one such transaction, about half a second."""


def load_events(
    session: Session,
    events: FilePath | pd.DataFrame,
    *,
    movies: FilePath | pd.DataFrame | None = None,
    columns: Mapping[str, str] | None = None,
    words: Mapping[str, str] | None = None,
    merge: bool = False,
    build: bool = True,
) -> pd.DataFrame:
    """Load a log of events, and with `movies` the catalogue that they are about."""
    from graphrec_loader.formats.events import read_events

    require_own_graph(session)
    read = read_events(events, columns=columns, words=words, earlier_scale=read_scale(session.database))
    check_key_lengths("events", {"user id": read.events["user_id"], "movie id": read.events["movie_id"]})
    films = [] if movies is None else checked_films(movies)
    played, listed = pd.Index(read.events["movie_id"].unique()), pd.Index([film["movieId"] for film in films])
    if films:
        refuse_unrelated(played, listed, "The table of movies", session.movies()["title"].dropna().index)
    mentioned = set(played) - set(listed)
    films += [{"movieId": movie_id} for movie_id in sorted(mentioned)]
    counts = {name: Counts() for name in ("users", "movies", "ratings")}
    erased = 0
    with start_job(session) as job:
        if not merge:
            refuse_other_ids(job, "events")
            refuse_other_films(job, films)
        # Each transaction counts its own changes.
        with loading(job, "events"), tqdm(desc="Events", total=len(read.events), disable=None) as bar:
            log.info("Loading %s.", count(len(read.events), "event"))
            counts["movies"] = write_films(job.database, films)
            for batch in read.batches(EVENTS_AT_ONCE):
                outcome = write_loaded_events(job.database, batch)
                counts["users"] += outcome.users
                counts["ratings"] += outcome.ratings
                job.written.add(outcome.table(), outcome.ratings.added)
                erased += len(outcome.refused)
                bar.update(len(batch))
            job.written.steps += counts["ratings"].written
        if erased:
            log.info("Left out %s from before their users were deleted.", count(erased, "event"))
        for note in read.notes:
            log.info("%s", note)
        counts["ratings"].skipped += read.skipped + erased
        return finish_loading(job, counts, build, only_ratings=movies is None or not counts["movies"].written)


def add_events(session: Session, events: Sequence[Event]) -> Outcome:
    """Store checked events in one transaction. The users' next lists show them."""
    state = session.refresh()
    refuse_adopted(state.adopted)
    if not state.claimed:
        raise empty_graph_error()
    with session.changing({event.user_id for event in events}) as count_commit:
        outcome = write_posted_events(session.database, events, now=int(time.time()))
        if outcome.ratings.written:
            count_commit()
    return outcome
