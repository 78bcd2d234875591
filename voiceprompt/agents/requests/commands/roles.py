"""What an argument risks, by the role that it has in its command."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from voiceprompt.agents.requests.commands.python_code import files_read_by
from voiceprompt.agents.requests.commands.table import table
from voiceprompt.agents.requests.commands.usage import Argument, ProgramUse
from voiceprompt.agents.requests.effects import RiskReason, gravest
from voiceprompt.agents.requests.paths import (
    STREAMS,
    Location,
    ProjectFiles,
    is_secret_name,
    reading_risk,
    writing_risk,
)
from voiceprompt.agents.requests.web import address_risk, holds_key

MaybeRisk = RiskReason | str | None

_MORE_THAN_A_NAME = re.compile(r"[\s;&|$`<>=\\]|://|^@")
_SCRIPT = re.compile(r".*\.([cm]?[jt]sx?|py|sh)")
_LOG = re.compile(r".*\.(log|out|prof)")
_BUILD_FOLDERS = ("bin", "build", "dist", "out", "target", "tmp")
_SETTINGS_FOLDER = re.compile(r"\.|(.*/)?(config|conf|deploy\w*|infra\w*|k8s|terraform|ops|env)")
_NAMES_ONLY = ("nothing", "list", "measure", "find")


class RoleChecks:
    """For a command that runs in `folder`."""

    def __init__(self, files: ProjectFiles, folder: Path) -> None:
        self._files, self._folder = files, folder

    def locate(self, text: str) -> Location:
        return self._files.locate(text, self._folder)

    def risks(self, use: ProgramUse) -> Iterator[MaybeRisk]:
        for role, argument in use.values:
            if role != "anything" and not argument.is_known:
                yield "unknown_value"
                continue
            yield self._risk(role, argument.text, use)
            if argument.has_wildcard and use.does != "nothing":
                yield from self._wildcard_risks(role, argument.text, use)
        if use.does == "search" and self._hunts_secrets(use):
            yield "secrets"

    def writing(self, argument: Argument, *, is_new_text: bool = False) -> MaybeRisk:
        """A log may be written, and a new file whose text the command holds."""
        place = self.locate(argument.text)
        if risk := self._creating(place):
            return risk
        is_new = is_new_text and not os.path.lexists(place.path)
        is_free = place.area == "temporary" or is_new or _LOG.fullmatch(place.name)
        return None if is_free and not argument.has_wildcard else "overwrites"

    def may_be_run(self, argument: Argument) -> bool:
        place = self.locate(argument.text)
        return place.area == "project" and not _LOG.fullmatch(place.name)

    def reading(self, text: str) -> MaybeRisk:
        return None if text in STREAMS else reading_risk(self.locate(text))

    def setting(self, name: str, value: Argument) -> MaybeRisk:
        variables = table().variables
        if value.is_known and variables["exact_settings"].fullmatch(f"{name}={value.text}"):
            return None
        if not (value.is_known and variables["settings"].fullmatch(name)):
            return gravest(
                [table().worry(value.text) if value.is_known else None, "unknown_setting"]
            )
        is_inside = all(self.locate(each).area == "project" for each in value.text.split(":"))
        return table().worry(value.text) or (None if is_inside else "outside")

    def _risk(self, role: str, text: str, use: ProgramUse) -> MaybeRisk:
        match role:
            case "anything" | "pattern" | "folder":
                return None
            case "message" | "body":
                return "secrets" if holds_key(text) else None
            case "url":
                return address_risk(text)
            case "only":
                return "secrets" if is_secret_name(text.rpartition("/")[2]) else None
            case "python":
                opened = files_read_by(text)
                return "inline_code" if opened is None else gravest(map(self.reading, opened))
            case "task" | "module_task" | "script" | "target" | "argument" | "value" | "subject":
                return self._name_risk(role, text)
            case "read" | "message_file" | "search" | "list" | "revision" | "option" | "stage":
                return self._reading_risk(role, text)
            case "create":
                return self._creating(self.locate(text))
            case "write":
                return None if text in STREAMS else self._output_risk(text, use)
        if role == "surely_branch" and os.path.lexists(self._folder / text):
            return "may_discard"
        return (
            None if table().has_shape(text, role) else use.program.otherwise or "unknown_argument"
        )

    def _reading_risk(self, role: str, text: str) -> MaybeRisk:
        if role == "option":  # one that is not listed, whose value may name a file
            text = text.partition("=")[2] if text.startswith("--") else text[2:]
        if role in ("option", "revision"):
            places = [self.locate(part) for part in text.split(":") if part]
            if any(place.is_surely_secret for place in places):
                return "secrets"
            return self.reading(text) if re.match(r"[/~]|(.*/)?\.\.(/|$)", text) else None
        place = self.locate(text)
        if role == "list":
            return "secrets" if place.area == "outside" and place.is_surely_secret else None
        if role == "stage" and place.area != "project":
            return "outside"
        if role in ("search", "stage") and place.area == "project":
            return (
                "secrets"
                if place.is_surely_secret or is_secret_name(place.path.name, is_code=True)
                else None
            )
        return self.reading(text)

    def _name_risk(self, role: str, text: str) -> MaybeRisk:
        """Of what a test runner, a build tool or a script is given."""
        if role == "module_task":
            role, text = "task", text.rpartition(":")[2]
        if role == "task" and _SCRIPT.fullmatch(text):
            role = "script"
        place = self.locate(text.partition("::")[0])
        if _MORE_THAN_A_NAME.search(text) or (role == "value" and re.search(r":.*[./]", text)):
            return "unknown_argument"
        if place.area != "project":
            return "unknown_script" if role == "script" else "outside"
        if place.is_surely_secret:
            return "secrets"
        match role:
            case "task":
                is_known = text.isascii() and (text.isdecimal() or table().is_harmless_name(text))
                return None if is_known else "unknown_task"
            case "script":
                is_known = text.isascii() and table().is_harmless_name(place.path.stem)
                is_known = is_known and not table().worry(place.name.removesuffix(place.path.name))
                return None if is_known else "unknown_script"
            case "target":
                return table().worry(text)
            case "argument" if not re.search("[./]", text):
                return table().worry(text)
            case "value" if re.search(r"\b(prod|production|staging)\b", text):
                return RiskReason("production", is_guess=True)
        return None

    def _creating(self, place: Location) -> MaybeRisk:
        is_manifest = place.is_manifest and place.area == "project"
        return writing_risk(place) or ("runs_unasked" if is_manifest else None)

    def _output_risk(self, text: str, use: ProgramUse) -> MaybeRisk:
        place = self.locate(text)
        is_built = place.name.split("/")[0] in _BUILD_FOLDERS or not os.path.lexists(place.path)
        if use.does == "run" and is_built and not place.path.suffix:
            return self._creating(place)
        return self.writing(Argument(text, text, has_wildcard=bool(re.search(r"[*?\[]", text))))

    def _wildcard_risks(self, role: str, text: str, use: ProgramUse) -> Iterator[MaybeRisk]:
        """A wildcard may stand for a secret, or for a file whose name is an option."""
        matches = self._files.matches(text, self._folder)
        if re.match(r"[*?\[]", text) and any(rule.risk for rule in use.program.options.values()):
            may_be_option = any(place.path.name.startswith("-") for place in matches)
            yield "unknown_argument" if may_be_option or not re.search(r"\w", text) else None
        if use.does not in _NAMES_ONLY:
            yield from ("secrets" for place in matches if place.is_surely_secret)
            if role == "pattern":  # all but the first match would be files to search
                yield self.reading(text)

    def _hunts_secrets(self, use: ProgramUse) -> bool:
        kinds = [self.locate(each.text) for each in use.of("only")]
        kinds += [
            self.locate(f"x.{each.text.replace('rust', 'rs')}") for each in use.of("file_type")
        ]
        if kinds and all(kind.is_source for kind in kinds):
            return False
        places = [self.locate(each.text) for each in use.of("search")]
        return any(
            _SETTINGS_FOLDER.fullmatch(place.name.replace("*", "."))
            or (place.area == "temporary" and not place.path.suffix)
            for place in places
        ) and any(table().has_shape(each.text, "secret_pattern") for each in use.of("pattern"))
