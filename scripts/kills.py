"""Kill commands and their server at seeded points, and check that nothing is lost.

python -m scripts.kills --kills 100 --seed 0

After each kill, every acknowledged rating, batch of events and change to the catalogue must be there, and
every part in service must be a whole build. `recommend` must answer, unless the graph's first load was cut
short, and a rerun must give an undisturbed run's graph.
"""

import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import click

from graphrec.errors import GraphrecError
from tests.faults.killing import COMMAND, CTRL_C, SERVER, Trial
from tests.servers import ServedGraph


@click.command(help=__doc__)
@click.option("--kills", default=100, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--minutes", default=60.0, show_default=True, help="Start no new kill after this long.")
@click.option(
    "--target",
    "targets",
    type=click.Choice([COMMAND, SERVER, CTRL_C]),
    multiple=True,
    default=[COMMAND, COMMAND, COMMAND, SERVER],
    show_default=True,
    help="What to strike, in turn.",
)
@click.option("--step", "steps", multiple=True, help="Only this step, after the first load. Repeatable.")
@click.option("--importer", is_flag=True, help="Kill only the command, in loads by the offline importer.")
def main(
    kills: int, seed: int, minutes: float, targets: Sequence[str], steps: Sequence[str], importer: bool
) -> None:
    deadline = time.monotonic() + 60 * minutes
    with tempfile.TemporaryDirectory() as folder, ServedGraph(Path(folder, "home")) as graph:
        try:
            trial = Trial(
                graph, Path(folder), ["load movielens", *steps] if importer or steps else None, importer
            )
            chance = random.Random(seed)
            done, faults = strike(trial, kills, chance, [COMMAND] if importer else targets, deadline)
        finally:
            graph.stop()
    print(f"{done.total()} of {kills} kills {dict(done)}, {faults} faults")
    sys.exit(bool(faults) or done.total() < kills)


def strike(
    trial: Trial, kills: int, chance: random.Random, targets: Sequence[str], deadline: float
) -> tuple[Counter[str], int]:
    done: Counter[str] = Counter()
    faults = 0
    # Each round shifts the targets by one, so that every step meets each of them.
    for rounds in count():
        trial.restart()
        for place, name in enumerate(trial.steps):
            if done.total() >= kills or time.monotonic() > deadline:
                return done, faults
            target = targets[(place + rounds) % len(targets)]
            try:
                call = trial.disturb(name, target, chance)
            except (AssertionError, GraphrecError) as error:
                done[target] += 1
                faults += 1
                print(f"{done.total():3} {target:8} {name:17} FAULT: {error}", flush=True)
                break
            if call:
                done[target] += 1
                print(f"{done.total():3} {target:8} {name:17} call {call}: ok", flush=True)
    return done, faults


if __name__ == "__main__":
    main()
