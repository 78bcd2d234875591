import json

from rigs.models import korean_vosk_name
from tests.support.command import voiceprompt
from voiceprompt.base.settings import load_settings


def test_the_list_shows_what_is_chosen_and_what_is_missing(tmp_path):
    env = {"VOICEPROMPT_CACHE": str(tmp_path)}
    models = json.loads(voiceprompt("models", "--json", env=env).stdout)["models"]
    assert [model["name"] for model in models if model["chosen"]] == ["whisper"]
    assert all("not downloaded" in model["problem"] for model in models)
    assert voiceprompt("models", env=env).stdout.count("missing") == len(models)


def test_using_a_folder_changes_one_setting_and_keeps_the_rest(home):
    (home / "settings.toml").write_bytes(b"\xef\xbb\xbf# mine\r\nrate = 200\r\n")
    done = voiceprompt("models", "use", *korean_vosk_name().split(":", 1))
    assert done.returncode == 0, done.stderr
    assert (load_settings().recognizer, load_settings().rate) == (korean_vosk_name(), 200)
    assert "# mine" in (home / "settings.toml").read_text()


def test_a_folder_without_a_model_changes_nothing(home, tmp_path):
    done = voiceprompt("models", "use", "vosk", tmp_path)
    assert done.returncode == 2
    assert "final.mdl" in done.stderr
    assert not (home / "settings.toml").exists()
