"""Chooses well-known movies that between them span the genres and the decades."""

from collections import Counter
from collections.abc import Hashable, Sequence

GENRE_PENALTY, DECADE_PENALTY = 0.6, 0.25


def varied(
    fame: Sequence[float], genres: Sequence[Sequence[str]], decades: Sequence[Hashable], n: int
) -> list[int]:
    """Positions, chosen one by one: the most famous, discounted by the earlier choices that are like it."""
    chosen: list[int] = []
    left = list(range(len(fame)))
    of_genre, of_decade = Counter[str](), Counter[Hashable]()

    def worth(at: int) -> float:
        repeats = sum(of_genre[genre] for genre in genres[at]) / max(len(genres[at]), 1)
        return fame[at] / (1 + GENRE_PENALTY * repeats) / (1 + DECADE_PENALTY * of_decade[decades[at]])

    while left and len(chosen) < n:
        best = max(left, key=worth)
        left.remove(best)
        chosen.append(best)
        of_genre.update(genres[best])
        of_decade[decades[best]] += 1
    return chosen
