"""One run of the k-clique paper's test: some users are newcomers, and every method learns from the rest."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.cliques import clique_sweep
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.network.profiles import Profiles, demographic_features, profile_similarity
from graphrec.algorithms.network.similarity import nearest
from graphrec.algorithms.newcomers import demographic_hops
from graphrec.algorithms.popularity import like_counts, prior, rating_counts
from graphrec.algorithms.ranking import rank
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import keep_entries, ranks_in_row, sets_from_labels, with_data
from graphrec.evaluation.metrics import accuracy_by_user
from graphrec.evaluation.papers.heavy_raters import SETTINGS, ActivityModel, same_for_all, weighted_count

KS = range(3, 15)
LENGTHS = (5, 10, 15)
NEIGHBOUR_COUNTS = (10, 25, 50, 100, 200)
TEST_USERS, TEST_SHARE, VALIDATION_SHARE = 143, 143 / 943, 0.1

FIXED_K = "k-clique"
VALIDATED_K = "improved k-clique, k from validation"
MAXIMAL = "maximal cliques"
KNN = "kNN"
NEWCOMER = "graphrec newcomer"
ACTIVITY_MODEL = "activity model"
RATING_SUM = "popular: rating sum"


@dataclass(frozen=True)
class Population:
    """What all runs share. Nothing in it but `ratings` comes from anyone's ratings."""

    ratings: Ratings
    profiles: Profiles
    similar: csr_array
    """Profiles x profiles: the edges of the graph."""
    alike: csr_array
    """The same, with each profile also like itself."""
    features: csr_array

    @classmethod
    def of(cls, ratings: Ratings, profiles: Profiles) -> Population:
        table = profiles.table
        alike = csr_array(profile_similarity(table, table) > 0, dtype=np.float32)
        return cls(ratings, profiles, profile_similarity(table), alike, demographic_features(profiles))

    def eligible(self, least_ratings: int) -> NDArray:
        activity = np.diff(self.ratings.stars.indptr)
        return np.flatnonzero((activity >= least_ratings) & (self.profiles.of_user >= 0))


@dataclass(frozen=True)
class Trial:
    """The methods see `train` and the newcomers' profiles. Only `measure` sees the newcomers' ratings."""

    population: Population
    known: Ratings
    newcomers: NDArray

    @cached_property
    def train(self) -> Ratings:
        return self.known.only(~np.isin(self.known.rows, self.newcomers))

    @cached_property
    def trainers(self) -> NDArray:
        return np.flatnonzero(np.diff(self.train.stars.indptr))

    def validation(self, least_ratings: int, rng: np.random.Generator) -> Trial:
        """A trial among the training users. If too few are active enough, the most active stand in."""
        activity = np.diff(self.train.stars.indptr)
        users = rng.permutation(np.intersect1d(self.trainers, self.population.eligible(1)))
        order = np.argsort(-np.minimum(activity[users], least_ratings), kind="stable")
        return Trial(
            self.population, self.train, users[order[: max(1, round(VALIDATION_SHARE * len(users)))]]
        )

    def cliques(self, ks: range, method: str = "percolation") -> dict[int, Hops]:
        """A newcomer joins the community with most similar members, whose movies rank by rating sum."""
        population = self.population
        users_of = csr_array(sets_from_labels(population.profiles.of_user), dtype=np.float32)
        sizes = users_of[:, self.trainers].sum(axis=1).astype(int)
        sums = users_of @ self.train.stars
        similar_users = population.alike[population.profiles.of_user[self.newcomers]].toarray() * sizes
        found = {}
        for k, members in clique_sweep(population.similar, ks, method=method, sizes=sizes).items():
            if members.shape[1]:
                joined, choice = np.unique((similar_users @ members).argmax(axis=1), return_inverse=True)
                found[k] = Hops(
                    csr_array(sets_from_labels(choice).T), csr_array(members[:, joined].T @ sums), 0
                )
            else:
                found[k] = same_for_all(sums.sum(axis=0), len(self.newcomers))
        return found

    def neighbours(self, count: int) -> Hops:
        """The rating sums of the users with the nearest profiles."""
        near, ranks = self._nearest
        return Hops(keep_entries(near, ranks < count), self.train.stars[self.trainers], 0)

    def baselines(self) -> dict[str, Hops]:
        train, people = self.train, len(self.newcomers)
        return {
            "popular: raters": same_for_all(rating_counts(train), people),
            "popular: likes": same_for_all(like_counts(train), people),
            RATING_SUM: same_for_all(train.stars.sum(axis=0), people),
            NEWCOMER: demographic_hops(train, train.users.iloc[self.newcomers]),
            "activity-weighted count": weighted_count(train, people, 2),
        }

    def lists(self, hops: Hops) -> NDArray:
        nothing_seen = csr_array((len(self.newcomers), len(self.train.movies)))
        return rank(hops, self._prior, nothing_seen, max(LENGTHS)).movies

    def miss_rate(self, listed: NDArray) -> float:
        """The percentage of listed movies that their newcomer never rated."""
        return 100 * float(1 - (np.take_along_axis(self._rated, listed, axis=1) & (listed >= 0)).mean())

    def measure(self, listed: NDArray) -> list[dict[str, Any]]:
        users, likes = self._with_likes
        return [
            {
                "n": n,
                "missRate": self.miss_rate(listed[:, :n]),
                "ndcg": accuracy_by_user(listed[users, :n], likes)["ndcg"].mean() if len(users) else np.nan,
            }
            for n in LENGTHS
        ]

    def best(self, choices: dict[Any, Hops]) -> Any:
        """The choice that misses least in the longest list, which is the steadiest. The first wins a tie."""
        return min(choices, key=lambda choice: self.miss_rate(self.lists(choices[choice])))

    @cached_property
    def _nearest(self) -> tuple[csr_array, NDArray]:
        """Newcomers x trainers, True for the nearest, and each one's rank."""
        features = self.population.features
        near = nearest(features[self.trainers], count=max(NEIGHBOUR_COUNTS), queries=features[self.newcomers])
        return with_data(near, near.data > 0), ranks_in_row(near)

    @cached_property
    def _prior(self) -> NDArray:
        return prior(self.train)

    @cached_property
    def _with_likes(self) -> tuple[NDArray, csr_array]:
        """The newcomers who liked anything, and their likes."""
        likes = self.known.likes[self.newcomers]
        users = np.flatnonzero(np.diff(likes.indptr))
        return users, likes[users]

    @cached_property
    def _rated(self) -> NDArray:
        return self.known.stars[self.newcomers].toarray() > 0


