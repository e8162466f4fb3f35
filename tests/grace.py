"""Spares tests the second for which every job keeps a replaced build."""

import time
from contextlib import contextmanager

import pytest

from graphrec import session
from graphrec.store import builds


class SkippingClock:
    """Sleeping moves it on at once."""

    def __init__(self):
        self.skipped = 0.0

    def monotonic(self):
        return time.monotonic() + self.skipped

    def sleep(self, seconds):
        self.skipped += seconds

    @contextmanager
    def skipping_grace(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(builds, "time", self)
            yield


@pytest.fixture(scope="session", autouse=True)
def clock():
    """The clock by which sessions in this process know that their state of the graph is old."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(session, "time", skipping := SkippingClock())
        yield skipping


@pytest.fixture
def no_grace(clock):
    """For a test that never reads during a job. Every session still finds that the second has passed."""
    with clock.skipping_grace():
        yield
