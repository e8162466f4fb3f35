"""Rojek, Ochorok and Wiencis 2022, "Enhancing Movie Recommenders by means of KNN-based Algorithms"."""

from functools import partial
from itertools import chain, zip_longest

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.algorithms.blocks import map_blocks
from graphrec.algorithms.content.likeness import METRICS, Likeness, nearest_movies
from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import item_hops
from graphrec.algorithms.popularity import popular_hops
from graphrec.algorithms.ratings import Ratings
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.papers.findings import Findings, bars
from graphrec.evaluation.papers.shared import film_names, join, measured
from graphrec.evaluation.papers.sources import Sources
from graphrec.evaluation.splits import random_split
from graphrec_loader.catalogue import Catalogue
from graphrec_loader.formats.imdb import read_imdb

HISTORY = {
    ("Coffee & Kareem", 2020): ("The F Word", "It's All Gone Pete Tong"),
    ("Das Cabinet des Dr. Caligari", 1920): ("Psycho", "6 donne per l'assassino"),
    ("The Kid", 1921): ("The Circus", "Modern Times"),
}
"""The paper's example, with its two answers for each film."""

FAVOURITES, PLACES, NEAREST = 3, 10, 100
ABSENT = "(not in these IMDb files)"
_ACCURACY = {"ndcg": "nDCG@10", "precision": "precision@10", "recall": "recall@10", "hit_rate": "hit rate@10"}


def run(sources: Sources, seed: int = 0) -> Findings:
    _, dataset = sources.movielens("ml-latest-small")
    catalogue = read_imdb(sources.imdb(), wanted=dataset.movies)
    ratings, traits, joined = join(dataset, catalogue)
    findings = experiment(catalogue, ratings, traits, seed)
    findings.verdicts.insert(0, joined)
    return findings


def experiment(catalogue: Catalogue, ratings: Ratings, traits: Traits, seed: int = 0) -> Findings:
    lists, answers = example_lists(catalogue)
    exam = Exam.of(random_split(ratings, seed=seed))
    found = dict(zip(METRICS, map_blocks(based_on_favourites, METRICS, exam, traits), strict=True))
    ours = {"popular": popular_hops(exam.train), "items": item_hops(exam.train, fit_items(exam.train))}
    found |= {name: exam.lists(hops, PLACES).movies for name, hops in ours.items()}
    scores = pd.DataFrame({name: measured(exam, listed) for name, listed in found.items()}).T
    rows: list[tuple] = []
    for (title, _), theirs in HISTORY.items():
        for metric in METRICS:
            ours = lists[(lists["basedOn"] == title) & (lists["metric"] == metric)]["title"].head(len(theirs))
            rows.append((f"based on {title}", metric, "; ".join(theirs), "; ".join(ours) or ABSENT))
    rows += [
        (_ACCURACY[x], name, None, scores[x][name]) for x in ("ndcg", "hit_rate") for name in scores.index
    ]
    panels = {name: scores[measure].to_frame("ours") for measure, name in _ACCURACY.items()}
    return Findings(
        pd.DataFrame(rows, columns=["measure", "method", "paper", "ours"]),
        _verdicts(answers, scores["ndcg"]),
        {"based-on": lists, "paper-answers": answers, "accuracy": scores.reset_index(names="method")},
        {
            "accuracy": partial(
                bars, panels, "Held-out ratings: four metrics, popularity and graphrec's items", 4
            )
        },
    )


def example_lists(catalogue: Catalogue) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each history film's nearest others by each metric, and where the paper's answers rank among them."""
    traits = Traits.from_tables(catalogue.movies, catalogue.credits)
    movies = catalogue.movies.set_index("movieId").loc[traits.movie_ids].reset_index()
    names = film_names(movies)
    history = {title: _named(movies, title, year)[:1] for title, year in HISTORY}
    unseen = ~np.isin(np.arange(len(movies)), np.concatenate(list(history.values())))
    lists, answers = [], []
    for (title, _), theirs in HISTORY.items():
        for metric in METRICS:
            near = nearest_movies(
                traits, NEAREST, Likeness(metric=metric), sources=history[title], allowed=unseen
            )
            for place, row in enumerate(near.head(PLACES).itertuples(), 1):
                lists.append(
                    (title, metric, place, names[row.target], round(1 / row.score - 1, 3), row.because)
                )
            for answer in theirs:
                copies = _named(movies, answer)
                places = np.flatnonzero(near["target"].isin(copies))
                possible = bool(len(copies) and len(history[title]))
                answers.append((title, metric, answer, possible, places[0] + 1 if len(places) else None))
    return (
        pd.DataFrame(lists, columns=["basedOn", "metric", "rank", "title", "distance", "because"]),
        pd.DataFrame(answers, columns=["basedOn", "metric", "answer", "inData", "rank"]).astype(
            {"rank": "Int64"}
        ),
    )


def based_on_favourites(metric: str, exam: Exam, traits: Traits) -> NDArray:
    """Examined users x places. A user's three best-rated movies take turns to give their nearest unseen one.

    Of equal ratings, the latest counts as the best.
    """
    train = exam.train
    best_first = train.stars.indices[np.lexsort((-train.times, -train.stars.data, train.rows))]
    starts = train.stars.indptr
    favourites = [best_first[starts[user] : starts[user + 1]][:FAVOURITES] for user in exam.users]
    sources = np.unique(np.concatenate(favourites))
    near = nearest_movies(traits, NEAREST, Likeness(metric=metric), sources=sources, allowed=exam.allowed)
    nearest = near.groupby("source")["target"].agg(list).to_dict()
    listed = np.full((len(favourites), PLACES), -1)
    for row, own in enumerate(favourites):
        seen = set(exam.seen.indices[exam.seen.indptr[row] : exam.seen.indptr[row + 1]].tolist())
        queues = [[movie for movie in nearest.get(source, ()) if movie not in seen] for source in own]
        picks = [movie for movie in dict.fromkeys(chain(*zip_longest(*queues))) if movie is not None][:PLACES]
        listed[row, : len(picks)] = picks
    return listed


def _named(movies: pd.DataFrame, title: str, year: int | None = None) -> NDArray:
    """The positions of the films with this title or original title, most voted first."""
    names = pd.concat([movies["title"], movies["otherTitles"].explode()]).astype("str").str.casefold()
    films = movies.loc[names.index[names == title.casefold()].unique()]
    if year:
        films = films[films["year"].isin([year - 1, year, year + 1])]
    return films.sort_values("votes", ascending=False, kind="stable").index.to_numpy()


def _verdicts(answers: pd.DataFrame, ndcg: pd.Series) -> list[str]:
    lines, possible = [], answers[answers["inData"]]
    if absent := answers[~answers["inData"]]["answer"].unique().tolist():
        lines.append(
            f"Not checked, as these IMDb files lack it or the film that it is based on: {'; '.join(absent)}."
        )
    for (title, answer), rows in possible.groupby(["basedOn", "answer"], sort=False):
        places = rows["rank"].astype(object).fillna(f"past {NEAREST}").astype(str)
        lines.append(f"{answer}, based on {title}, ranks: {', '.join(rows['metric'] + ' ' + places)}.")
    own = ndcg[list(METRICS)]
    return [
        *lines,
        f"The paper measured no accuracy. On held-out ratings its lists have nDCG@10 {own.min():.3f} to "
        f"{own.max():.3f}, against {ndcg['popular']:.3f} for popularity and {ndcg['items']:.3f} for items.",
    ]
