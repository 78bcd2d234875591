"""`voiceprompt mute`: every question goes to the screen, until `unmute`."""

import argparse
from contextlib import suppress

from voiceprompt.cli.output import Exit, tell
from voiceprompt.hub import paths
from voiceprompt.hub.client.sync import HubClient, NoHub


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> Exit:
    set_muted(True)
    tell("Muted. Questions go to the screen until `voiceprompt unmute`.")
    return Exit.OK


def set_muted(muted: bool) -> None:
    """It holds for the next hub too, so none is started."""
    paths.set_muted(muted)
    with suppress(NoHub), HubClient.connect(start=False) as hub:
        hub.set_muted(muted)
