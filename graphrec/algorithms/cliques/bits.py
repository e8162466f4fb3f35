"""The processor's bit instructions, for compiled kernels that keep sets in int64 words."""

from collections.abc import Callable
from typing import Any

from numba import boolean, int64
from numba.extending import intrinsic


def _count_bits(_context: Any, word: Any) -> Any:
    return int64(int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


def _lowest_bit(_context: Any, word: Any) -> Any:
    """The position of the lowest 1 in a word that is not 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(boolean, True))

    return int64(int64), generate


count_bits: Callable[..., int] = intrinsic(_count_bits)
lowest_bit: Callable[..., int] = intrinsic(_lowest_bit)


def words_for(bits: int) -> int:
    return (bits + 63) // 64
