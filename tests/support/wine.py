"""The built wheel in a real Windows virtual environment, under Wine. See scripts/setup_wine."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from rigs.samples import ROOT
from voiceprompt.base.places import model_cache

WINE, WINE_SERVER = "/usr/lib/wine/wine64", "/usr/lib/wine/wineserver"
FOLDER = ROOT / ".venv/wine"
IS_SET_UP = (FOLDER / "ready").exists()

_UV = [sys.executable, "-m", "uv", "-q"]


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class WindowsUser:
    """Its environment, its home and its models are all below a name with a space and an accent."""

    def __init__(self, folder):
        self.folder = folder / "Zoé Doe"
        self.home, self._venv = self.folder / ".voiceprompt", self.folder / "venv"
        self.python = self._venv / "Scripts/python.exe"
        self.program = self._venv / "Scripts/voiceprompt.exe"
        self.folder.mkdir()
        (self.folder / "models").symlink_to(model_cache())
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",  # of file names; Python's streams and files there are cp1252
            "WINEPREFIX": str(FOLDER / "prefix"),
            "WINEDEBUG": "-all",
            # Microsoft's C library, which comes with Python: Wine 8's lacks what NumPy calls.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",
            "KMP_AFFINITY": "disabled",  # or OpenMP, in CTranslate2, calls what Wine 8 lacks
            "VOICEPROMPT_HOME": on_windows(self.home),
            "VOICEPROMPT_CACHE": on_windows(self.folder / "models"),
            "CLAUDE_CONFIG_DIR": on_windows(self.folder / ".claude"),
            "CODEX_HOME": on_windows(self.folder / ".codex"),
        }

    def install(self):
        # Wine's own services would otherwise start with a test's pipes, and hold them open.
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        subprocess.run([WINE_SERVER, "-p20"], env=self.environment, **quiet)
        subprocess.run([WINE, "cmd", "/c", "exit"], env=self.environment, check=True, **quiet)
        python = FOLDER / "python"
        self.check(python / "python.exe", "-m", "venv", "--without-pip", self._venv)
        subprocess.run([*_UV, "build", "--wheel", "-o", self.folder, ROOT], check=True)
        [wheel] = self.folder.glob("*.whl")
        target = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11"]
        packages = self._venv / "Lib/site-packages"
        subprocess.run([*_UV, "pip", "install", *target, "--target", packages, wheel], check=True)
        # Windows' own pip then installs ours again, to make its launcher.
        [pip] = python.glob("Lib/ensurepip/_bundled/pip-*.whl")
        only_ours = ["--no-index", "--no-deps", "--no-compile", "--ignore-installed"]
        self.check(self.python, pip / "pip", "install", *only_ours, wheel)

    def log_off(self):
        """Ends whatever still runs in this checkout's own prefix."""
        subprocess.run([WINE_SERVER, "-k"], env=self.environment)

    def command(self, *words):
        return [WINE, *(on_windows(word) if isinstance(word, Path) else word for word in words)]

    @contextmanager
    def running(self, *words):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        how = {"env": self.environment, "cwd": self.folder, "encoding": "cp1252", **pipes}
        with subprocess.Popen(self.command(*words), **how) as process:
            try:
                yield process
            finally:
                process.kill()

    def check(self, *words, stdin="", status=0):
        """Its standard output."""
        with self.running(*words) as process:
            process.stdin.write(stdin)
            process.stdin.close()
            output = process.stdout.read()
            # Wine hands standard error down to every descendant, so a hub keeps it from ending.
            os.set_blocking(process.stderr.fileno(), False)
            assert process.wait() == status, f"{words}\n{output}\n{process.stderr.buffer.read()}"
        return output

    def voiceprompt(self, *words, **how):
        return self.check(self.program, *words, **how)
