"""`voiceprompt again`: asks aloud what went to the screen unanswered."""

import argparse

from voiceprompt.cli.output import Exit, tell
from voiceprompt.hub.client.sync import HubClient


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "prompt_id", metavar="ID", nargs="?", help="one prompt's id, or its start (default: all)"
    )


def run(args: argparse.Namespace) -> Exit:
    with HubClient.connect() as hub:
        count = hub.ask_again(args.prompt_id)
    if not count:
        tell("No missed question is waiting. `voiceprompt history` shows what was asked.")
        return Exit.NO
    tell(f"Asking {count} {'prompt' if count == 1 else 'prompts'} again.")
    return Exit.OK
