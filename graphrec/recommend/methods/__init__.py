"""The registry of recommendation methods. Each module in this folder is one, and gives it its name.

A module defines `METHOD`, a subclass of `graphrec.recommend.method.Method`, and its Cypher form is the
file `cypher/recommend_NAME.cypher`. A `build(job)` in the module builds the part of the same name.
The command line, HTTP, `evaluate` and the contract tests all look here, so nothing else lists methods.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from graphrec.errors import InputError

if TYPE_CHECKING:
    from graphrec.recommend.method import Method

DEFAULT = "items"


def method_names() -> list[str]:
    """The default comes first. No method is imported, so that `--help` can list them at no cost."""
    return sorted((module.name for module in iter_modules(__path__)), key=lambda name: name != DEFAULT)


@cache
def method_named(name: str) -> type[Method]:
    if name not in method_names():
        raise InputError(f'"{name}" is not a choice for method. Choose from: {", ".join(method_names())}.')
    return import_module(f"{__name__}.{name}").METHOD
