"""The papers' experiments. They need no database."""

import logging
import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

import pandas as pd

from graphrec.checks import FilePath, check_choice
from graphrec.errors import InputError

PAPERS = ("k-clique", "clustering", "multi-clustering", "knn")
MAX_RUNS = 100

log = logging.getLogger("graphrec")


def reproduce(
    paper: str,
    data: FilePath | Iterable[FilePath] | None = None,
    *,
    out: FilePath | None = None,
    seed: int = 0,
    runs: int | None = None,
) -> pd.DataFrame:
    """Run a paper's experiment.

    Parameters
    ----------
    paper : {"k-clique", "clustering", "multi-clustering", "knn"}
    data : path or paths, optional
        Data sets, or folders of them. MovieLens and IMDb are downloaded if they are not among these.
    out : path, optional
        A folder for the plots and fuller tables.
    seed : int
    runs : int, optional
        How often to repeat the k-clique experiment, by default ten times.

    Returns
    -------
    pandas.DataFrame
        The paper's figures in `paper`, beside graphrec's in `ours`.

    Examples
    --------
    >>> reproduce("k-clique", "ml-100k", runs=1).loc[[0], ["method", "paper", "ours"]]
                 method  paper   ours
    0  k-clique, k = 11  18.85  19.44
    """
    from graphrec.evaluation.papers.sources import Sources

    check_choice("paper", paper, PAPERS)
    if seed < 0:
        raise InputError(f"A seed is 0 or more, not {seed}.")
    if runs is not None and (paper != "k-clique" or not 1 <= runs <= MAX_RUNS):
        raise InputError(f"--runs goes with k-clique, and is from 1 to {MAX_RUNS}.")
    folder = None if out is None else _usable_folder(out)
    sources = Sources([data] if isinstance(data, str | os.PathLike) else list(data or ()))
    experiment = import_module(f"graphrec.evaluation.papers.{paper.replace('-', '_')}")
    findings = experiment.run(sources, seed, **({"runs": runs} if runs else {}))
    for verdict in findings.verdicts:
        log.info("%s", verdict)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        findings.save(folder)
        log.info("The plots and fuller tables are in %s.", folder)
    return findings.summary


def _usable_folder(out: FilePath) -> Path:
    """Checked before the work, and made only after it."""
    folder = Path(out).expanduser()
    existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{existing} is not a folder that can be written to. Give another --out.")
    return folder
