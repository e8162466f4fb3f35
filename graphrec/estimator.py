"""The item model as an estimator in the style of scikit-learn: frames in, frames out, and no database."""

from collections.abc import Hashable, Mapping
from dataclasses import asdict, replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import ItemsConfig, item_hops
from graphrec.algorithms.popularity import like_counts, listed_copies, on_listed_copies, prior, standings
from graphrec.algorithms.ranking import rank, strongest_paths
from graphrec.algorithms.ratings import LIKED, Ratings
from graphrec.errors import InputError, NotFoundError, RefusedError
from graphrec_loader.assemble import HIGHEST_STARS, LOWEST_STARS
from graphrec_loader.formats.ratings import read_ratings


class ItemRecommender:
    """Recommends movies from a sparse movie-to-movie regression, each with its reason.

    This is the model behind the default method, `items`, going by taste alone. A movie's score is the sum,
    over the movies that someone rated, of the rating's weight times the edge between the two, plus a little
    of its popularity. Movies with few or no ratings are linked by their genres and year.

    Parameters
    ----------
    **settings
        Any of the fields of `ItemsConfig`, such as `ridge` or `edges`: those that `Graph.build_items` takes.

    Attributes
    ----------
    model_ : ItemModel
        After `fit`. Its `weights` are a sparse matrix of the edges, from source to target.
    movie_ids_ : pandas.Index
        After `fit`. The id of each row and column of that matrix.

    Examples
    --------
    >>> import pandas as pd
    >>> from graphrec.estimator import ItemRecommender
    >>> likes = pd.DataFrame({"user": [1, 1, 2, 2, 3, 3, 4], "item": [10, 11, 10, 11, 12, 13, 10]})
    >>> movies = pd.DataFrame({"item": [10, 11, 12, 13], "title": ["Alien", "Aliens", "Emma", "Clueless"]})
    >>> model = ItemRecommender().fit(likes, movies)
    >>> model.recommend(4, n=1)[["movieId", "title", "because"]]
      movieId   title          because
    0      11  Aliens  you liked Alien

    Someone new needs no refit:

    >>> model.recommend(ratings={12: 5, 10: 1}, n=1)["title"].tolist()
    ['Clueless']

    References
    ----------
    Steck, H. (2019). Embarrassingly shallow autoencoders for sparse data. This model is a sparse relative.
    """

    def __init__(self, **settings: float) -> None:
        ItemsConfig.from_settings(settings)
        self._settings = settings

    def __repr__(self) -> str:
        changes = ItemsConfig.from_settings(self._settings).changes()
        return f"{type(self).__name__}({', '.join(f'{name}={value}' for name, value in changes.items())})"

    def get_params(self, deep: bool = True) -> dict[str, float]:
        """Every setting. With `set_params`, this is what `sklearn.base.clone` needs."""
        return asdict(ItemsConfig()) | self._settings

    def set_params(self, **settings: float) -> Self:
        """Change some settings for the next `fit`."""
        ItemsConfig.from_settings(settings)
        self._settings = self._settings | settings
        return self

    def fit(
        self,
        frame: pd.DataFrame,
        movies: pd.DataFrame | None = None,
        *,
        scale: tuple[float, float] | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> Self:
        """Learn the edges. The tables are read and checked as by `Graph.load_ratings`.

        Parameters
        ----------
        frame : pandas.DataFrame
            User, item and, optionally, rating and timestamp, under any usual headers. With no rating,
            every row is a like.
        movies : pandas.DataFrame, optional
            Item, and any of title, year and genres. It may list movies that nobody has rated.
        scale : (float, float), optional
            The lowest and highest rating, where they are not stars from 0.5 to 5.
        columns : mapping, optional
            Unusual headers, by "user", "item", "rating" or "timestamp".
        """
        dataset = read_ratings(frame, movies=movies, scale=scale, columns=columns)
        ratings = Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)
        self.model_ = fit_items(ratings, ItemsConfig.from_settings(self._settings))
        self.movie_ids_ = ratings.movies.index
        self._ratings, self._prior, self._copies = ratings, prior(ratings), listed_copies(ratings)
        self._standings = standings(self._prior, like_counts(self._ratings))
        self._names = ratings.movies["title"].fillna("movie " + self.movie_ids_.to_series()).tolist()
        return self

    def recommend(
        self, user: Hashable | None = None, n: int = 10, *, ratings: Mapping[Any, float] | None = None
    ) -> pd.DataFrame:
        """The best `n` movies that someone has not rated.

        Parameters
        ----------
        user : id, optional
            A user in the fitted frame.
        n : int
            The length of the list.
        ratings : mapping, optional
            Stars from 0.5 to 5 by movie id: alone, or on top of the user's own. With neither a user nor
            ratings, the list is of the most liked movies.

        Returns
        -------
        pandas.DataFrame
            rank, movieId, title, year, score and because, best first. Ids come back as strings.

        Raises
        ------
        NotFoundError
            If the user or a movie was not in the fitted tables.
        """
        if not hasattr(self, "model_"):
            raise RefusedError("This recommender has learned nothing yet. Call fit first.")
        if not isinstance(n, Integral) or n < 1:
            raise InputError(f"A list cannot have {n!r} movies. Ask for 1 or more.")
        if isinstance(user, Mapping | pd.Series | pd.DataFrame | list):
            raise InputError("A user is one id. Give stars by movie id as recommend(ratings={...}).")
        history = self._history(user, {} if ratings is None else dict(ratings))
        hops, listed = item_hops(history, self.model_), self._copies == np.arange(len(self._copies))
        seen = on_listed_copies(history.stars, self._copies)
        lists = rank(hops, self._prior, seen, min(n, len(listed)), allowed=listed)
        found = lists.movies[0] >= 0
        targets, liked = lists.movies[0, found], history.stars.data >= LIKED
        sources = strongest_paths(hops, lists, first_is_reason=liked)[0][0, found]
        table = self._ratings.movies.iloc[targets][["title", "year"]].reset_index()
        table.insert(0, "rank", np.arange(len(table)) + 1)
        reasons = [
            self._reason(history.stars.indices[row[row >= 0]], target)
            for row, target in zip(sources, targets, strict=True)
        ]
        return table.assign(score=lists.scores[0, found], because=reasons)

    def _history(self, user: Hashable | None, given: dict[Any, float]) -> Ratings:
        """One person's ratings. Those given now replace the stored ones, and count as the latest."""
        fitted, entries = self._ratings, {}
        if user is not None:
            row = _position(fitted.users.index, user, "user")
            own = slice(*fitted.stars.indptr[row : row + 2])
            stored = zip(fitted.stars.data[own], fitted.times[own], strict=True)
            entries = dict(zip(fitted.stars.indices[own], stored, strict=True))
        latest = 1 + max((time for _, time in entries.values()), default=0)
        for movie, stars in given.items():
            if not (isinstance(stars, Real) and LOWEST_STARS <= float(stars) <= HIGHEST_STARS):
                raise InputError(f"The rating of movie {movie} is {stars!r}. Give stars from 0.5 to 5.")
            entries[_position(self.movie_ids_, movie, "movie")] = stars, latest
        movies = sorted(entries)
        values, times = np.array([entries[movie] for movie in movies], float).reshape(-1, 2).T
        matrix = csr_array((values, movies, [0, len(movies)]), (1, len(self.movie_ids_)), np.float32)
        return replace(
            fitted, users=pd.DataFrame(index=[""]), stars=matrix, times=times.astype(np.int64), kinds=None
        )

    def _reason(self, sources: np.ndarray, target: int) -> str:
        weights, names = self.model_.weights, []
        for source in sources:
            start, stop = weights.indptr[source : source + 2]
            edge = start + np.searchsorted(weights.indices[start:stop], target)
            names.append(self._names[source] + (" (by content)" if self.model_.by_content[edge] else ""))
        return "you liked " + ", ".join(names) if names else str(self._standings[target])


def _position(ids: pd.Index, wanted: Hashable, kind: str) -> int:
    # A row of a frame that has a float column gives its integer ids as floats.
    text = str(int(wanted) if isinstance(wanted, float) and wanted.is_integer() else wanted)
    if text not in ids:
        raise NotFoundError(f'There is no {kind} "{text}" in the fitted tables.')
    return ids.get_loc(text)
