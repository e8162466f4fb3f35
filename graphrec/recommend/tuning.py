"""Building the default method with settings: a user's own, or those that a search found."""

import logging
import time
from typing import Any

import pandas as pd

from graphrec.frames import frame
from graphrec.job import job_on_data
from graphrec.recommend.resemblance import stored_traits
from graphrec.session import Session
from graphrec.store.state import State
from graphrec_loader.wording import count

log = logging.getLogger("graphrec")


def tune(session: Session, seconds: float = 300, *, trials: int | None = None, seed: int = 0) -> pd.DataFrame:
    """Search the default method's settings, and build with them if they win by more than noise."""
    from graphrec.algorithms.items.fitting import DEFAULTS
    from graphrec.evaluation.splits import default_split, random_split, time_split
    from graphrec.evaluation.tuning import tune_items

    ratings = session.ratings()
    split = time_split if default_split(ratings, int(time.time())) == "replay" else random_split
    found = tune_items(ratings, seconds, split=split, traits=stored_traits(session), trials=trials, seed=seed)
    log.info(
        f"After {count(found.trials, 'trial')}, nDCG@10 on ratings that the search did not see is "
        f"{found.tuned_score:.4f}, against {found.default_score:.4f} for the defaults (the gain's 95% "
        f"interval is {found.gain.low:+.4f} to {found.gain.high:+.4f}). "
        + (
            "Builds use these settings from now on."
            if found.wins
            else "That may be noise, so nothing changes."
        )
    )
    if found.wins:
        with job_on_data(session) as job:
            job.run("items", **items_parameters(job.state) | {"settings": found.settings})
    rows = [
        {"setting": name, "default": getattr(DEFAULTS, name), "tuned": value, "stored": found.wins}
        for name, value in found.settings.items()
    ]
    return frame(rows, ["setting", "default", "tuned", "stored"])


def items_parameters(state: State) -> dict[str, Any]:
    """What the default method's edges were last built with."""
    return state.parts["items"].parameters if "items" in state.parts else {}
