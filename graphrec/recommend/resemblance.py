"""Which movies resemble each other by content, worked out from what the graph knows about them."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from graphrec.session import Session, empty_graph_error
from graphrec.store.reading.content import export_content

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits

NEIGHBOURS = 20
"""How many RESEMBLES edges leave each movie."""


def is_stored(session: Session, facet: str | None, metric: str | None) -> bool:
    """Whether the stored edges answer a question. One that names no facet or metric takes what was built."""
    return not (facet or metric) or session.state.parts["content"].parameters == {
        "facet": facet,
        "metric": metric,
    }


def resemblances(
    movies: pd.DataFrame,
    traits: Traits,
    movie_ids: Sequence[str] | None,
    count: int,
    facet: str | None,
    metric: str | None,
    *,
    only: Collection[str] | None = None,
    without: Collection[str] = (),
) -> pd.DataFrame:
    """Rows of source, target (movie ids), score and because for these movies, or for all."""
    from graphrec.algorithms.content.likeness import Likeness, nearest_movies

    likeness, ids = Likeness(facet, metric), traits.movie_ids
    movies = movies.reindex(ids)
    pairs = nearest_movies(
        traits,
        count,
        likeness,
        sources=None if movie_ids is None else ids.get_indexer(ids.intersection(movie_ids)),
        prior=movies["popularity"].fillna(0).to_numpy(),
        allowed=~ids.isin(list(without)) & (only is None or ids.isin(list(only))),
        copies=ids.get_indexer(movies["sameAs"].where(movies["sameAs"].isin(ids), ids)),
    )
    return pairs.assign(source=ids[pairs["source"]], target=ids[pairs["target"]])


def stored_traits(session: Session) -> Traits:
    from graphrec.algorithms.content.traits import Traits

    def read() -> Traits:
        movies, credits, tags = export_content(session.database)
        if movies.empty:
            raise empty_graph_error()
        return Traits.from_tables(movies, credits, tags)

    return session.keep("traits", session.catalogue_version, read)
