"""The server and the database as a whole."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from graphrec.errors import RefusedError
from graphrec.frames import frame
from graphrec.server import local
from graphrec.session import Session
from graphrec.store.ownership import is_foreign
from graphrec.store.queries import FOLDER
from graphrec.store.state import State, count_contents
from graphrec_loader.wording import count


@dataclass(frozen=True)
class BrowserLogin:
    url: str
    username: str
    password: str = field(repr=False)


def start(session: Session) -> str:
    """Start the local server if need be, or check the one that was named. Returns its address."""
    return session.database.address.shown


def stop(session: Session) -> bool:
    """Stop the local server. Returns whether it was running."""
    if session.connection.remote:
        raise RefusedError(
            "NEO4J_URI is set, and graphrec stops only its own server. Unset it, or give --home."
        )
    session.close()
    # A restore that was killed may have left the server on which it prepared its graph.
    local.stop(session.connection.home.staging, at_once=True)
    return local.stop(session.connection.home)


def environment(session: Session) -> dict[str, str]:
    """The variables with which any other program can reach this graph."""
    address = session.database.address
    return {
        "NEO4J_URI": address.uri,
        "NEO4J_USERNAME": address.username,
        "NEO4J_PASSWORD": address.password,
        "NEO4J_DATABASE": address.database or session.database.value("CALL db.info() YIELD name RETURN name"),
    }


def browser(session: Session) -> BrowserLogin:
    """Where Neo4j Browser is, with graphrec's guide and style, and how to log in."""
    if session.connection.remote:
        raise RefusedError(
            "NEO4J_URI names another server. Open that server's own Browser, "
            f"and paste in the queries from {FOLDER}."
        )
    running = session.connection.local_server()
    return BrowserLogin(running.browser_url, "neo4j", running.password)


def status(session: Session) -> pd.DataFrame:
    """The server, the data and each derived part, as `item` and `value`. It starts nothing."""
    facts: dict[str, object] = (
        {} if session.connection.remote else {"home": str(session.connection.home.path)}
    )
    if session.connection.remote or local.find_running(session.connection.home):
        database, state = session.database, session.refresh()
        facts["server"] = f"Neo4j {database.version}, running at {database.address.shown}"
        facts["data"] = "someone else's; see --adopt" if is_foreign(database) else _describe_data(state)
        facts |= {name: count for name, count in count_contents(database).items() if name != "nodes"}
        facts |= {name: _describe_part(state, name) for name in state.parts}
    elif local.runs_from_former_folder(session.connection.home):
        facts["server"] = "running, but its home was moved; the next command restarts it"
    else:
        facts["server"] = "stopped"
    return frame([{"item": item, "value": value} for item, value in facts.items()], ["item", "value"])


def _describe_data(state: State) -> str:
    if state.unfinished:
        return state.unfinished
    return "adopted" if state.adopted else ", ".join(state.sources) or "none"


def _describe_part(state: State, name: str) -> str:
    part = state.parts[name]
    facts = part.parameters | part.summary
    built_at, seconds, _ = (facts.pop(key, None) for key in ("builtAt", "buildSeconds", "ratingCount"))
    built = (
        [f"built {datetime.fromtimestamp(built_at, UTC):%Y-%m-%d %H:%M} UTC in {seconds:.0f} s"]
        if built_at
        else []
    )
    learned = (
        _describe_blend(facts) if name == "items" else _describe_trends(facts) if name == "trending" else []
    )
    plain = [f"{key} {value}" for key, value in facts.items() if value and key != "name"]
    return ", ".join(["stale" if state.is_stale(name) else "up to date", *plain, *learned, *built])


def _describe_blend(facts: dict[str, Any]) -> list[str]:
    """Takes what it describes out of `facts`."""
    facts.pop("as_of", None)
    facts |= facts.pop("settings", {})
    blend, lists, ndcg = (facts.pop(key, None) for key in ("blend", "lists", "ndcg"))
    if not blend:
        return []
    if not lists:
        return ["too little past to learn from, so the blend has its fixed weights"]
    from graphrec.algorithms.items.affinity import ASPECTS
    from graphrec.algorithms.items.trends import SIGNALS

    signals = sorted(zip(blend["signals"], SIGNALS, strict=True), reverse=True)[:3]
    return [
        f"blend learned from {lists:,} past lists: taste {blend['taste']:.2f}, latest {blend['latest']:.2f}",
        *(f"{name} {weight:.2f}" for name, weight in zip(ASPECTS, blend["affinity"], strict=True)),
        "trend mostly by " + " and ".join(f"{name} {weight:.2f}" for weight, name in signals),
        "nDCG@10 there {blend:.3f} (taste alone {taste:.3f}, trending alone {trending:.3f})".format(**ndcg),
    ]


def _describe_trends(facts: dict[str, Any]) -> list[str]:
    """Takes what it describes out of `facts`."""
    live, trending, now = (facts.get(key) for key in ("live", "trending", "now"))
    facts.clear()
    if not live or now is None:
        return ["the audience is not live, so lists are by taste"]
    return [
        f"live as of {datetime.fromtimestamp(now, UTC):%Y-%m-%d %H:%M} UTC",
        f"{count(trending or 0, 'movie')} trending",
    ]
