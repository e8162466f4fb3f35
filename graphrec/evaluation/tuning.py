"""Searches the item model's settings on validation data, and checks the result on unseen ratings."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.stats import ttest_1samp
from tqdm import tqdm

from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.items.fitting import DEFAULTS, fit_items
from graphrec.algorithms.items.model import ItemsConfig, item_hops
from graphrec.algorithms.ratings import Ratings
from graphrec.errors import InputError
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.metrics import Estimate, accuracy_by_user
from graphrec.evaluation.splits import Split, random_split

if TYPE_CHECKING:
    from optuna import Trial

SEARCHED: dict[str, tuple[float, float]] = {
    "edges": (60, 300),
    "negative_edges": (0.3, 1.5),
    "negligible": (0.002, 0.03),
    "tastes": (24, 128),
    "ridge": (30, 400),
    "relative_ridge": (1.5, 8),
    "activity_discount": (0.0, 0.8),
    "popularity_discount": (0.0, 0.3),
    "genre_weight": (0.5, 30),
    "content_agreement": (0.0, 0.4),
    "prior_share": (0.2, 3),
    "slope": (0.0, 0.35),
    "lukewarm": (0.0, 1.0),
    "sitting_share": (0.0, 0.95),
    "sitting_length": (4, 60),
}
"""Each setting's lowest and highest value. A range that does not start at 0 is searched on a log scale.

The settings for new films and thin evidence are left alone. They concern too few of the held-back ratings
for a score to judge them.
"""
FULLER_GRAPH = ItemsConfig(edges=300, negative_edges=1.0, negligible=0.002)
"""The second trial, after the defaults. These three only help together, which a short search may not find."""
BEST_SHARE = 0.1
"""The result is the median of this share of the trials. The single best trial is partly the luckiest."""


@dataclass(frozen=True)
class Tuning:
    """What a search found. Scores are nDCG@10 on held-back ratings that the search did not see."""

    settings: dict[str, float]
    """What differs from the defaults, as `ItemsConfig.from_settings` takes it."""
    default_score: float
    tuned_score: float
    gain: Estimate
    """The mean of the users' gains, with a paired 95% interval."""
    users: int
    trials: int

    @property
    def wins(self) -> bool:
        """Whether the settings beat the defaults by more than noise."""
        return self.gain.low > 0


def tune_items(
    ratings: Ratings,
    seconds: float = 300,
    *,
    split: Callable[[Ratings], Split] = random_split,
    traits: Traits | None = None,
    trials: int | None = None,
    seed: int = 0,
) -> Tuning:
    """Search for better settings of `fit_items`, for about `seconds` in all and at most `trials` trials.

    `split` is used twice. The first split holds back the ratings on which the result is compared with the
    defaults. The second divides the rest, and the search sees only that. The defaults are always fitted
    once, however short the time. The same `seed` and number of trials give the same result.
    """
    if not 0 < seconds < math.inf:
        raise InputError(f"There is no time to tune in {seconds} seconds. Give a number above 0.")
    if trials is not None and trials < 1:
        raise InputError(f"A search cannot have {trials} trials. Give 1 or more.")
    started, outer = time.monotonic(), split(ratings)
    check, validation = Exam.of(outer), Exam.of(split(outer.train))
    default_scores = tuned_scores = _scores(check, DEFAULTS, traits)
    # Keep back the time of two more fits: the trial that is running when time is up, and the last check.
    left = seconds - 3 * (time.monotonic() - started)
    config, tried = _search(validation, traits, left, trials, seed) if left > 0 else (DEFAULTS, 0)
    if config != DEFAULTS:
        tuned_scores = _scores(check, config, traits)
    means = float(default_scores.mean()), float(tuned_scores.mean())
    return Tuning(config.changes(), *means, _gain(tuned_scores - default_scores), len(check.users), tried)


def _scores(exam: Exam, config: ItemsConfig, traits: Traits | None) -> NDArray:
    hops = item_hops(exam.train, fit_items(exam.train, config, traits))
    return accuracy_by_user(exam.lists(hops, 10).movies, exam.relevant)["ndcg"]


def _gain(gains: NDArray) -> Estimate:
    mean = float(gains.mean())
    if not np.ptp(gains):  # With no spread, as with one user, noise cannot be told from a gain.
        return Estimate(mean, math.nan, math.nan)
    return Estimate(mean, *map(float, ttest_1samp(gains, 0).confidence_interval()))


def _search(
    exam: Exam, traits: Traits | None, seconds: float, trials: int | None, seed: int
) -> tuple[ItemsConfig, int]:
    import optuna

    names = _settings_that_matter(exam.train)

    def objective(trial: Trial) -> float:
        config = ItemsConfig.from_settings({name: _suggest(trial, name) for name in names})
        return float(_scores(exam, config, traits).mean())

    def report(study: optuna.Study, trial: optuna.trial.FrozenTrial) -> None:
        progress.set_postfix_str(f"{trial.number + 1} trials, best nDCG@10 {study.best_value:.4f}", False)
        progress.update(min(time.monotonic() - started, seconds) - progress.n)

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    for start in (DEFAULTS, FULLER_GRAPH):
        study.enqueue_trial({name: getattr(start, name) for name in names})
    started, shape = time.monotonic(), "{l_bar}{bar}| {elapsed}{postfix}"
    with tqdm(desc="Tuning", total=seconds, bar_format=shape, leave=False, disable=None) as progress:
        study.optimize(objective, trials, seconds, callbacks=[report])

    finished = study.get_trials(states=[optuna.trial.TrialState.COMPLETE])
    ranked = sorted(finished, key=lambda trial: trial.values, reverse=True)
    best = ranked[: math.ceil(BEST_SHARE * len(ranked))]
    middle = {
        name: np.quantile([trial.params[name] for trial in best], 0.5, method="lower") for name in names
    }
    rounded = {name: type(getattr(DEFAULTS, name))(float(f"{middle[name]:.3g}")) for name in names}
    return ItemsConfig.from_settings(rounded), len(ranked)


def _settings_that_matter(ratings: Ratings) -> list[str]:
    idle = set()
    if not np.ptp(ratings.stars.data):
        idle |= {"slope", "lukewarm"}
    if not ratings.times.any():
        idle |= {"sitting_share", "sitting_length"}
    return [name for name in SEARCHED if name not in idle]


def _suggest(trial: Trial, name: str) -> float:
    low, high = SEARCHED[name]
    if isinstance(getattr(DEFAULTS, name), int):
        return trial.suggest_int(name, int(low), int(high), log=low > 0)
    return trial.suggest_float(name, low, high, log=low > 0)
