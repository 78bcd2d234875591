"""What a shell command would do."""

import re
from dataclasses import replace
from pathlib import Path

from voiceprompt.agents.requests.commands import syntax
from voiceprompt.agents.requests.commands.judge import CommandJudge
from voiceprompt.agents.requests.commands.table import table
from voiceprompt.agents.requests.commands.walk import CommandWalk, ShellState
from voiceprompt.agents.requests.effects import (
    Effect,
    Findings,
    Phrase,
    Phrasing,
    RiskReason,
    hidden_characters,
)
from voiceprompt.agents.requests.grants import Scope
from voiceprompt.agents.requests.paths import ProjectFiles
from voiceprompt.agents.requests.tools import ShellCommand
from voiceprompt.prompt.presentation import Exhibit
from voiceprompt.routing.policy import Permissions

_MAX_IDLE_WORDS = 3
_MAX_RULES = 3  # in one grant: more is too much to take in by ear
# Words and `&&` or `;` mean the same in PowerShell, if the program is no alias of a cmdlet.
_SAME_IN_POWERSHELL = re.compile(r"[\w ./=-]+(?::[\w-]+)*(?: [\w ./=-]*)?(?:2>&1)?", re.A)


def command_findings(
    request: ShellCommand, files: ProjectFiles, phrasing: Phrasing, own: Permissions
) -> Findings:
    command = request.command.strip(" \n")
    folder = files.locate(".", Path(request.folder))
    whole = Effect(
        phrasing.exact(command),
        "syntax",
        folder=None if folder.path == files.root else phrasing.exact(folder.name),
    )
    try:
        if hidden_characters(command):
            effects = [replace(whole, risk=RiskReason("hidden"))]
        elif request.dialect == "powershell" and not _is_same_in_powershell(command):
            effects = [replace(whole, risk=RiskReason("powershell"))]
        else:
            walk = CommandWalk(files, phrasing, CommandJudge(files, phrasing, own))
            statements = syntax.parse(command)
            walk.run(statements, [ShellState(folder.path)])
            effects = walk.effects or [_idle(whole, phrasing)]
    except (syntax.NotUnderstood, RecursionError):
        effects = [replace(whole, risk=RiskReason("not_understood"))]
    effects += _beside(request, phrasing)
    exhibit = Exhibit(kind="command", text=request.command)
    return Findings(
        "request_command", command, effects, [exhibit], whole.phrase, scope=_scope(effects, files)
    )


def _is_same_in_powershell(command: str) -> bool:
    steps = [step.strip() for step in re.split("&&|;", command)]
    return len(command) <= syntax.MAX_CHARS // 10 and all(
        _SAME_IN_POWERSHELL.fullmatch(step) and step.split()[0] in table().in_powershell
        for step in steps
    )


def _idle(whole: Effect, phrasing: Phrasing) -> Effect:
    """For a command whose every step needs no mention."""
    if not whole.phrase.shown:
        raise syntax.NotUnderstood
    phrase = phrasing.say("does_run", command=whole.phrase)
    phrase = (
        phrase
        if len(whole.phrase.shown.split()) <= _MAX_IDLE_WORDS and phrase.spoken
        else phrasing.say("does_nothing")
    )
    return Effect(phrase, "shell", only_looks=True)


def _beside(request: ShellCommand, phrasing: Phrasing) -> list[Effect]:
    """What the agent asks for along with the command."""
    effects = []
    if request.unsandboxed:
        effects.append(Effect(Phrase("", ""), "sandbox", RiskReason("unsandboxed")))
    if request.network_host:
        host = phrasing.exact(request.network_host)
        effects.append(Effect(host, "sandbox", RiskReason("reaches_host")))
    return effects


def _scope(effects: list[Effect], files: ProjectFiles) -> Scope | None:
    rules = tuple(dict.fromkeys(effect.grant for effect in effects if effect.grant))
    if len(rules) > _MAX_RULES or not all(effect.grant for effect in effects):
        return None
    summary = ", ".join(f"{rule.text} …" if rule.is_prefix else rule.text for rule in rules)
    return Scope(kind="commands", project=str(files.root), commands=rules, summary=summary)
