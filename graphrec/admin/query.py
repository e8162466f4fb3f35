"""Shipped queries and a user's own Cypher."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from graphrec.audience.network import QUERIES_ON_METRICS, centralities
from graphrec.errors import InputError
from graphrec.frames import frame
from graphrec.session import Session
from graphrec.store.custom import mark_everything_changed, run_cypher
from graphrec.store.listing import settle_if_due
from graphrec.store.ownership import claim, refuse_foreign
from graphrec.store.queries import Query, shipped, shipped_queries


def queries(session: Session) -> pd.DataFrame:
    """The shipped queries: name, parameters and what each returns."""
    rows = [
        {"name": name, "parameters": ", ".join(query.examples), "summary": query.summary}
        for name, query in shipped_queries().items()
    ]
    return frame(rows, ["name", "parameters", "summary"])


def query_text(session: Session, name: str) -> str:
    """A shipped query's Cypher, for use with any other client."""
    return shipped(name).text


def query(
    session: Session, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
) -> pd.DataFrame:
    """Run a shipped query by name, or any Cypher. Without `write`, the server refuses every change."""
    given = dict(parameters or {})
    if re.fullmatch(r"[\w-]+(\.cypher)?", query):
        named = shipped(query.removesuffix(".cypher").replace("-", "_"))
        query, given = named.text, _with_defaults(named, given)
        if named.name in QUERIES_ON_METRICS:
            _measure_if_missing(session, given.get("options"))
    elif unused := [name for name in given if not re.search(rf"\$`?{re.escape(name)}(?!\w)", query)]:
        raise InputError(f"The query does not use the parameter ${unused[0]}.")
    database = session.database
    if settle_if_due(database, session.refresh()):
        session.forget_state()
    if write and session.adopt:
        claim(database, adopt=True)
    elif write and session.connection.remote:
        refuse_foreign(database)
    columns, rows, changed = run_cypher(database, query, given, write=write)
    if changed:
        mark_everything_changed(database)
        session.forget_state()
    return frame(rows, columns)


def _measure_if_missing(session: Session, options: Any) -> None:
    grouping = options.get("grouping") if isinstance(options, Mapping) else None
    centralities(session, "communities", grouping=None if grouping is None else str(grouping), n=1)


def _with_defaults(query: Query, given: dict[str, Any]) -> dict[str, Any]:
    """Fill in `n` and empty maps. An example id is never a default: it would answer for the wrong user."""
    examples = query.examples
    if unknown := [name for name in given if name not in examples]:
        raise InputError(
            f'{query.name} has no parameter "{unknown[0]}". It takes: {", ".join(examples) or "none"}.'
        )
    for name, value in given.items():
        for key in value if isinstance(value, Mapping) else ():
            if not re.search(rf"\.{re.escape(str(key))}\b", query.text):
                raise InputError(f'{query.name} does not read "{key}" from {name}.')
    defaults: dict[str, Any] = {
        name: {} if isinstance(value, dict) else value if name == "n" else None
        for name, value in examples.items()
    }
    needed = [name for name, value in defaults.items() if value is None]
    if needed and not given.keys() - {"n"}:
        raise InputError(
            f"{query.name} needs {', '.join(needed)}, as in --param {needed[0]}={examples[needed[0]]}."
        )
    as_text = {
        name: str(value)
        for name, value in given.items()
        if isinstance(examples[name], str) and value is not None
    }
    return defaults | given | as_text
