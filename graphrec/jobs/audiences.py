"""Stores what each age and gender likes, for newcomers."""

from itertools import product

import pandas as pd

from graphrec.algorithms.newcomers import PRIOR_WEIGHT, audience_favourites
from graphrec.jobs.job import Job

MOST_GENDERS = 4
"""Gender is free text in a user's own files. The rarer spellings are served by the audience of any gender."""

_PEOPLE = {"F": "women", "M": "men"}


def build(job: Job) -> None:
    users = job.ratings.users
    ages = sorted(users["age"].dropna().unique().tolist())
    genders = users["gender"].value_counts().index[:MOST_GENDERS].tolist()
    # The first pair, any age and any gender, is plain popularity.
    pairs = list(product([None, *ages], [None, *genders]))[1:]
    rows = [
        {
            "fromAge": 0 if ages and age == ages[0] else age,
            "gender": gender,
            "people": _PEOPLE.get(gender or "", "people"),
            "label": ", ".join(str(trait) for trait in (gender, age) if trait is not None),
        }
        for age, gender in pairs
    ]
    with job.build("audiences") as new:
        new.for_queries["mix"] = PRIOR_WEIGHT
        if pairs:
            favourites = audience_favourites(job.ratings, pd.DataFrame(pairs, columns=["age", "gender"]))
            new.edges("FAVOURS", new.nodes("Audience", rows), job.movies, favourites, "score")
