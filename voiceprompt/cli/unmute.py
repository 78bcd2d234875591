"""`voiceprompt unmute`: questions are spoken again, those that waited first."""

import argparse

from voiceprompt.cli.mute import set_muted
from voiceprompt.cli.output import Exit, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> Exit:
    set_muted(False)
    tell("Questions are spoken again.")
    return Exit.OK
