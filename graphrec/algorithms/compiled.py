"""The one way that hot loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, keep the result on disk, and release the GIL so that blocks run on threads."""
    compiled = njit(nogil=True)(function)
    # If neither the install nor the user's cache folder can be written to, each run compiles anew.
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)  # type: ignore[attr-defined]
    return compiled


class _Cache(FunctionCache):
    """What `njit(cache=True)` uses, except that loading a kernel does not prepare the compiler.

    Preparing it imports numba's version of all of numpy, which takes a fifth of a second. Machine code
    needs only numba's runtime, and a kernel that is not in the cache still prepares the compiler itself.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba holds its global lock here, so no other thread is using the context.
        context.refresh = partial(rtsys.initialize, context)
        try:
            return super().load_overload(signature, context)
        finally:
            del context.refresh