def draw_trial(population: Population, least_ratings: int, rng: np.random.Generator) -> Trial:
    count = min(TEST_USERS, max(1, round(TEST_SHARE * len(population.ratings.users))))
    return Trial(population, population.ratings, rng.permutation(population.eligible(least_ratings))[:count])


def methods_of(trial: Trial, least_ratings: int, rng: np.random.Generator) -> list[tuple[str, Any, Hops]]:
    """Every method's name, setting and hops. Settings are chosen on validation users."""
    practice = trial.validation(least_ratings, rng)
    k = practice.best(practice.cliques(KS))
    count = practice.best({count: practice.neighbours(count) for count in NEIGHBOUR_COUNTS})
    model, stand_ins = ActivityModel(practice.train), practice.newcomers
    fewest = np.diff(trial.train.stars.indptr)[practice.newcomers].min()
    setting = practice.best({setting: model.hops(stand_ins, fewest, setting) for setting in SETTINGS})
    by_k = trial.cliques(KS)
    guesses = ActivityModel(trial.train).hops(trial.newcomers, least_ratings, setting)
    return [
        *((FIXED_K, k, hops) for k, hops in by_k.items()),
        (VALIDATED_K, k, by_k[k]),
        (MAXIMAL, None, trial.cliques(KS[:1], "cliques")[KS[0]]),
        (KNN, count, trial.neighbours(count)),
        *((name, None, hops) for name, hops in trial.baselines().items()),
        (ACTIVITY_MODEL, setting, guesses),
    ]


def run_trial(cell: tuple[int, int], population: Population, seed: int) -> list[dict[str, Any]]:
    """A row for each method and list length."""
    least_ratings, run = cell
    rng = np.random.default_rng([seed, least_ratings, run])
    trial = draw_trial(population, least_ratings, rng)
    rows, measured = [], {}
    for method, setting, hops in methods_of(trial, least_ratings, rng):
        listed = trial.lists(hops)
        # Every small k gives one community, and so the same lists.
        if (key := listed.tobytes()) not in measured:
            measured[key] = trial.measure(listed)
        named = {"method": method, "setting": str(setting or ""), "leastRatings": least_ratings, "run": run}
        rows += [named | figures for figures in measured[key]]
    return rows
