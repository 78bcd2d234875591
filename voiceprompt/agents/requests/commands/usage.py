"""Finds a command in the table, and gives each of its arguments a role."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from voiceprompt.agents.requests.commands.table import OptionRule, Program, table

_NO_ENTRY = Program({}, ())
_FREE_TEXT = (
    "pattern",
    "message",
    "body",
    "number",
    "ldflags",
)  # roles whose value may begin with a dash
# Roles of an option that takes no value: it prints more than what matches, or only files' names.
_SWITCHES = ("everything", "names_only")
_RUNS_CODE = ("run", "rewrite")


@dataclass(frozen=True)
class Argument:
    """A word after the shell has expanded it."""

    text: str
    exact: str  # how to write it
    is_known: bool = True
    has_wildcard: bool = False


@dataclass
class ProgramUse:
    opening: tuple[str, ...]  # the program and its subcommands
    program: Program = _NO_ENTRY
    does: str | None = None
    values: list[tuple[str, Argument]] = field(default_factory=list)  # with their roles
    risks: list[str] = field(default_factory=list)
    inner: list[Argument] = field(default_factory=list)  # a command that it runs

    def of(self, *roles: str) -> list[Argument]:
        return [argument for role, argument in self.values if role in roles]


def read_use(arguments: Sequence[Argument]) -> ProgramUse | None:
    """None if the table lacks the program."""
    opening = (arguments[0].text,)
    if opening not in table().openings:
        return None
    return _ArgumentReader(opening, arguments[1:]).read()


class _ArgumentReader:
    def __init__(self, opening: tuple[str, ...], arguments: Sequence[Argument]) -> None:
        self._use = ProgramUse(opening)
        self._left = deque(arguments)
        self._operands: list[Argument] = []
        self._is_told_to_rewrite = False
        self._enter(opening)

    def read(self) -> ProgramUse:
        use, has_options = self._use, True
        while self._left:
            argument = self._left.popleft()
            deeper = (*use.opening, argument.text)
            if not self._operands and has_options and deeper in table().openings:
                self._enter(deeper)
            elif self._is_last_and_about_itself(argument):
                return ProgramUse(deeper, does="look", risks=use.risks, values=use.values)
            elif has_options and argument.text == "--":
                has_options = use.does in _RUNS_CODE  # which pass on what follows, as options
            elif has_options and re.match("-.", argument.text, re.S):
                self._option(argument)
            elif self._begins_command(argument):
                use.inner, self._left = [argument, *self._left], deque()
            else:
                self._operands.append(argument)
        self._assign_operands()
        if use.program.risk:
            use.risks = [use.program.risk]
        return use

    def _enter(self, opening: tuple[str, ...]) -> None:
        program = table().programs.get(opening, _NO_ENTRY)
        self._use.opening, self._use.program, self._use.does = opening, program, program.does

    def _is_last_and_about_itself(self, argument: Argument) -> bool:
        program = self._use.program
        is_alone = not (self._left or self._operands or program.risk)
        is_version = argument.text == "--version" and len(self._use.opening) == 1
        return is_alone and (is_version or (argument.text == "--help" and program.does != "run"))

    def _begins_command(self, argument: Argument) -> bool:
        program = self._use.program
        if program.runs in ("any", "input") and program.does != "run":
            return len(self._operands) == len(program.operands)
        if not program.runs or self._operands:
            return False
        name = argument.text
        if program.runs == "any":
            return not name.endswith(".py") or (name,) in table().openings
        return any(k[0] == name and p.family == program.runs for k, p in table().programs.items())

    def _option(self, argument: Argument) -> None:
        program, text = self._use.program, argument.text
        name, equals, attached = text.partition("=")
        if not program.clusters and name not in program.options:  # -only-testing:Name
            name, equals, attached = text.partition(":")
        if name in program.options:
            self._apply(program.options[name], argument, attached if equals else None)
        elif text.startswith("--") or not program.clusters:
            # A program may take the start of an option for the whole of it.
            longer = (rule for known, rule in program.options.items() if known.startswith(name))
            self._unlisted(argument, next((rule.risk for rule in longer if rule.risk), None))
        else:
            self._cluster(argument)

    def _cluster(self, argument: Argument) -> None:
        for at, letter in enumerate(argument.text[1:], 2):
            rule = self._use.program.options.get("-#" if letter.isdecimal() else f"-{letter}")
            if rule is None:
                self._unlisted(argument, None)
            elif rule.role not in (None, *_SWITCHES):
                self._apply(rule, argument, argument.text[at:] or None)
                return
            else:
                self._apply(rule, argument, None)

    def _unlisted(self, argument: Argument, risk: str | None) -> None:
        if risk or "*" not in self._use.program.options:
            self._use.risks.append(risk or "unknown_option")
        elif self._use.does != "nothing":
            self._use.values.append(("option", argument))

    def _apply(self, rule: OptionRule, option: Argument, attached: str | None) -> None:
        use = self._use
        if rule.does and not self._is_told_to_rewrite:  # `--write --check` still writes
            use.does, self._is_told_to_rewrite = rule.does, rule.does == "rewrite"
        if rule.risk:
            use.risks.append(rule.risk)
        elif rule.role in _SWITCHES:
            use.values.append((rule.role, option))
        elif attached is not None:
            use.values.append((rule.role or "value", replace(option, text=attached)))
        elif rule.role == "command":
            self._find_command()
        elif rule.role and self._has_value_next(rule.role):
            use.values.append((rule.role, self._left.popleft()))

    def _has_value_next(self, role: str) -> bool:
        """If we are wrong that an option takes a value, the next must not slip through as one."""
        return bool(self._left) and (role in _FREE_TEXT or not re.match(r"-\D", self._left[0].text))

    def _find_command(self) -> None:
        """As `find -exec` has it: up to a semicolon, or a plus after the braces."""
        if self._use.inner:
            self._use.risks.append("runs_other")
        while self._left:
            argument = self._left.popleft()
            is_after_braces = [each.text for each in self._use.inner[-1:]] == ["{}"]
            if argument.text == ";" or (argument.text == "+" and is_after_braces):
                return
            self._use.inner.append(argument)

    def _assign_operands(self) -> None:
        use, operands = self._use, deque(self._operands)
        given = {role for role, _ in use.values}
        is_whole = bool(use.inner) or (use.does is not None and use.does != "container")
        if use.inner and use.program.runs and use.does == "run":
            use.does = None  # `pnpm vitest` is not a task
            return
        for spec in use.program.operands:
            role = spec.rstrip("*?")
            if spec.endswith("*"):
                use.values += [(role, operands.popleft()) for _ in range(len(operands))]
            elif role in given and role in ("pattern", "sed"):  # as in `grep -e`
                continue
            elif operands:
                use.values.append((role, operands.popleft()))
            elif not spec.endswith("?"):
                is_whole = False
        if operands or not is_whole:
            use.risks.append(use.program.otherwise or "unknown_argument")
