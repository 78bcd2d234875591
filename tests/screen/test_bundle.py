"""The built page, which ships in place of its sources."""

import json

from rigs.samples import ROOT
from voiceprompt.screen.app import STATIC

FRONTEND = ROOT / "frontend"


def test_every_library_is_pinned_and_ships_with_its_licence():
    licences = (STATIC / "licenses.txt").read_text(encoding="utf-8")
    libraries = json.loads((FRONTEND / "package.json").read_text())["dependencies"]
    assert libraries
    for name, version in libraries.items():
        assert f"===== {name} {version} =====" in licences


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (FRONTEND / "package-lock.json").read_text()
