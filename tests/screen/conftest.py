import pytest

from tests.support.browser import anyio_backend, browser, visit  # noqa: F401
from tests.support.desk import open_desk


@pytest.fixture
async def desk():
    async with open_desk() as opened:
        yield opened
