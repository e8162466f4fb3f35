"""Where the search for cliques gives up. Edge counts do not predict the work, so it is counted as it runs."""

from graphrec.errors import LimitError

MAX_CLIQUES = 2_000_000
CLIQUES_PER_NODE = 25
"""A graph of over 80,000 nodes may have this many for each node instead."""

MAX_MEMBERSHIPS = 80_000_000
"""The most nodes in all cliques together."""

MAX_STEPS = 2_000_000_000
STEPS_PER_NODE = 50_000
"""A step is about one operation on 64 bits. Listing and joining each get both allowances."""

NETWORKX_MEMBERSHIPS = 5_000_000
NETWORKX_PAIRS = 1_000_000_000
"""networkx holds cliques as sets, and compares every two that share a node."""

_ADVICE = "Use a larger --k, or a graph with fewer edges."


def step_budget(nodes: int) -> int:
    return MAX_STEPS + STEPS_PER_NODE * nodes


def too_many_cliques(k: int, most: int, what: str) -> LimitError:
    return _past(f"The graph has too many cliques of {k} or more nodes to list", most, what)


def too_dense(k: int, most: int, what: str = "steps") -> LimitError:
    return _past(f"The graph is too dense to work through its {k}-cliques in good time", most, what)


def too_much_for_networkx(most: int, what: str) -> LimitError:
    error = _past("The graph has too many cliques for networkx", most, what)
    return LimitError(f"{error} --engine fast can take more.")


def _past(problem: str, most: int, what: str) -> LimitError:
    return LimitError(f"{problem}: the limit is {most:,} {what}. {_ADVICE}")
