"""Says in words what two movies share."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import ranges
from graphrec.algorithms.content.traits import KINDS, Traits

_LEADS = {
    "director": ("same director", "same directors"),
    "writer": ("same writer", "same writers"),
    "actor": ("same actor", "same actors"),
    "tag": ("same tag", "same tags"),
    "plot": ("both plots mention", "both plots mention"),
    "company": ("same company", "same companies"),
    "genre": ("same genre", "same genres"),
}
_MOST_KINDS, _MOST_NAMES = 2, 3
_PAIRS_PER_BLOCK = 100_000


def shared_traits(traits: Traits, kinds: Sequence[str], sources: NDArray, targets: NDArray) -> list[str]:
    """For each pair, a reason such as "same director: Charles Chaplin", or "" if they share nothing."""
    marks = traits.of([kind for kind in kinds if kind in _LEADS])
    kind_of, rarity = [KINDS[kind] for kind in traits.kinds], traits.rarity.tolist()

    @cache
    def reason(shared: tuple[int, ...]) -> str:
        names: dict[str, list[str]] = {}
        for trait in sorted(shared, key=rarity.__getitem__, reverse=True):
            names.setdefault(kind_of[trait], []).append(traits.names[trait])
        return _sentence(names)

    reasons: list[str] = []
    for block in ranges(len(sources), _PAIRS_PER_BLOCK):
        both = csr_array(marks[sources[np.array(block)]].multiply(marks[targets[np.array(block)]]))
        columns = both.sorted_indices().indices.tolist()
        reasons += [reason(tuple(columns[start:stop])) for start, stop in pairwise(both.indptr.tolist())]
    return reasons


def _sentence(names: dict[str, list[str]]) -> str:
    """The most telling kinds first. A director is not named again as writer or actor."""
    if len(names.get("plot", ())) == 1 and len(names) > 1:  # One word in common is mostly chance.
        del names["plot"]
    said: set[str] = set()
    parts = []
    for kind, leads in _LEADS.items():
        if new := [name for name in names.get(kind, ()) if name not in said][:_MOST_NAMES]:
            said.update(new)
            parts.append(f"{leads[len(new) > 1]}: {', '.join(new)}")
    return "; ".join(parts[:_MOST_KINDS])
