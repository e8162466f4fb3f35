"""The one way that hot loops are compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, keep the result on disk, and release the GIL so that blocks run on threads."""
    try:
        return njit(cache=True, nogil=True)(function)
    except RuntimeError:
        # Neither the install nor the user's cache folder can be written to, so each run compiles anew.
        return njit(nogil=True)(function)
