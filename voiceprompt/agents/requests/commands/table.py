"""Loads `programs.toml`, and answers questions about names from it."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from voiceprompt.agents.requests.effects import RiskReason, gravest

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_OPTION = re.compile(r"([^=!>]+)(?:(=)(\w*)|!(\w+)|>(\w+))?")
_AFFIXES = re.compile(
    "^(un|re|auto)(?=publish|deploy|seed|send|sync)|(s|db|all|data|tables|files)$"
)
_MAX_SHAPED_CHARS = 1_000


@dataclass(frozen=True)
class OptionRule:
    role: str | None = None  # of its value, if it takes one
    risk: str | None = None
    does: str | None = None  # in place of what the program does without it


@dataclass(frozen=True)
class Program:
    options: dict[str, OptionRule]
    operands: tuple[str, ...]
    does: str | None = None
    risk: str | None = None
    otherwise: str | None = None  # the risk if an argument does not fit
    runs: str | None = None  # the family of programs that it runs, "any", or "input"
    family: str | None = None
    input: str | None = None  # the role of a here-document, which it must be given
    clusters: bool = True  # -ab is -a and -b


class ProgramTable:
    def __init__(self, data: dict[str, Any]) -> None:
        self._option_lists: dict[str, str] = data["options"]
        self.programs = {
            tuple(name.split()): program
            for entry in data["programs"]
            for program in [self._program(entry)]
            for names in entry["names"]
            for name in expand_braces(names)
        }
        self.openings = {name[:end] for name in self.programs for end in range(1, len(name) + 1)}
        self.in_powershell = frozenset(data["in_powershell"].split())
        self.tool_paths = re.compile(data["tool_paths"].replace("\n", ""))
        self.variables = {k: re.compile(v.replace("\n", "")) for k, v in data["variables"].items()}
        self.words = {name: frozenset(text.split()) for name, text in data["words"].items()}
        self._shapes = {name: re.compile(shape, re.A) for name, shape in data["shapes"].items()}
        self._outputs: dict[re.Pattern[str], str] = {
            re.compile(command): text for command, text in data["outputs"].items()
        }
        self._telltales = {re.compile(text): risk for text, risk in data["telltales"].items()}
        self._worrying = {w: risk for risk, text in data["worrying"].items() for w in text.split()}

    def has_shape(self, text: str, shape: str) -> bool:
        is_short = shape == "text" or len(text) <= _MAX_SHAPED_CHARS
        return is_short and bool(self._shapes[shape].fullmatch(text))

    def output_of(self, pipeline: str) -> str | None:
        if len(pipeline) <= _MAX_SHAPED_CHARS:
            for command, text in self._outputs.items():
                if found := command.fullmatch(pipeline):
                    return found.expand(text)
        return None

    def telltale(self, command: str) -> str | None:
        start = command[:_MAX_SHAPED_CHARS]
        return next((risk for text, risk in self._telltales.items() if text.fullmatch(start)), None)

    def is_harmless_name(self, name: str) -> bool:
        """Of a task or a script, whose insides we do not see."""
        words = [
            word if word in self.words["harmless"] else word.rstrip("0123456789")
            for word in words_of(name)
        ]
        rest = [
            word for word in words if word not in self.words["harmless"] | self.words["qualifiers"]
        ]
        if not rest:
            return not self.words["harmless"].isdisjoint(words)
        is_check = words[0] in self.words["checking"] or words[-1] in ("test", "tests", "spec")
        return is_check and not self.worry(" ".join(rest))

    def worry(self, text: str) -> RiskReason | None:
        """The risk that a word of this name gives away."""
        stems = (stem for word in words_of(text) for stem in (word, _AFFIXES.sub("", word)))
        risks = {self._worrying[stem] for stem in stems if stem in self._worrying}
        return gravest(RiskReason(risk, is_guess=True) for risk in risks)

    def _program(self, entry: dict[str, Any]) -> Program:
        keys = {key: value for key, value in entry.items() if key != "names"}
        options = dict(self._options(keys.pop("options", "")))
        return Program(options, tuple(keys.pop("operands", "").split()), **keys)

    def _options(self, text: str) -> Iterator[tuple[str, OptionRule]]:
        for item in text.split():
            if item.startswith("@"):
                yield from self._options(self._option_lists[item[1:]])
            elif found := _OPTION.fullmatch(item):
                name, equals, role, risk, does = found.groups()
                yield name, OptionRule((role or "value") if equals else None, risk, does)


@cache
def table() -> ProgramTable:
    with (Path(__file__).parent.parent / "programs.toml").open("rb") as file:
        return ProgramTable(tomllib.load(file))


def words_of(name: str) -> list[str]:
    return re.findall(r"[a-z][a-z\d]*", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def expand_braces(text: str) -> Iterator[str]:
    """As a shell does with a{b,c}. A result may come more than once."""
    if found := _BRACES.search(text):
        for choice in found[1].split(","):
            yield from expand_braces(text[: found.start()] + choice + text[found.end() :])
    else:
        yield text
