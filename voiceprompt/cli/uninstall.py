"""`voiceprompt uninstall`: take our entries out of a coding agent's settings."""

import argparse

from voiceprompt.agents import agent_named
from voiceprompt.cli import install
from voiceprompt.cli.output import Exit, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    install.add_agent(parser)


def run(args: argparse.Namespace) -> Exit:
    if not install.change(agent_named(args.agent).target(), install=False, dry_run=args.dry_run):
        tell(f"voiceprompt is not in the settings of {args.agent}, so nothing was changed.")
    return Exit.OK
