"""Which tests are slow, and which of them share a process.

A new Neo4j plans every query afresh, which takes about a second each. So the tests that restart it go
together, and so do those that share a costly fixture.
"""

import pytest
from xdist.scheduler import LoadScopeScheduling

TOGETHER = {
    "restarts": ("tests/faults/", "tests/graph/test_server.py", "tests/web/test_surviving.py"),
    "ml-100k": ("tests/graph/test_browser.py", "tests/test_docs.py", "tests/test_docstrings.py"),
    "site": ("tests/web/",),
}
LAST = tuple(
    f"tests/faults/test_{name}" for name in ("erasures_last", "kills", "offline_import", "version_1")
)
"""These restart the server that the others in their group share, so they come after those."""
SLOW_FIXTURES = {"scratch", "ml100k_server", "real_data", "chromium"}


def group_of(test_id):
    """The name of a test's group, or else its file."""
    found = (name for name, places in TOGETHER.items() if test_id.startswith(places))
    return next(found, test_id.partition("::")[0])


class ByGroup(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        return group_of(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return ByGroup(config, log)


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: needs Neo4j, a browser or a public data set")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.nodeid.startswith(LAST))
    for item in items:
        if group_of(item.nodeid) == "restarts" or SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")
