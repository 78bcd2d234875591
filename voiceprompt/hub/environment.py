"""The variables that lead to the user's sound server and browser.

Some agents start their servers with almost no environment, and such a server may be the one
that starts the hub. So the hub works out what it can, and learns the rest from later callers.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from voiceprompt.base import places, system

SOUND = ("XDG_RUNTIME_DIR", "PULSE_SERVER", "PULSE_SINK", "PULSE_SOURCE", "PIPEWIRE_REMOTE")
BROWSER = (
    "BROWSER",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_CURRENT_DESKTOP",
)
MODELS = ("VOICEPROMPT_CACHE", "XDG_CACHE_HOME")
VARIABLES = SOUND + BROWSER + MODELS

_WSL_SOUND = Path("/mnt/wslg/PulseServer")


def ours() -> dict[str, str]:
    found = {name: value for name in VARIABLES if (value := os.environ.get(name))}
    return found | {n: str(places.expanded(found[n]).absolute()) for n in MODELS if n in found}


def adopt(callers: Mapping[str, str]) -> None:
    """The latest caller knows best: the hub may have outlived the login that started it."""
    os.environ.update({n: v for n, v in callers.items() if n in VARIABLES})


def for_voice() -> tuple[str | None, ...]:
    """A voice that was set up under other values must be set up again."""
    return tuple(os.environ.get(name) for name in SOUND + MODELS)


def fill_in() -> None:
    """Sets what is missing from where a Linux desktop keeps it."""
    if runtime := system.runtime_folder():
        for name, value in usual(runtime).items():
            os.environ.setdefault(name, value)


def usual(runtime: Path) -> dict[str, str]:
    found = {"PULSE_SERVER": f"unix:{_WSL_SOUND}"} if os.path.lexists(_WSL_SOUND) else {}
    if not os.access(runtime, os.W_OK):
        return found
    found["XDG_RUNTIME_DIR"] = str(runtime)
    if (runtime / "bus").exists():
        found["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={runtime / 'bus'}"
    if displays := sorted(runtime.glob("wayland-[0-9]")):
        found["WAYLAND_DISPLAY"] = displays[0].name
    return found
