"""Gets a connection to the hub, starting one or replacing an outdated one where it must."""

import socket
from contextlib import suppress

from voiceprompt.base import places
from voiceprompt.base.errors import Unavailable
from voiceprompt.hub import paths, protocol
from voiceprompt.hub.paths import Address

GREETING_SECONDS = 8
MOST_RECONNECTS = 25  # in one call


class NoHub(Unavailable):
    """No hub is running, and none was to be started."""


def dial(*, start: bool, again: bool = False) -> socket.socket:
    """`again` is for a client whose hub went away under it."""
    if again and not places.home().exists():
        raise NoHub(f"The hub has gone, since {places.home()} was deleted.")
    address = paths.read_address()
    if address and not (start and _is_outdated(address, again)):
        try:
            if found := greet(address):
                return _if_understood(found, address)
        except TimeoutError:
            if not start:
                raise not_answering() from None
    if not start:
        raise NoHub("The hub is not running. It starts with the first prompt.")
    return _dial_a_new_hub(again)


def _dial_a_new_hub(again: bool) -> socket.socket:
    from voiceprompt.hub.client import launch

    with launch.turn_to_start():
        for _ in range(launch.MOST_TRIES):
            if (address := paths.read_address()) and _is_outdated(address, again):
                launch.stop_hub()
            launch.start_hub()
            with suppress(TimeoutError):
                if (address := paths.read_address()) and (found := greet(address)):
                    return _if_understood(found, address)
    raise keeps_stopping()


def greet(address: Address) -> socket.socket | None:
    """A connection on which both sides have proved who they are, if that hub is there.

    Raises TimeoutError if something is there that says nothing.
    """
    # A plain socket: `create_connection` would load a codec to look up a name that is a number.
    connection = socket.socket()
    connection.settimeout(GREETING_SECONDS)
    try:
        connection.connect((protocol.LOOPBACK, address.port))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(protocol.pack({"token": address.token}))
        reply = protocol.receive(connection, protocol.MAX_GREETING_BYTES)
    except TimeoutError:
        connection.close()
        raise
    except (OSError, OverflowError):
        reply = {}
    if reply.get("countersign") == address.countersign:
        return connection
    connection.close()
    return None


def keeps_stopping() -> Unavailable:
    return Unavailable(f"The hub keeps stopping. See {paths.path(paths.LOG)}.")


def not_answering() -> Unavailable:
    return Unavailable("The hub does not answer. Run `voiceprompt hub stop`, and try again.")


def _is_outdated(address: Address, again: bool) -> bool:
    """The copy that was installed last wins, so that two never replace each other in turn."""
    ours = protocol.installed_at()
    if address.version != protocol.VERSION and not again:
        return address.installed_at != ours
    return address.installed_at < ours


def _if_understood(connection: socket.socket, address: Address) -> socket.socket:
    if address.version != protocol.VERSION:
        connection.close()
        raise Unavailable(
            "The hub belongs to another release of voiceprompt. "
            "Restart this program or its agent, or run `voiceprompt hub stop`."
        )
    return connection
