import shutil
import tomllib
from pathlib import Path

import pytest

from voiceprompt.base.settings import load_settings
from voiceprompt.routing.loading import load_policy

HERE = Path(__file__).parent


def assert_kept(stored, opened):
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_kept(value, opened[key])
    elif isinstance(stored, list):
        for each, counterpart in zip(stored, opened, strict=True):
            assert_kept(each, counterpart)
    else:
        assert opened == stored


@pytest.mark.parametrize("version", [1, 2])
def test_a_policy_of_each_version_opens_whole(version):
    path = HERE / f"policy-v{version}.toml"
    assert_kept(tomllib.loads(path.read_text()), load_policy(path).model_dump(mode="json"))


@pytest.mark.parametrize("version", [1, 2])
def test_settings_of_each_version_open_whole(home, version):
    path = shutil.copy(HERE / f"settings-v{version}.toml", home / "settings.toml")
    assert_kept(tomllib.loads(Path(path).read_text()), load_settings().model_dump(mode="json"))
