"""Options that several commands share. Hooks import this, so it loads nothing up front."""

import argparse
import math
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from voiceprompt.routing.policy import Policy


def add_policy(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--policy", metavar="NAME_OR_FILE", help="the routing policy (default: from the settings)"
    )


def add_recognizer(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--recognizer", metavar="NAME", help="the speech recognizer (default: from the settings)"
    )


def seconds(text: str) -> float:
    """An argparse type for a length of time."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds, such as 30 or 2.5")
    return value


def words(text: str) -> str:
    """An argparse type for text. What an ASCII locale could not decode is read as UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return os.fsencode(text).decode(errors="surrogateescape")
    return text


def chosen_policy(args: argparse.Namespace) -> "Policy":
    from voiceprompt.routing.loading import load_policy

    return load_policy(args.policy)


def chosen_recognizer(args: argparse.Namespace) -> str:
    from voiceprompt.base.settings import load_settings
    from voiceprompt.voice import recognizers

    name: str = args.recognizer or load_settings().recognizer
    recognizers.check_name(name)
    return name
