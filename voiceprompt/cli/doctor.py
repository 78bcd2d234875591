"""`voiceprompt doctor`: check this machine, and say how to fix what is missing."""

import argparse
import dataclasses

from voiceprompt.agents.doctor import examine
from voiceprompt.cli import options
from voiceprompt.cli.output import Exit, print_json, print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_policy(parser)
    options.add_recognizer(parser)
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run(args: argparse.Namespace) -> Exit:
    findings = []
    for finding in examine(policy=args.policy, recognizer=args.recognizer):
        findings.append(finding)
        if not args.json:
            print_text(f"{finding.state:<5} {finding.part:<12} {finding.text}")
    if args.json:
        print_json({"checks": list(map(dataclasses.asdict, findings))})
    return Exit.UNAVAILABLE if any(finding.state == "fail" for finding in findings) else Exit.OK
