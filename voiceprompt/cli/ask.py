"""`voiceprompt ask`: the main job."""

import argparse

from voiceprompt.base.textfile import read_text, source_name
from voiceprompt.cli import asking
from voiceprompt.cli.output import Exit, print_json, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prompt", metavar="PROMPT.json", help="the request; - is standard input")
    asking.add_arguments(parser)


def run(args: argparse.Namespace) -> Exit:
    request, source = read_text(args.prompt), source_name(args.prompt)
    response = asking.ask(request, args, source=source)
    print_json(response)
    if "answers" in response:
        return Exit.OK
    if "cancelled" in response:
        return Exit.NO
    tell("No answer came in time. Drafts are kept for the next time that this is asked.")
    return Exit.NO_ANSWER
