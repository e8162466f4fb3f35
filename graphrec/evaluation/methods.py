"""The methods that can be compared. Each is a function from the training ratings to its two hops."""

from collections.abc import Callable

from graphrec.algorithms.cliques import clique_members
from graphrec.algorithms.groups.community import community_hops
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.items.blend import blend_hops, trend_numbers
from graphrec.algorithms.items.blend_learning import learn_blend
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import ItemModel, item_hops
from graphrec.algorithms.items.trends import Likes, is_live, trending_hops
from graphrec.algorithms.network.default_graph import default_graph
from graphrec.algorithms.network.neighbours import neighbour_hops
from graphrec.algorithms.network.similarity import fit_space
from graphrec.algorithms.newcomers import demographic_hops
from graphrec.algorithms.popularity import popular_hops
from graphrec.algorithms.ratings import Ratings

Method = Callable[[Ratings], Hops]


def items(train: Ratings, recent: bool = False) -> Hops:
    return item_hops(train, fit_items(train), recent)


def items_now(train: Ratings, fit: Callable[[Ratings], ItemModel] = fit_items) -> Hops:
    """`items` as a build would make it just after the last training rating: the blend, if that is live."""
    likes, model = _latest_likes(train), fit(train)
    if not is_live(likes):
        return item_hops(train, model)
    blend = learn_blend(train, likes.now, fit).blend
    return blend_hops(train, model, blend, trend_numbers(likes, blend))


def trending(train: Ratings) -> Hops:
    return trending_hops(_latest_likes(train), len(train.users))


def _latest_likes(train: Ratings) -> Likes:
    return Likes.of(train, int(train.times.max()))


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
    "items-taste": items,
    "trending": trending,
    "popular": popular_hops,
    "neighbours": neighbours,
    "community": community,
    "demographics": demographic_hops,
}
REPLAY_METHODS: dict[str, Method] = METHODS | {"items": items_now}
"""Only a replay asks about the moment after training. The other splits ask about taste."""
