"""Keeps the garbage collector away from imported libraries, whose objects all live until the command ends.

Scanning them while they are imported, and again at exit, would be a fifth of a short command's time.
"""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

atexit.register(gc.freeze)


@contextmanager
def collector_paused() -> Iterator[None]:
    """What exists when this ends is never scanned again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
