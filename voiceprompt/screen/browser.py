"""Opens the user's graphical browser, without waiting for it or sharing our streams."""

import logging
import os
import re
import shutil
import subprocess
import sys
import threading

from voiceprompt.base import system

logger = logging.getLogger(__name__)

_OPEN = "import sys, webbrowser; webbrowser.open(sys.argv[1])"
_TEXT_MODE = re.compile(r"(^|[/\\])(www-browser|e?links2?|lynx|w3m|browsh)(\s|$)")


def open_in_browser(url: str) -> bool:
    """False if there is no browser to start, as over SSH."""
    environment = _graphical_environment()
    if environment is None:
        logger.info("No browser was opened: none of DISPLAY, WAYLAND_DISPLAY and BROWSER is set.")
        return False
    try:
        # In a process of its own, since `webbrowser` lets a browser print, and may wait for it.
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _OPEN, url],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **system.DETACHED[-1],
        )
    except OSError as error:
        logger.warning("No browser was opened: %s", error)
        return False
    threading.Thread(target=process.wait, name="voiceprompt-browser", daemon=True).start()
    return True


def _graphical_environment() -> dict[str, str] | None:
    environment = dict(os.environ)
    environment.pop("TERM", None)  # with it, `webbrowser` falls back to text-mode browsers
    wanted = environment.pop("BROWSER", "").split(os.pathsep)
    browsers = [name for name in wanted if name and not _TEXT_MODE.search(name)]
    if not browsers and shutil.which("wslview"):
        browsers = ["wslview"]
    if browsers:
        return environment | {"BROWSER": os.pathsep.join(browsers)}
    return environment if system.has_display(environment) else None
