"""The package as users get it: built, and installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from rigs.hub import hub_stopped  # noqa: F401
from rigs.models import whisper  # noqa: F401
from rigs.samples import ROOT

pytestmark = pytest.mark.timeout(600)

UV = [sys.executable, "-m", "uv"]


def run(*command, cwd=None, env=None, stdin=""):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment | (env or {}),
        input=stdin,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the checkout's files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy", "--no-gpg-sign"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built from the source distribution, so that this is checked too."""
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "-q", "--out-dir", folder, cwd=repository)
    return next(folder.glob("*.whl"))


def with_pip(source, folder):
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin" / "pip", "install", "-q", "--no-compile", source)


def with_uv_tool(source, folder):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    run(*UV, "tool", "install", "-q", "--python", sys.executable, source, env=places)


def test_the_wheel_holds_what_users_need_and_no_more(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    inside = {name.removeprefix("voiceprompt/") for name in names}
    assert inside >= {"py.typed", "screen/static/page.js", "screen/static/licenses.txt"}
    assert inside >= {f"_shipped/policies/{each.name}" for each in (ROOT / "policies").iterdir()}
    assert any(name.endswith("dist-info/licenses/LICENSE") for name in names)
    assert all(Path(name).parts[0].startswith("voiceprompt") for name in names)
    assert wheel.stat().st_size < 3_000_000


@pytest.mark.usefixtures("whisper")
@pytest.mark.parametrize(("install", "kind"), [(with_pip, "wheel"), (with_uv_tool, "git")])
def test_an_installed_copy_does_the_main_job(install, kind, wheel, repository, tmp_path):
    install(wheel if kind == "wheel" else f"git+{repository.as_uri()}", tmp_path / "installed")
    command = tmp_path / "installed" / "bin" / "voiceprompt"

    response = json.loads(run(command, "demo", "--recorded", cwd=tmp_path))
    assert response["respondedBy"] == "mixed"
    assert response["answers"]["target"]["selectedId"] == "staging"
    assert response["answers"]["publish"]["value"] is True

    run(command, "confirm", "Go on?", "--policy", "hands-free", "--say", "yes", cwd=tmp_path)
    address = run(command, "open", "--no-browser", cwd=tmp_path).strip()
    fetch = "import sys, urllib.request as u; print(len(u.urlopen(sys.argv[1]).read()))"
    script_bytes = run(sys.executable, "-c", fetch, f"{address}page.js", env={"no_proxy": "*"})
    assert int(script_bytes) == (ROOT / "voiceprompt/screen/static/page.js").stat().st_size
