import pytest

from tests.web.site import running_site


@pytest.fixture(scope="package")
def town(scratch, town_files):
    """In place of the usual one for each module, because starting a site builds every part."""
    return scratch.refill(town_files)


@pytest.fixture(scope="package")
def site(town):
    """The town, served on a free loopback port."""
    with running_site(town) as client:
        client.status_at_start = dict(town.status().to_numpy())
        yield client
