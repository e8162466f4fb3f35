"""Each movie's nearest others by what they are about and who made them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.content.reasons import shared_traits
from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.vectors import unit_rows, with_data
from graphrec.errors import InputError

WEIGHTS = {
    "director": 0.17,
    "writer": 0.12,
    "actor": 0.2,
    "tag": 0.3,
    "plot": 0.3,
    "company": 0.04,
    "genre": 0.2,
    "era": 0.04,
}
FACETS = {
    "story": ("genre", "tag", "plot"),
    "cast": ("actor",),
    "production": ("director", "writer", "company"),
}
METRICS = ("cosine", "taxicab", "euclidean", "sum")
ROJEK_KINDS = ("genre", "director", "writer")
PRIOR_SHARE = 0.05
"""Hundreds of films may share the same genres and nothing else. The better known of them come first."""

_CELLS_PER_BLOCK = 2_000_000


@dataclass(frozen=True)
class Likeness:
    """How two movies are compared.

    With no `metric`, by a weighted mean of one cosine for each kind of trait, in which rare traits count
    for more. With one, by the distance of Rojek, Ochorok and Wiencis (2022): see `distances`.
    A `facet` narrows either to some kinds of trait.
    """

    facet: str | None = None
    metric: str | None = None

    def __post_init__(self) -> None:
        for name, value, choices in (("facet", self.facet, FACETS), ("metric", self.metric, METRICS)):
            if value is not None and value not in choices:
                raise InputError(f'There is no {name} "{value}". Choose from: {", ".join(choices)}.')

    @property
    def kinds(self) -> tuple[str, ...]:
        return FACETS[self.facet] if self.facet else ROJEK_KINDS if self.metric else tuple(WEIGHTS)


DEFAULT = Likeness()


def nearest_movies(
    traits: Traits,
    count: int,
    likeness: Likeness = DEFAULT,
    *,
    sources: Sequence[int] | NDArray | None = None,
    prior: NDArray | None = None,
    allowed: NDArray[np.bool_] | None = None,
    copies: NDArray | None = None,
) -> pd.DataFrame:
    """Rows of source, target (positions in `traits.movie_ids`), score and because: each source's best first.

    A score runs from 0 to 1; with a metric it is 1 / (1 + distance). Ties go to the earlier position.
    Movies that share nothing are not neighbours. `prior` (0 to 1) lifts well-known targets a little,
    unless there is a metric. `copies` gives the position under which each movie is listed.
    """
    total = len(traits.movie_ids)
    rows = np.arange(total) if sources is None else np.asarray(sources, np.int64)
    copies = np.arange(total) if copies is None else copies
    listed = (copies == np.arange(total)) & (True if allowed is None else allowed)
    count = min(count, total)
    if likeness.metric:
        targets, scores = _by_distance(traits, likeness, rows, copies[rows], listed, count)
    else:
        targets, scores = _by_cosine(traits, likeness, rows, copies[rows], listed, count, prior)
    found = np.nonzero(targets >= 0)
    pairs = pd.DataFrame({"source": rows[found[0]], "target": targets[found], "score": scores[found]})
    pairs["because"] = shared_traits(traits, likeness.kinds, rows[found[0]], targets[found])
    return pairs[pairs["because"] != ""].reset_index(drop=True)


def content_vectors(traits: Traits, kinds: Sequence[str] = tuple(WEIGHTS)) -> csr_array:
    """Rows whose dot product is the weighted mean of one cosine for each kind that the catalogue has.

    They are not scaled to one length: a film of which only the genre is known would then resemble too much.
    """
    present = [kind for kind in kinds if traits.has(kind)]
    vectors = csr_array(traits.marks.shape, dtype=np.float32)
    for kind in present:
        marks, share = traits.of([kind]), WEIGHTS[kind] / sum(WEIGHTS[other] for other in present)
        vectors += unit_rows(with_data(marks, traits.rarity[marks.indices])) * share**0.5
    return vectors


def distances(marks_by_kind: Sequence[csr_array], rows: NDArray, metric: str) -> tuple[NDArray, NDArray]:
    """Rows x movies: the sum over kinds of the distance between binary vectors, and the traits shared.

    "sum" adds the cosine, taxicab and Euclidean distances. An empty vector is at cosine distance 1.
    """
    shape = len(rows), marks_by_kind[0].shape[0]
    total, shared = np.zeros(shape), np.zeros(shape)
    for marks in marks_by_kind:
        both, sizes = (marks @ marks[rows].T).T.toarray().astype(float), np.diff(marks.indptr).astype(float)
        differing = sizes[rows, None] + sizes - 2 * both
        if metric in ("cosine", "sum"):
            total += 1 - both / np.sqrt(np.maximum(sizes[rows, None] * sizes, 1))
        if metric in ("taxicab", "sum"):
            total += differing
        if metric in ("euclidean", "sum"):
            total += np.sqrt(differing)
        shared += both
    return total, shared


def _by_cosine(
    traits: Traits,
    likeness: Likeness,
    rows: NDArray,
    selves: NDArray,
    listed: NDArray,
    count: int,
    prior: NDArray | None,
) -> tuple[NDArray, NDArray]:
    """A cosine is a sum over paths from movie to trait to movie, so `rank` can find the nearest."""
    from graphrec.algorithms.ranking import rank

    vectors = content_vectors(traits, likeness.kinds)
    # A narrow facet reaches few movies, and popular ones that share nothing must not crowd those out.
    share = 0.0 if prior is None else PRIOR_SHARE / (10 if likeness.facet else 1)
    hops = Hops(vectors[rows] * (1 - share), csr_array(vectors.T), share)
    own = csr_array((np.ones(len(rows)), selves, np.arange(len(rows) + 1)), shape=(len(rows), len(listed)))
    lists = rank(hops, np.zeros(len(listed)) if prior is None else np.sqrt(prior), own, count, allowed=listed)
    return lists.movies, lists.scores


def _by_distance(
    traits: Traits, likeness: Likeness, rows: NDArray, selves: NDArray, listed: NDArray, count: int
) -> tuple[NDArray, NDArray]:
    marks = [traits.of([kind]) for kind in likeness.kinds]
    targets, scores = np.full((len(rows), count), -1), np.zeros((len(rows), count))
    blocks = ranges(len(rows), 1 + _CELLS_PER_BLOCK // max(len(listed), 1))
    found = map_blocks(_distance_block, blocks, marks, likeness.metric, rows, selves, listed, count)
    for block, best in zip(blocks, found, strict=True):
        targets[block], scores[block] = best
    return targets, scores


def _distance_block(
    block: range,
    marks: list[csr_array],
    metric: str,
    rows: NDArray,
    selves: NDArray,
    listed: NDArray,
    count: int,
) -> tuple[NDArray, NDArray]:
    apart, shared = distances(marks, rows[block], metric)
    millionths = np.rint(1e6 / (1 + apart)).astype(np.int64) * ((shared > 0) & listed)
    millionths[np.arange(len(block)), selves[block]] = 0
    # One integer that sorts by falling score, then position.
    keys = -millionths * len(listed) + np.arange(len(listed))
    negated, targets = np.divmod(np.sort(np.partition(keys, count - 1)[:, :count]), len(listed))
    return np.where(negated < 0, targets, -1), -negated / 1e6
