"""Accuracy beside tuned peers. `--tune` chooses the peers' settings again, on validation data."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import DATA, print_table
from benchmarks.peers import PEERS, TUNED, peer_ndcg, tune
from benchmarks.protocols import PROTOCOLS, fold, movielens, undated, without_genres
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import ItemsConfig, item_hops
from graphrec.algorithms.network.profiles import AGE_BANDS, age_band
from graphrec.algorithms.newcomers import demographic_hops
from graphrec.algorithms.popularity import popular_hops
from graphrec.algorithms.ranking import strongest_paths
from graphrec.algorithms.ratings import Ratings
from graphrec.evaluation.compare import Exam, measure_stars
from graphrec.evaluation.splits import new_user_split, random_split
from graphrec.recommend.evaluating import trainers

Row = dict[str, Any]
BAND_MIDDLES = dict(zip(AGE_BANDS, (15, 21, 30, 40, 47, 53, 60), strict=True))


def items(train: Ratings, recent: bool = False) -> Hops:
    return item_hops(train, fit_items(train), recent)


def ndcg(exam: Exam, hops: Hops) -> float:
    return exam.measure(exam.lists(hops, 10).movies)["ndcg"].value


def averaged(rows: list[Row]) -> Row:
    return {column: f"{value:.4f}" for column, value in pd.DataFrame(rows).mean().items()}


def beside_peers(retune: bool) -> Iterator[Row]:
    for name, protocol in PROTOCOLS.items():
        settings = TUNED[name]
        if retune:
            settings = {peer: tune(peer, Exam.of(protocol.validation())) for peer in PEERS}
            print(f"{name}: {settings}\n", flush=True)
        rows = []
        for exam in map(Exam.of, protocol.splits()):
            train, bare = exam.train, without_genres(exam.train)
            rows.append(
                {"popular": ndcg(exam, popular_hops(train))}
                | {peer: peer_ndcg(exam, PEERS[peer](train, **settings[peer])) for peer in PEERS}
                | {
                    "items": ndcg(exam, items(train, protocol.recent)),
                    "no genres": ndcg(exam, items(bare, protocol.recent)),
                    "no genres or times": ndcg(exam, items(undated(bare))),
                }
            )
        yield {"nDCG@10": name} | averaged(rows) | {"target": protocol.target}


def through_users() -> Row:
    exams = map(Exam.of, PROTOCOLS["ML-100K random"].splits())
    methods = trainers(["neighbours", "community"])
    rows = [{name: ndcg(exam, method(exam.train)) for name, method in methods.items()} for exam in exams]
    return {"nDCG@10": "ML-100K random"} | averaged(rows)


def newcomer_exams(known: int) -> list[Exam]:
    return [Exam.of(new_user_split(movielens("ml-100k"), seed=seed, known=known)) for seed in range(5)]


def short_history(exam: Exam) -> Row:
    hops, likes = items(exam.train), exam.train.likes[exam.users]
    asked = exam.asked(hops)
    from_likes = replace(asked, first=asked.first * likes)
    personal = strongest_paths(from_likes, exam.lists(hops, 10))[0][:, :, 0] >= 0
    return {
        "popular": ndcg(exam, popular_hops(exam.train)),
        "items": ndcg(exam, hops),
        "personal reasons": personal.mean(),
        "among users with a like": personal[np.diff(likes.indptr) > 0].mean(),
    }


def no_history(exam: Exam) -> Row:
    users = exam.train.users
    banded = users.assign(age=users["age"].map(age_band).map(BAND_MIDDLES))
    return {
        "popular": ndcg(exam, popular_hops(exam.train)),
        "age and gender": ndcg(exam, demographic_hops(exam.train)),
        "age band and gender": ndcg(exam, demographic_hops(exam.train, banded)),
    }


def cost_of_limits(name: str, core: int, targets: int) -> Row:
    exam = Exam.of(random_split(undated(movielens(name))))
    movies = len(exam.train.movies)
    whole = ItemsConfig(core=movies, targets=movies)
    full, limited = (
        ndcg(exam, item_hops(exam.train, fit_items(exam.train, config)))
        for config in (whole, replace(whole, core=core, targets=targets))
    )
    sizes = {"data": name, "movies": movies, "core": core, "targets": targets}
    return (
        sizes | averaged([{"no limits": full, "limited": limited}]) | {"change": f"{limited / full - 1:+.2%}"}
    )


def star_errors() -> Row:
    folds = [fold(movielens("ml-100k"), DATA / "ml-100k" / f"u{number}.test") for number in range(1, 6)]
    rows = [{name.upper(): figure.value for name, figure in measure_stars(split).items()} for split in folds]
    return {"stars": "ML-100K, five folds"} | averaged(rows) | {"RMSE target": 0.915}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true")
    print_table(list(beside_peers(parser.parse_args().tune)))
    print_table([through_users()])
    print_table([{"ratings": n} | averaged(list(map(short_history, newcomer_exams(n)))) for n in (1, 3, 10)])
    print_table([{"ratings": 0} | averaged(list(map(no_history, newcomer_exams(0))))])
    print_table([star_errors()])
    print_table([cost_of_limits("ml-1m", 1500, 2500), cost_of_limits("ml-latest-small", 2000, 5000)])


if __name__ == "__main__":
    main()
