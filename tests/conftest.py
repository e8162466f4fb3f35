import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.servers", "tests.chromium", "tests.scheduling", "tests.grace"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("GRAPHREC_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def real_data():
    """Gives the folder of a public data set by name, and skips the test where there is no copy."""

    def folder(name):
        if not (DATA / name).exists():
            pytest.skip(f"needs a copy of {name} under GRAPHREC_TEST_DATA")
        return DATA / name

    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing: {report.longrepr}"
    return report
