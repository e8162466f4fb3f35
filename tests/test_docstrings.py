"""Runs the examples in the docstrings of the public names."""

import doctest
import inspect
from pathlib import Path

import pandas as pd
import pytest

import graphrec
from graphrec import Graph
from tests.graph.test_catalogues import imdb, tmdb  # noqa: F401

METHODS = [method for name, method in vars(Graph).items() if not name.startswith("_")]
FUNCTIONS = list(filter(inspect.isfunction, (getattr(graphrec, name) for name in graphrec.__all__)))


def failures(documented, **variables):
    """Runs the examples in order. A failure is printed with what was expected and what came."""
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for item in documented:
        examples = doctest.DocTestParser().get_doctest(item.__doc__, variables, item.__name__, None, None)
        assert examples.examples, f"{item.__name__} has no example"
        runner.run(examples)
    return runner.failures


@pytest.mark.usefixtures("imdb", "tmdb", "no_grace")
def test_the_examples_of_graph(ml100k, town, real_data, tmp_path, tmp_path_factory, monkeypatch):
    """They share `small`, so one may rest on those above it, as a restore does on the backup."""
    monkeypatch.setenv("GRAPHREC_HOME", str(ml100k.home))
    monkeypatch.chdir(tmp_path_factory.mktemp("examples"))
    letterboxd = Path(__file__).parent / "loader" / "inputs" / "letterboxd"
    folders = {"ml-100k": real_data("ml-100k"), "letterboxd": letterboxd, "imdb": tmp_path, "tmdb": tmp_path}
    for name, folder in folders.items():
        Path(name).symlink_to(folder)
    assert failures([Graph, *METHODS], Graph=Graph, pd=pd, graph=ml100k, small=town) == 0


def test_every_public_signature_can_be_inspected():
    """Editors and mocks do that, and it evaluates any annotation that is not quoted."""
    for function in [*METHODS, *FUNCTIONS]:
        assert inspect.signature(function).return_annotation is not inspect.Signature.empty


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_the_examples_of_a_function(function, real_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if "ml-100k" in function.__doc__:
        Path("ml-100k").symlink_to(real_data("ml-100k"))
    assert failures([function], **{function.__name__: function}) == 0
