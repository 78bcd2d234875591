import pytest

from rigs.browser import anyio_backend, browser, visit  # noqa: F401
from rigs.page import serve_page


@pytest.fixture
async def served():
    async with serve_page() as opened:
        yield opened
