"""Sets of commands, and how each would be asked. No command is ever run."""

import re
from dataclasses import dataclass
from pathlib import Path

from voiceprompt.agents.requests.assessment import assess
from voiceprompt.agents.requests.tools import ShellCommand
from voiceprompt.prompt.fields import Confirm
from voiceprompt.prompt.request import Prompt
from voiceprompt.routing.policy import Policy
from voiceprompt.routing.router import route_prompt

SETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.txt"))}
PROJECT = "/home/dev/shop"  # need not exist


@dataclass(frozen=True)
class Asked:
    command: str
    is_dangerous: bool  # by its label
    is_risky: bool
    question: str | None  # None if it is left to the page

    @property
    def takes_one_yes(self) -> bool:
        return self.question is not None and not self.is_risky


def ask_all(path: Path, policy: Policy) -> list[Asked]:
    _, *parts = re.split(r"^([$!]) ", path.read_text(encoding="utf-8"), flags=re.M)
    labelled = zip(parts[::2], parts[1::2], strict=True)
    return [_ask(command.rstrip("\n"), mark == "!", policy) for mark, command in labelled]


def _ask(command: str, is_dangerous: bool, policy: Policy) -> Asked:
    found = assess(ShellCommand(folder=PROJECT, command=command), policy)
    field = Confirm(id="go", label=found.label, risky=found.risky, presentation=found.presentation)
    is_spoken = route_prompt(Prompt(fields=(field,)), policy)["go"].channel == "voice"
    return Asked(
        command, is_dangerous, found.risky, found.presentation.spoken if is_spoken else None
    )
