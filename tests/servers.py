"""Real Neo4j servers for the tests. Starting one is slow, so two serve the whole run.

With GRAPHREC_TEST_HOMES set to a folder, they live there and stay up between runs.
"""

import json
import os
import shlex
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from graphrec import Graph
from graphrec.cli import main
from graphrec.server import launch
from tests.town import write_town, write_village

_OWN_SETTINGS = ("NEO4J_", "GRAPHREC_TMDB_", "GRAPHREC_LIMITS")
NO_REPLANNING = "dbms.cypher.min_replan_interval=1h"
QUICK_TO_START = (
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=200m "
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
)
"""These servers live too briefly to repay the optimising compiler, or the checking of 19,000 classes."""


@pytest.fixture(scope="session", autouse=True)
def own_surroundings(tmp_path_factory):
    """No test may reach the user's own graph or server, or a data set's host."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_OWN_SETTINGS)]:
            patch.delenv(name)
        patch.setenv("GRAPHREC_HOME", str(tmp_path_factory.mktemp("unused")))
        for name in ("GRAPHREC_MOVIELENS_URL", "GRAPHREC_IMDB_URL"):
            patch.setenv(name, "nowhere")
        patch.setenv("JAVA_TOOL_OPTIONS", QUICK_TO_START)
        # Planning a long query takes a second, and each test's new data would make every plan stale.
        settings = launch.server_settings
        patch.setattr(launch, "server_settings", lambda *given: [*settings(*given), NO_REPLANNING])
        yield


class ServedGraph(Graph):
    """A `Graph` that can also run the command on its own home."""

    def __init__(self, home):
        super().__init__(home)
        self.home = home

    def command(self, line, *arguments, **options):
        return run(f"--home {shlex.quote(str(self.home))} {line}", *arguments, **options)

    def clear(self):
        """Like `reset`, but graphrec's own indexes stay where they can, and with them the query plans."""
        self.close()
        indexes = self.query_anyway("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP' RETURN name")
        names = {row["name"] for row in indexes}
        if "graphrec_User" in names and all(name.startswith("graphrec_") for name in names):
            self.session.database.write_in_transactions(
                "MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS"
            )
            return
        self.query_anyway("MATCH (graph:Graphrec) DELETE graph")
        self.reset()
        for kind in ("CONSTRAINT", "INDEX"):
            for row in self.query_anyway(f"SHOW {kind} YIELD name, type WHERE type <> 'LOOKUP' RETURN name"):
                self.query_anyway(f"DROP {kind} `{row['name']}`")

    def refill(self, movielens_files):
        self.clear()
        self.load_movielens(movielens_files, build=False)
        self.build()
        return self

    def query_anyway(self, cypher):
        return self.session.database.write(cypher)

    def rows(self, line, *arguments):
        return json.loads(self.command(line, *arguments, "--format", "json").stdout)

    def value(self, cypher, **parameters):
        return self.query(cypher, parameters).astype(object).iloc[0, 0]

    def contents(self, pattern=""):
        """Every node and relationship with all its properties, for comparing whole graphs."""
        labels = "COLLECT { UNWIND labels(a) AS label RETURN label ORDER BY label }"
        nodes = self.query(f"MATCH (a{pattern}) RETURN [{labels}, properties(a)] AS row")
        edges = self.query(
            f"MATCH (a{pattern})-[r]->(b{pattern}) RETURN [type(r), properties(r), "
            "coalesce(a.userId, a.movieId, a.label, a.name), "
            "coalesce(b.userId, b.movieId, b.label, b.name)] AS row"
        )
        return Counter(json.dumps(row, sort_keys=True, default=str) for row in [*nodes["row"], *edges["row"]])


def run(line, *arguments, fails=False, **options):
    """Run `graphrec LINE ARGUMENTS…` in this process. An unexpected exception is raised, not reported."""
    words = [*shlex.split(line), *map(str, arguments)]
    result = CliRunner().invoke(main, words, catch_exceptions=False, prog_name="graphrec", **options)
    assert (result.exit_code != 0) == fails, result.output
    return result


def _served(tmp_path_factory, name):
    kept = os.environ.get("GRAPHREC_TEST_HOMES")
    with ServedGraph(
        Path(kept, name + os.environ.get("PYTEST_XDIST_WORKER", ""))
        if kept
        else tmp_path_factory.mktemp(name)
    ) as graph:
        try:
            yield graph
        finally:
            if not kept:
                graph.stop()


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    """The server behind `empty` and `town`. A module uses one of those two, not both."""
    yield from _served(tmp_path_factory, "scratch")


@pytest.fixture
def empty(scratch):
    scratch.clear()
    return scratch


@pytest.fixture
def bare(empty):
    """Without even graphrec's indexes, as someone else's database would be."""
    empty.reset()
    return empty


@pytest.fixture(scope="session")
def town_files(tmp_path_factory):
    return write_town(tmp_path_factory.mktemp("town"))


@pytest.fixture(scope="session")
def village_files(tmp_path_factory):
    return write_village(tmp_path_factory.mktemp("village"))


@pytest.fixture(scope="module")
def town(scratch, town_files):
    """The small made-up data set, loaded afresh for each module."""
    return scratch.refill(town_files)


@pytest.fixture(scope="session")
def ml100k_server(tmp_path_factory):
    yield from _served(tmp_path_factory, "ml100k")


@pytest.fixture(scope="session")
def ml100k(real_data, ml100k_server):
    """The real ML-100K with its communities, shared by the whole run. Leave its own users' ratings alone."""
    ml100k_server.load_movielens(real_data("ml-100k"))
    ml100k_server.communities(k=11)
    return ml100k_server
