"""Finds which movies resemble each other, to store as RESEMBLES edges or for one question."""

import logging
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from graphrec.jobs.job import Job
from graphrec.jobs.reader import Reader, empty_graph_error
from graphrec.store.content import export_content
from graphrec.store.edges import Nodes

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from graphrec.algorithms.traits import Traits

log = logging.getLogger("graphrec")
NEIGHBOURS = 20


def build(job: Job, facet: str | None = None, metric: str | None = None) -> None:
    from scipy.sparse import coo_array

    job.ensure("popularity")
    log.info("Building content: finding which movies resemble each other.")
    with job.build("content", {"facet": facet, "metric": metric}, inputs=("catalogue",)) as new:
        pairs, ids = resemblances(job.reader, None, NEIGHBOURS, facet, metric), _traits(job.reader).movie_ids
        ends = ids.get_indexer(pairs["source"]), ids.get_indexer(pairs["target"])
        scores, movies = coo_array((pairs["score"], ends), shape=(len(ids), len(ids))), Nodes.movies(ids)
        new.edges("RESEMBLES", movies, movies, scores, "score", because=pairs["because"].to_numpy(object))
        new.summary["edges"] = len(pairs)


def is_stored(reader: Reader, facet: str | None, metric: str | None) -> bool:
    """Whether the stored edges answer a question. One that names no facet or metric takes what was built."""
    part = reader.state.parts.get("content")
    return not (facet or metric) or (
        part is not None and part.parameters == {"facet": facet, "metric": metric}
    )


def resemblances(
    reader: Reader,
    movie_ids: Sequence[str] | None,
    count: int,
    facet: str | None,
    metric: str | None,
    *,
    only: Collection[str] | None = None,
    without: Collection[str] = (),
) -> pd.DataFrame:
    """Rows of source, target (movie ids), score and because for these movies, or for all, worked out now."""
    from graphrec.algorithms.content import Likeness, nearest_movies

    likeness, traits = Likeness(facet, metric), _traits(reader)
    ids = traits.movie_ids
    movies = reader.movies().reindex(ids)
    pairs = nearest_movies(
        traits,
        count,
        likeness,
        sources=None if movie_ids is None else ids.get_indexer(ids.intersection(movie_ids)),
        prior=movies["popularity"].fillna(0).to_numpy(),
        allowed=~ids.isin(without) & (only is None or ids.isin(only)),
        copies=ids.get_indexer(movies["sameAs"].where(movies["sameAs"].isin(ids), ids)),
    )
    return pairs.assign(source=ids[pairs["source"]], target=ids[pairs["target"]])


def resemblance_matrix(pairs: pd.DataFrame, movie_ids: pd.Index) -> "csr_array":
    from scipy.sparse import csr_array

    ends = movie_ids.get_indexer(pairs["source"]), movie_ids.get_indexer(pairs["target"])
    return csr_array((pairs["score"].to_numpy(), ends), shape=(len(movie_ids), len(movie_ids)))


def _traits(reader: Reader) -> "Traits":
    from graphrec.algorithms.traits import Traits

    def read() -> Traits:
        movies, credits, tags = export_content(reader.database)
        if movies.empty:
            raise empty_graph_error()
        return Traits.from_tables(movies, credits, tags)

    return reader.keep("traits", reader.catalogue_version, read)
