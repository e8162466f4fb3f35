"""Runs independent blocks of work side by side."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any

from graphrec.machine import cores

Runner = Callable[[Callable[..., Any], Iterable[Any], tuple[Any, ...]], Iterator[Any]]


def on_threads(function: Callable[..., Any], blocks: Iterable[Any], shared: tuple[Any, ...]) -> Iterator[Any]:
    if len(blocks := list(blocks)) == 1:
        yield function(blocks[0], *shared)
        return
    pool = ThreadPoolExecutor(cores())
    try:
        yield from pool.map(lambda block: function(block, *shared), blocks)
    finally:
        pool.shutdown(cancel_futures=True)


runner: ContextVar[Runner] = ContextVar("runner", default=on_threads)


def map_blocks[Result](
    function: Callable[..., Result], blocks: Iterable[Any], *shared: Any
) -> Iterator[Result]:
    """Yield `function(block, *shared)` for each block, in order.

    The blocks may run in other processes, so `function` refers to little else and changes none of its
    arguments, and the result must not depend on how many blocks run at once.
    """
    return runner.get()(function, blocks, shared)


def ranges(count: int, size: int) -> list[range]:
    """Cut `range(count)` into blocks of `size`."""
    return [range(start, min(start + size, count)) for start in range(0, count, size)]
