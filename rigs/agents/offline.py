"""A network namespace with loopback alone, so that an agent can reach nothing but our model."""

import fcntl
import shutil
import socket
import struct
import subprocess

OFFLINE = ["unshare", "--map-root-user", "--net"]

_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def can_go_offline():
    return bool(shutil.which("unshare")) and subprocess.run([*OFFLINE, "true"]).returncode == 0


def bring_loopback_up():
    """The first step of a process that was started under OFFLINE."""
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
