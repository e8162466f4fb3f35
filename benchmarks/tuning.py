"""What `tune` gains on Anelli fold 0, when it sees only the training part."""

import argparse

from benchmarks.common import print_table
from benchmarks.protocols import anelli
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import ItemsConfig, item_hops
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.tuning import tune_items


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    exam = Exam.of(anelli())
    tuning = tune_items(exam.train, parser.parse_args().seconds)
    print(f"{tuning}\n")
    configs = {"defaults": ItemsConfig(), "tuned": ItemsConfig.from_settings(tuning.settings)}
    scores = {
        name: exam.ndcg(item_hops(exam.train, fit_items(exam.train, config)))
        for name, config in configs.items()
    }
    print_table([{"nDCG@10": "ML-1M Anelli"} | scores | {"stored": tuning.wins, "target": 0.353}])


if __name__ == "__main__":
    main()
