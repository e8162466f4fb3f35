import pytest


@pytest.fixture(scope="module", autouse=True)
def no_grace(clock):
    """None of these tests reads during a job. Those that do are in tests/faults and tests/web."""
    with clock.skipping_grace():
        yield
