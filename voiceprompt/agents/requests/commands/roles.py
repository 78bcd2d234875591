"""What an argument risks, by the role that it has in its command."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from voiceprompt.agents.requests.commands.python_code import files_read_by
from voiceprompt.agents.requests.commands.table import table, words_of
from voiceprompt.agents.requests.commands.usage import Argument, ProgramUse
from voiceprompt.agents.requests.effects import RiskReason, gravest
from voiceprompt.agents.requests.paths import (
    STREAMS,
    Location,
    ProjectFiles,
    is_secret_name,
    reading_risk,
    text_of,
    writing_risk,
)
from voiceprompt.agents.requests.web import address_risk, holds_issued_key

MaybeRisk = RiskReason | str | None

_MORE_THAN_A_NAME = re.compile(r"[\s;&|$`<>=\\]|://|^@")
_SCRIPT = re.compile(r".*\.([cm]?[jt]sx?|py|sh)")
_LOG = re.compile(r".*\.(log|out|prof)")
_BUILD_FOLDERS = ("bin", "build", "dist", "out", "target", "tmp")
_SETTINGS_FOLDER = re.compile(
    r"\.|(.*/)?(config|conf|deploy\w*|infra\w*|k8s|terraform|ops|env)(/[^.]*)?"
)
_NAMES_ONLY = ("nothing", "list", "measure", "find")


class RoleChecks:
    """For a command that runs in `folder`."""

    def __init__(self, files: ProjectFiles, folder: Path) -> None:
        self._files, self._folder = files, folder

    def locate(self, text: str) -> Location:
        return self._files.locate(text, self._folder)

    def risks(self, use: ProgramUse) -> Iterator[MaybeRisk]:
        for role, argument in use.values:
            if not argument.is_known:
                yield None if role in ("anything", "any_path") else "unknown_value"
                continue
            yield self._risk(role, argument.text, use)
            if argument.has_wildcard and use.does != "nothing":
                yield from self._wildcard_risks(role, argument.text, use)
        if self._hunts_secrets(use):
            yield "secrets"

    def writing(
        self, argument: Argument, *, has_text: bool = False, appends: bool = False
    ) -> MaybeRisk:
        """A log may be written, and text that the command holds where it replaces nothing."""
        place = self.locate(argument.text)
        if risk := self._creating(place):
            return risk
        is_scratch = place.area == "temporary" or _LOG.fullmatch(place.name)
        is_new = self._is_free(place) and (has_text or place.path.suffix == ".txt")
        loses_nothing = is_scratch or is_new or (has_text and appends)
        return None if loses_nothing and not argument.has_wildcard else "overwrites"

    def may_be_run(self, argument: Argument) -> bool:
        place = self.locate(argument.text)
        return place.area == "project" and not _LOG.fullmatch(place.name)

    def _is_free(self, place: Location) -> bool:
        """In a project that we can't see, any file may exist."""
        return self._files.root.is_dir() and not os.path.lexists(place.path)

    def reading(self, text: str) -> MaybeRisk:
        return None if text in STREAMS else reading_risk(self.locate(text))

    def setting(self, name: str, value: Argument) -> MaybeRisk:
        variables = table().variables
        setting = f"{name}={value.text}".replace(f"{self._files.home}/", "~/")
        if value.is_known and variables["exact_settings"].fullmatch(setting):
            return None
        if not (value.is_known and variables["settings"].fullmatch(name)):
            return gravest(
                [table().worry(value.text) if value.is_known else None, "unknown_setting"]
            )
        is_inside = all(self.locate(each).area == "project" for each in value.text.split(":"))
        return table().worry(value.text) or (None if is_inside else "outside")

    def _risk(self, role: str, text: str, use: ProgramUse) -> MaybeRisk:
        match role:
            case (
                "anything" | "pattern" | "history_pattern" | "folder" | "everything" | "names_only"
            ):
                return None
            case "vacant":
                return self._creating(self.locate(text)) or self._duplicate_risk(text, use)
            case "posted_file":
                return self.reading(text) or (None if table().has_shape(text, role) else "posts")
            case "message" | "body" | "text" | "header" if holds_issued_key(text):
                return "secrets"
            case "message" | "body":
                return None
            case "service":  # to start a database changes nothing in it
                return None if text in ("db", "database") else self._name_risk("target", text)
            case "any_path":
                return self._reading_risk("list", text)
            case "task" | "module_task" if table().has_shape(text, "task_setting"):
                return self._name_risk("argument", text.partition("=")[2])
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
        if role == "surely_branch" and self._files.root.is_dir():  # only a file can lose edits
            is_name = text == "-" or table().has_shape(text, "word_path")
            return None if is_name and self._is_free(self.locate(text)) else "may_discard"
        fits = table().has_shape(text, role)
        return None if fits else use.program.otherwise or "unknown_argument"

    def _reading_risk(self, role: str, text: str) -> MaybeRisk:
        if role == "option":  # one that is not listed, whose value may name a file
            text = text.partition("=")[2] if text.startswith("--") else text[2:]
        if role in ("option", "revision"):
            places = [self.locate(part) for part in text.split(":") if part]
            is_path = places and (":" in text or ("/" in text and places[-1].path.parent.is_dir()))
            if (is_path and places[-1].is_secret_file) or any(
                place.is_surely_secret for place in places
            ):
                return "secrets"
            return self.reading(text) if re.match(r"[/~]|(.*/)?\.\.(/|$)", text) else None
        place = self.locate(text)
        if role == "list":
            return "secrets" if place.area == "outside" and place.is_surely_secret else None
        if role == "stage" and place.area != "project":
            return "outside"
        if role in ("search", "stage") and place.area == "project":
            return "secrets" if place.is_surely_secret or place.is_secret_file else None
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
        if table().has_shape(text, "remote_source") and not place.path.exists():
            return "downloads_code"
        if place.area != "project":
            return "unknown_script" if role == "script" else "outside"
        if place.is_surely_secret:
            return "secrets"
        if _LOG.fullmatch(place.name):  # anything may have been written to it
            return "unknown_argument"
        match role:
            case "task":
                is_known = text.isascii() and (text.isdecimal() or table().is_harmless_name(text))
                is_plugin = re.search(r":.*\..*:|\..*:", text)  # which Maven would download
                return None if is_known and not is_plugin else "unknown_task"
            case "script":
                is_known = text.isascii() and table().is_harmless_name(place.path.stem)
                is_known = is_known and ":" not in text  # npm:test is a package
                is_known = is_known and not table().worry(place.name.removesuffix(place.path.name))
                return None if is_known else "unknown_script"
            case "target":
                return table().worry(text)
            case "argument" if not re.search("[./]", text):
                return table().worry(text)
            case "value" if {"prod", "production", "staging"} & set(words_of(text)):
                return RiskReason("production", is_guess=True)
        return None

    def _creating(self, place: Location) -> MaybeRisk:
        runs = place.area == "project" and (
            place.is_manifest or self._files.is_named_by_a_hook(place)
        )
        return writing_risk(place) or ("runs_unasked" if runs else None)

    def _output_risk(self, text: str, use: ProgramUse) -> MaybeRisk:
        place = self.locate(text)
        is_built = place.name.split("/")[0] in _BUILD_FOLDERS and "\0" in (
            text_of(place.path) or "\0"
        )
        if use.does == "run" and (is_built or self._is_free(place)) and not place.path.suffix:
            return self._creating(place)
        if use.does == "read" and not self._duplicate_risk(text, use):
            return self._creating(place)
        return self.writing(Argument(text, text, has_wildcard=bool(re.search(r"[*?\[]", text))))

    def _duplicate_risk(self, text: str, use: ProgramUse) -> MaybeRisk:
        """A file of the project may take a free name there, if it stays the same kind of file."""
        old, new = self.locate(use.of("read", "create")[0].text), self.locate(text)
        is_alike = old.area == new.area == "project" and old.path.suffix == new.path.suffix
        is_one_file = old.path.is_file() and not re.search(r"[*?\[]", text)
        return None if is_alike and is_one_file and self._is_free(new) else "overwrites"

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
        if use.of("names_only") or (kinds and all(kind.is_source for kind in kinds)):
            return False
        places = [self.locate(each.text) for each in use.of("search")]
        is_aimed = any(
            table().has_shape(choice, "secret_pattern")
            for each in use.of("pattern", "history_pattern")
            for choice in re.sub(r"\\[a-zA-Z]|\[[^]]*\]|\{[\d,\\]*\}", " ", each.text).split("|")
        )
        if use.of("history_pattern"):
            return is_aimed and bool(use.of("everything"))
        return (is_aimed or bool(use.of("everything"))) and any(
            _SETTINGS_FOLDER.fullmatch(place.name.removesuffix("/*").replace("*", "."))
            or re.search(r"\*\.(ya?ml|json|toml|ini|conf|properties)$", place.name)
            or (place.area == "temporary" and not place.path.suffix)
            for place in places
        )
