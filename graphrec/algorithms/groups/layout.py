"""Places communities as circles that never cover each other, with alike ones side by side."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path

ASPECT = 1.6
_FAMILY_ASPECT = 1.1
_FILLED = 0.42
_NEAREST = 4
_PULLING_ROUNDS, _MOST_ROUNDS = 60, 200


def circle_layout(
    sizes: NDArray, similarity: NDArray, seed: int = 0, families: NDArray | None = None
) -> tuple[NDArray, NDArray]:
    """Centres and radii in a box at most 1 wide and 1 / ASPECT high. Areas are in proportion to `sizes`.

    With the number of each one's family, every family gets a rectangle of its own, in rows, lowest number
    first. A page can then show the families one under another on a narrow screen.
    """
    if not len(sizes):
        return np.zeros((0, 2)), np.zeros(0)
    if families is None:
        return _in_box(*_cluster(sizes, similarity, seed, ASPECT))
    places, radii = np.zeros((len(sizes), 2)), np.sqrt(np.maximum(sizes, 1))
    blocks = [np.flatnonzero(families == family) for family in np.unique(families)]
    for own in blocks:
        centres, drawn = _cluster(sizes[own], similarity[np.ix_(own, own)], seed, _FAMILY_ASPECT)
        places[own] = (centres - (centres - drawn[:, None]).min(axis=0)) * radii[own][0] / drawn[0]
    extents = np.array([(places[own] + radii[own, None]).max(axis=0) for own in blocks])
    for own, corner in zip(blocks, _in_rows(extents + 0.12 * extents.max()), strict=True):
        places[own] += corner
    return _in_box(places, radii)


def _in_rows(extents: NDArray) -> NDArray:
    """The top left corners of rectangles in rows, at the row width that fills the box best."""

    def corners(width: float) -> NDArray:
        found, left, top, bottom = [], 0.0, 0.0, 0.0
        for across, down in extents:
            if left and left + across > width:
                left, top = 0.0, bottom
            found.append((left, top))
            left, bottom = left + across, max(bottom, top + down)
        return np.array(found)

    choices = map(corners, np.linspace(extents[:, 0].max(), extents[:, 0].sum() * 1.01, 30))
    return min(choices, key=lambda found: ((found + extents).max(axis=0) * [1, ASPECT]).max())


def _cluster(sizes: NDArray, similarity: NDArray, seed: int, aspect: float) -> tuple[NDArray, NDArray]:
    """Centres and radii of circles that together are about `aspect` times as wide as high."""
    radii = np.sqrt(_FILLED * np.maximum(sizes, 1) / np.maximum(sizes, 1).sum() / np.pi)
    room = radii[:, None] + radii + 0.5 * np.median(radii)
    np.fill_diagonal(room, 0)
    wanted = _distances(similarity, room)
    places = _flattened(wanted) + np.random.default_rng(seed).normal(0, 1e-3, (len(sizes), 2))
    # Stress majorisation, with near pairs counting most, draws each neighbourhood true.
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    for _ in range(_PULLING_ROUNDS * (len(sizes) > 1)):
        places += _moves(places, weights * (wanted / _gaps(places) - 1)) / weights.sum(axis=1)[:, None]
    # Ranks fill the box evenly, and part of the true position keeps the gaps between unlike regions.
    places = _flattened(_gaps(places))
    evenly = (places.argsort(axis=0).argsort(axis=0) + 0.5) / len(sizes)
    places = (0.55 * evenly + 0.45 * places / np.maximum(np.ptp(places, axis=0), 1e-9)) * [aspect, 1]
    places *= 0.9 / np.sqrt(aspect)
    return _apart(places, radii, room, aspect), radii


def _apart(places: NDArray, radii: NDArray, room: NDArray, aspect: float) -> NDArray:
    """Pushes crowded circles apart, the smaller giving way, inside walls that slowly yield."""
    gives_way = radii**2 / (radii[:, None] ** 2 + radii**2)
    places = places - (places.min(axis=0) + places.max(axis=0)) / 2
    walls = np.array([aspect, 1]) * max(0.5 / np.sqrt(aspect), radii.max())
    for _ in range(_MOST_ROUNDS):
        places = places.clip(radii[:, None] - walls, walls - radii[:, None])
        crowding = np.maximum(room / _gaps(places) - 1, 0)
        if crowding.max() < 0.05:
            break
        places += (
            _moves(places, crowding * gives_way) / np.sqrt(np.maximum((crowding > 0).sum(axis=1), 1))[:, None]
        )
        walls *= 1.001
    # Whatever still touches is parted by spreading the whole map.
    return places * max(1, ((radii[:, None] + radii - np.diag(2 * radii)) / _gaps(places)).max())


def _distances(similarity: NDArray, room: NDArray) -> NDArray:
    """Along links to each community's most similar others, and a spanning tree that joins up the rest."""
    unlike = 1.001 - np.minimum(similarity, 1)
    linked = unlike.argsort(axis=1, kind="stable").argsort(axis=1) <= _NEAREST
    linked |= minimum_spanning_tree(unlike).toarray() > 0
    return shortest_path(np.where(linked, room * (1 + 2 * unlike), 0), directed=False)


def _flattened(distances: NDArray) -> NDArray:
    """Classical scaling to two dimensions, the longer one first."""
    squares = distances**2
    products = squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares.mean() - squares
    values, vectors = np.linalg.eigh(products / 2)
    places = (vectors * np.sqrt(np.maximum(values, 0)))[:, [-1, -min(2, len(values))]]
    return places * np.where(places[0] > 0, -1, 1)


def _gaps(places: NDArray) -> NDArray:
    squares = (places**2).sum(axis=1)
    return np.sqrt(np.maximum(squares[:, None] + squares - 2 * places @ places.T, 1e-14))


def _moves(places: NDArray, pushes: NDArray) -> NDArray:
    """Each circle's move away from every other, by that pair's share of the gap between them."""
    return pushes.sum(axis=1)[:, None] * places - pushes @ places


def _in_box(places: NDArray, radii: NDArray) -> tuple[NDArray, NDArray]:
    low, high = (places - radii[:, None]).min(axis=0), (places + radii[:, None]).max(axis=0)
    scale = 0.98 / ((high - low) * [1, ASPECT]).max()
    return (places - (low + high) / 2) * scale + [0.5, 0.5 / ASPECT], radii * scale
