"""`voiceprompt schema`: the JSON Schema of a file format."""

import argparse
import json

from voiceprompt.cli.output import Exit, print_text
from voiceprompt.replay.schemas import SCHEMAS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=list(SCHEMAS), help="the kind of file")


def run(args: argparse.Namespace) -> Exit:
    print_text(json.dumps(SCHEMAS[args.format](), indent=2))
    return Exit.OK
