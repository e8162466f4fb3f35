"""Work on users who may be divided into shares, each in another process."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from graphrec.algorithms.blocks import map_blocks


class Shares[Share]:
    """Something that is held for each share of the users. The shares are consecutive runs of users.

    This class has a single share, in this process. Its subclass in `dask_runner.py` has one on each worker.
    The functions that it is given are then sent to the workers with all that they refer to, so they
    should refer to little, and they must not change their share.
    """

    def __init__(self, share: Share) -> None:
        self._share = share

    def map[Result](self, function: Callable[[Share], Result]) -> Shares[Result]:
        """`function` of each share, kept where that share is."""
        return Shares(function(self._share))

    def each[Result](self, function: Callable[[Share], Result]) -> list[Result]:
        """`function` of each share, brought here."""
        return [function(self._share)]

    def total(self, function: Callable[[Share], Any]) -> Any:
        return sum(self.each(function))

    def in_turn[Result](
        self,
        blocks: Sequence[range],
        add: Callable[[Share, range, Any], Any],
        finish: Callable[[range, Any], Result],
    ) -> Iterator[Result]:
        """For each block, pass `sums = add(share, block, sums)` through the shares, starting with None, and
        yield `finish(block, sums)`.

        Floating-point sums depend on the order of their terms. Unlike `total`, this keeps the users' order,
        so the result is the same to the last bit however many shares there are.
        """
        return map_blocks(_alone, blocks, self._share, add, finish)


def _alone[Result](
    block: range, share: Any, add: Callable[..., Any], finish: Callable[..., Result]
) -> Result:
    return finish(block, add(share, block, None))
