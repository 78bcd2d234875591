"""`voiceprompt open`: brings up the page, and prints its address."""

import argparse

from voiceprompt.cli.output import Exit, print_text, tell
from voiceprompt.hub.client.sync import HubClient


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> Exit:
    with HubClient.connect() as hub:
        print_text(hub.url())
        if not hub.open_page(browser=not args.no_browser) and not args.no_browser:
            port = hub.status()["port"]
            tell(
                "There is no browser here. From another computer, forward the port "
                f"(ssh -L {port}:127.0.0.1:{port} HOST) and open the address there."
            )
    return Exit.OK
