"""Places communities as circles that never cover each other, with alike ones side by side."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path

ASPECT = 1.6
_FILLED = 0.42
_NEAREST = 4
_PULLING_ROUNDS, _MOST_ROUNDS = 60, 200


def circle_layout(sizes: NDArray, similarity: NDArray, seed: int = 0) -> tuple[NDArray, NDArray]:
    """Centres and radii in a box at most 1 wide and 1 / ASPECT high. Areas are in proportion to `sizes`."""
    if not len(sizes):
        return np.zeros((0, 2)), np.zeros(0)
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
    places = (0.55 * evenly + 0.45 * places / np.maximum(np.ptp(places, axis=0), 1e-9)) * [ASPECT, 1]
    places *= 0.9 / np.sqrt(ASPECT)
    return _in_box(_apart(places, radii, room), radii)


def _apart(places: NDArray, radii: NDArray, room: NDArray) -> NDArray:
    """Pushes crowded circles apart, the smaller giving way, inside walls that slowly yield."""
    gives_way = radii**2 / (radii[:, None] ** 2 + radii**2)
    places = places - (places.min(axis=0) + places.max(axis=0)) / 2
    walls = np.array([ASPECT, 1]) * max(0.5 / np.sqrt(ASPECT), radii.max())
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
