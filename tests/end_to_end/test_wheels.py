"""On each system that docs/install.md claims, installing needs no compiler."""

import os
import re
import subprocess
import sys
import tomllib

import pytest

from rigs.samples import ROOT

TARGETS = {
    "Linux with glibc 2.28, x86-64": ("x86_64-manylinux_2_28", ""),
    "Linux with glibc 2.28, Arm": ("aarch64-manylinux_2_28", ""),
    "macOS 14, Apple silicon": ("aarch64-apple-darwin", "14.0"),
    "macOS 13, Intel": ("x86_64-apple-darwin", "13.0"),
    "Windows, x64": ("x86_64-pc-windows-msvc", ""),
    "Windows, Arm": ("aarch64-pc-windows-msvc", ""),
}
PURE_PYTHON = {"srt"}  # which Vosk needs, and which is published as source only

_TABLE = (ROOT / "docs/install.md").read_text(encoding="utf-8")
ROWS = re.findall(r"(?m)^\| (.+?) \| 3\.(\d+) to 3\.(\d+) \|(.*)\|$", _TABLE)
CLAIMS = [
    pytest.param(system, f"3.{minor}", lacks, id=f"{TARGETS[system][0]}-3.{minor}")
    for system, oldest, newest, lacks in ROWS
    for minor in range(int(oldest), int(newest) + 1)
]


def test_every_system_has_its_row():
    assert [row[0] for row in ROWS] == list(TARGETS)


@pytest.mark.parametrize(("system", "python", "lacks"), CLAIMS)
def test_what_an_ordinary_install_picks_has_a_wheel(system, python, lacks):
    """With --only-binary, uv would step back to old releases that a user's pip does not take."""
    platform, macos = TARGETS[system]
    extras = [f"--extra={name}" for name in ("echo", "piper") if f"`{name}`" not in lacks]
    command = [sys.executable, "-m", "uv", "pip", "compile", "-q", ROOT / "pyproject.toml", *extras]
    command += ["--python-platform", platform, "--python-version", python, "--format=pylock.toml"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos, "UV_PYTHON": sys.executable}
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    packages = {each["name"]: each for each in tomllib.loads(done.stdout)["packages"]}
    assert {name for name, each in packages.items() if not each.get("wheels")} <= PURE_PYTHON
    assert ("vosk" in packages) == ("Vosk" not in lacks)
    assert "torch" not in packages
