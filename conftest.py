import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's own settings, store or browser."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("VOICEPROMPT_HOME", str(folder))
    monkeypatch.setenv("BROWSER", "true")
    return folder
