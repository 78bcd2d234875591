"""Keeps an agent from the user's settings, and from any network but loopback."""

import fcntl
import shutil
import socket
import struct
import subprocess

from voiceprompt.base.places import model_cache

OFFLINE = ["unshare", "--map-root-user", "--net"]

_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def can_go_offline():
    return bool(shutil.which("unshare")) and subprocess.run([*OFFLINE, "true"]).returncode == 0


def bring_loopback_up():
    """The first step of a process that was started under OFFLINE."""
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def scratch_user(folder):
    """An environment in which every agent's settings are below `folder`."""
    moved = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME")
    models = str(model_cache())
    homes = dict.fromkeys(["HOME", "USERPROFILE"], str(folder))
    return dict.fromkeys(moved, "") | homes | {"VOICEPROMPT_CACHE": models}
