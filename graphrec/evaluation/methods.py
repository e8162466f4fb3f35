"""The methods that can be compared. Each is a function from the training ratings to its two hops."""

from collections.abc import Callable

from graphrec.algorithms.cliques import clique_members
from graphrec.algorithms.community import community_hops
from graphrec.algorithms.default_graph import default_graph
from graphrec.algorithms.grouping import Grouping
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.item_model import item_hops
from graphrec.algorithms.items import fit_items
from graphrec.algorithms.neighbours import neighbour_hops
from graphrec.algorithms.newcomers import demographic_hops
from graphrec.algorithms.popularity import popular_hops
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.similarity import fit_space

Method = Callable[[Ratings], Hops]


def items(train: Ratings, recent: bool = False) -> Hops:
    return item_hops(train, fit_items(train), recent)


def neighbours(train: Ratings) -> Hops:
    similar, _ = default_graph(fit_space(train).embed(train.stars))
    return neighbour_hops(similar, train)


def community(train: Ratings, k: int = 11) -> Hops:
    vectors = fit_space(train).embed(train.stars)
    similar, _ = default_graph(vectors, k)
    return community_hops(Grouping(f"k={k}", clique_members(similar, k), vectors), train)


METHODS: dict[str, Method] = {
    "items": items,
    "items-recent": lambda train: items(train, recent=True),
    "popular": popular_hops,
    "neighbours": neighbours,
    "community": community,
    "demographics": demographic_hops,
}
