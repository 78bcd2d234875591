"""Turns one simple command, with its words expanded, into its effects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from voiceprompt.agents.requests.commands import own_entries
from voiceprompt.agents.requests.commands.description import COMMITS, describe
from voiceprompt.agents.requests.commands.roles import MaybeRisk, RoleChecks
from voiceprompt.agents.requests.commands.table import table
from voiceprompt.agents.requests.commands.usage import Argument, ProgramUse, read_use
from voiceprompt.agents.requests.effects import Effect, Phrase, Phrasing, gravest, joined
from voiceprompt.agents.requests.grants import CommandRule
from voiceprompt.agents.requests.paths import STREAMS, ProjectFiles
from voiceprompt.routing.policy import Permissions

_LOOKS = {"look", "read", "search", "list", "find", "measure", "compute", "query"}
_LOOKS |= {"ask_github", "fetch"}
_RUNS_CODE = (*COMMITS, "run", "rewrite", "install", "push", "activate")
# A word of the command may give a better reason than these.
_VAGUE_RISKS = {f"unknown_{each}" for each in ("script", "task", "option", "argument", "value")}
_VAGUE_RISKS |= {"downloads_code"}
_PLAIN_WORD = re.compile(r"[\w@%+=:,./-]+", re.A)
_HERE = Argument(".", ".")


@dataclass(frozen=True)
class Invocation:
    arguments: Sequence[Argument]
    folder: Path
    settings: Sequence[tuple[str, Argument]] = ()
    redirects: Sequence[tuple[str, Argument]] = ()
    is_piped: bool = False
    piped_from: str = ""  # the plain text of the commands before it

    @property
    def input_text(self) -> str | None:
        """None unless a here-document is the only input."""
        match [(operator, each) for operator, each in self.redirects if "<" in operator]:
            case [("<<<", text)]:
                return text.text
        return None


@dataclass
class Judgement:
    folder: Path  # where it works
    rule: str = ""
    risks: list[MaybeRisk] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    only_looks: bool = True
    moves: bool = False  # the shell is in `folder` afterwards
    messages: list[Argument] = field(default_factory=list)  # their start stands for them
    prefix_end: Argument | None = None  # a grant may allow whatever follows this word


class CommandJudge:
    """Judges the simple commands of one request, in their order."""

    def __init__(self, files: ProjectFiles, phrasing: Phrasing, own: Permissions) -> None:
        self._files, self._phrasing, self._own = files, phrasing, own
        self._has_written = self._has_renamed = self._has_copied = False
        self._switched_to: list[Argument] = []

    def judge(self, call: Invocation) -> Judgement:
        found = Judgement(call.folder)
        checks = RoleChecks(self._files, call.folder)
        found.risks += [checks.setting(name, value) for name, value in call.settings]
        if call.arguments:
            self._command(call, found)
        for operator, target in call.redirects:
            self._redirect(operator, target, call, found)
        return found

    def effect(
        self, call: Invocation, found: Judgement, piped_from: Phrase | None
    ) -> Effect | None:
        """None for a step that needs no mention. A risky one is said with all that feeds it."""
        place = self._files.locate(".", found.folder)
        rule = found.rule or "shell"
        if risk := gravest(found.risks):
            exact = self.exact(call, found)
            exact = (
                joined([piped_from, self._phrasing.exact("|"), exact], " ") if piped_from else exact
            )
            if risk.name in _VAGUE_RISKS:
                words = [each.text for each in call.arguments[1:] if each not in found.messages]
                words = [word for word in words if not word.startswith("--no-")]
                risk = gravest([risk, table().worry(" ".join(words))]) or risk
            risk = gravest([risk, table().telltale(exact.shown)])
            start = self._files.locate(".", call.folder)
            folder = None if call.folder == self._files.root else self._phrasing.exact(start.name)
            return Effect(exact, rule, risk, folder=folder)
        if not found.phrases:
            return None
        folder = None
        if found.folder != self._files.root and (place.area != "project" or not found.only_looks):
            folder = self._phrasing.files([place.name])
        grant = _grant(call, found) if place.area == "project" else None
        return Effect(
            self._phrasing.listed(found.phrases), rule, None, found.only_looks, folder, grant
        )

    def exact(self, call: Invocation, found: Judgement) -> Phrase:
        """The step in full, but for quieted output, the project's own path and a long message."""
        words = [replace(value, exact=f"{name}={value.exact}") for name, value in call.settings]
        words += call.arguments
        for operator, target in call.redirects:
            if not _only_quiets(operator, target):
                words += [*(Argument(mark, mark) for mark in operator), target]
        inside = re.compile(rf"^{re.escape(call.folder.as_posix())}/(?=\.?\w)")
        phrases: list[Phrase] = []
        for is_message, run in groupby(words, key=lambda word: word in found.messages):
            if is_message:
                phrases += [self._phrasing.quoted(word.text) for word in run]
            else:
                phrases.append(self._phrasing.exact(" ".join(inside.sub("", w.exact) for w in run)))
        return joined(phrases, " ")

    def _command(self, call: Invocation, found: Judgement) -> None:
        texts = [each.text for each in call.arguments]
        program = replace(call.arguments[0], text=self._program(texts[0], call.folder))
        use = read_use([program, *call.arguments[1:]])
        if entry := own_entries.marking(self._own.risky_commands, texts):
            found.rule = f"policy: {entry}"
            found.risks.append("marked")
        elif entry := own_entries.allowing(self._own.safe_commands, texts):
            self._own_command(entry, call, found)
        elif length := own_entries.wrapper_length(self._own.wrappers, texts):
            self._command(replace(call, arguments=call.arguments[length:]), found)
        elif (setting := re.fullmatch(r"(\w+)=(.*)", texts[0])) and texts[1:]:  # after `env`
            value = replace(call.arguments[0], text=setting[2])
            found.risks.append(RoleChecks(self._files, call.folder).setting(setting[1], value))
            self._command(replace(call, arguments=call.arguments[1:]), found)
        elif use:
            self._listed(use, call, found)
        elif "/" in texts[0] and self._is_script(texts[0], call.folder):
            script = read_use([Argument("sh", "sh"), *call.arguments])
            self._listed(replace(script or ProgramUse(()), opening=()), call, found)
        else:
            found.rule = "unlisted"
            found.risks.append("unknown_program")

    def _program(self, text: str, folder: Path) -> str:
        """Its bare name if it is in a folder of tools. The file itself may be a link."""
        parent, slash, name = text.rpartition("/")
        place = self._files.locate(f"{parent}/", folder)
        is_tool = place.area != "temporary" and table().tool_paths.fullmatch(f"{place.name}/{name}")
        return name if slash and is_tool else text

    def _is_script(self, text: str, folder: Path) -> bool:
        place = self._files.locate(text, folder)
        return place.area == "project" and table().is_harmless_name(place.path.stem)

    def _own_command(self, entry: str, call: Invocation, found: Judgement) -> None:
        use = ProgramUse((), does="run", values=[("revision", a) for a in call.arguments[1:]])
        found.risks += RoleChecks(self._files, call.folder).risks(use)
        found.risks.append(self._place_risk(use, call.folder))
        found.rule, found.only_looks = f"policy: {entry}", False
        command = self.exact(Invocation(call.arguments, call.folder), found)
        found.phrases.append(self._phrasing.say("does_run", command=command))

    def _listed(self, use: ProgramUse, call: Invocation, found: Judgement) -> None:
        found.rule = " ".join(use.opening) or "script"
        for each in use.of("folder"):
            found.folder = self._files.locate(each.text, found.folder).path
            is_plain = each.is_known and not re.search(r"^[-+]|[*?\[]", each.text)
            found.risks.append(None if is_plain else "unknown_folder")
        _add_what_is_implied(use, call)
        self._follow_branch(use, found.folder)
        checks = RoleChecks(self._files, found.folder)
        found.risks += [*use.risks, *checks.risks(use), self._download_risk(use, found.folder)]
        found.messages += [each for each in call.arguments if _is_message(each, use)]
        found.moves = use.does == "move" and not found.phrases
        if use.does == "activate":
            found.risks.append(self._place_risk(use, found.folder))
        if phrase := describe(use, checks, self._phrasing):
            found.phrases.append(phrase)
            found.only_looks = found.only_looks and use.does in _LOOKS
            found.risks.append(self._place_risk(use, found.folder))
            found.prefix_end = _prefix_end(use, call)
        self._follow_files(use, found)
        if use.inner:
            self._command(replace(call, arguments=_inner(use, call), folder=found.folder), found)
            if found.moves:  # whether it moves the shell depends on the wrapper
                found.risks.append("unknown_folder")

    def _follow_files(self, use: ProgramUse, found: Judgement) -> None:
        """After an earlier step, a file may no longer be what it is now."""
        if use.of("vacant") and self._has_renamed:
            found.risks.append("overwrites")
        if use.of("posted_file") and self._has_copied:
            found.risks.append("posts")
        self._has_renamed = self._has_renamed or use.does == "rename"
        self._has_written = self._has_written or use.does in ("rename", "check_out")
        for each in use.of("write"):
            self._write(each, found)

    def _follow_branch(self, use: ProgramUse, folder: Path) -> None:
        """A push that names no branch goes to the one that is checked out by then."""
        if use.does in ("switch", "new_branch"):
            self._switched_to += use.of("ref", "surely_branch")
        elif use.does == "push" and all(each.text == "HEAD" for each in use.of("branch")):
            now = self._files.branch_in(folder)
            branches = ([Argument(now, now)] if now else []) + self._switched_to
            use.values += [("branch", each) for each in branches[-1:]]
            if not all(table().has_shape(each.text, "branch") for each in branches):
                use.risks.append("production")  # a switch may fail, so any of them may be meant

    def _download_risk(self, use: ProgramUse, folder: Path) -> MaybeRisk:
        name = use.inner[0].text if use.inner else ""
        if use.program.otherwise != "downloads_code" or name not in table().words["not_packages"]:
            return None
        tools = (each / "node_modules/.bin" / name for each in (folder, *folder.parents))
        is_missing = self._files.root.is_dir() and not any(map(Path.exists, tools))
        return "downloads_code" if is_missing or use.program.runs == "python" else None

    def _place_risk(self, use: ProgramUse, folder: Path) -> MaybeRisk:
        place = self._files.locate(".", folder)
        if place.is_surely_secret:
            return "secrets"
        # Python imports from the folder that it runs in, even to look.
        is_python = use.does == "compute" or use.program.family == "python"
        if not is_python and (use.does in _LOOKS or use.does == "create"):
            return None
        if place.area != "project":
            return "outside"
        runs_code = is_python or use.does in _RUNS_CODE
        return "runs_written" if self._has_written and runs_code else None

    def _redirect(
        self, operator: str, target: Argument, call: Invocation, found: Judgement
    ) -> None:
        checks = RoleChecks(self._files, call.folder)
        if not target.is_known:
            found.risks.append("unknown_value")
        elif operator == "<<<" or _only_quiets(operator, target):
            return
        elif operator == "<":
            found.risks.append(checks.reading(target.text))
            names = self._phrasing.files([checks.locate(target.text).name])
            found.phrases.append(self._phrasing.say("does_read_named", names=names))
        else:
            is_cat = [each.text for each in call.arguments] == ["cat"]
            has_text = is_cat and bool((call.input_text or "").strip())
            found.risks.append(checks.writing(target, has_text=has_text, appends=operator == ">>"))
            self._write(replace(target, text=str(checks.locate(target.text).path)), found, has_text)

    def _write(self, target: Argument, found: Judgement, has_text: bool = False) -> None:
        if target.text not in STREAMS:
            checks = RoleChecks(self._files, found.folder)
            names = self._phrasing.files([checks.locate(target.text).name])
            found.phrases.append(self._phrasing.say("does_write_named", names=names))
            found.only_looks = False
            self._has_copied = self._has_copied or not has_text
            if self._has_renamed:  # a name that is free now may not be by then
                found.risks.append("overwrites")
            self._has_written = self._has_written or checks.may_be_run(target)


def _add_what_is_implied(use: ProgramUse, call: Invocation) -> None:
    """The folder that a search starts in, and the text of a here-document."""
    if use.does == "match":
        use.does = "read" if call.is_piped and not use.of("search") else "search"
    if use.does in ("search", "find") and not use.of("search", "list"):
        use.values.append(("search" if use.does == "search" else "list", _HERE))
    text = call.input_text
    given = Argument(text or "", text or "", is_known=text is not None)
    if use.program.input:
        use.values.append((use.program.input, given))
    elif given.is_known:
        roles = {"message_file": "message", "posted_file": "body"}
        use.values = [
            (roles[role], given) if role in roles and each.text in STREAMS else (role, each)
            for role, each in use.values
        ]


def _is_message(argument: Argument, use: ProgramUse) -> bool:
    messages = (each.exact for each in use.of("message", "body"))
    return argument.is_known and argument.exact in messages and not argument.text.startswith("-")


def _only_quiets(operator: str, target: Argument) -> bool:
    is_descriptor = operator in (">&", "<&") and target.text in ("1", "2")
    return is_descriptor or (operator != "<<<" and target.text in STREAMS and target.text != "-")


def _inner(use: ProgramUse, call: Invocation) -> list[Argument]:
    """The command that a wrapper runs, with the files that `xargs` or `find` would give it."""
    if use.program.runs == "input":
        source, marks = call.piped_from, [each.text for each in use.of("placeholder")]
    elif use.program.runs is None:
        source, marks = " ".join(a.text for a in call.arguments).partition(" -exec ")[0], ["{}"]
    else:
        return use.inner
    output = table().output_of(source) if not any("<" in o for o, _ in call.redirects) else None
    given = Argument(output or "?", "", is_known=output is not None, has_wildcard=True)
    if not marks:
        return [*use.inner, given]
    return [
        replace(given, text=each.text.replace(marks[0], given.text))
        if marks[0] in each.text
        else each
        for each in use.inner
    ]


def _prefix_end(use: ProgramUse, call: Invocation) -> Argument | None:
    """Only where the words up to it say what is done, so that the rest is what it is done to."""
    is_check = use.does in ("run", "rewrite") and use.program.operands == ("subject*",)
    is_look = use.does == "look" and "*" in use.program.options and len(use.opening) > 1
    if not (is_check or is_look or use.does in ("stage", *COMMITS)):
        return None
    return next((a for a in call.arguments if Path(a.text).name == use.opening[-1]), None)


def _grant(call: Invocation, found: Judgement) -> CommandRule | None:
    is_redirected = not all(o == "<<<" or _only_quiets(o, target) for o, target in call.redirects)
    words = list(call.arguments)
    if found.prefix_end in words:
        del words[words.index(found.prefix_end) + 1 :]
    is_plain = all(_PLAIN_WORD.fullmatch(each.exact) for each in words)
    if call.settings or is_redirected or not is_plain:
        return None
    text = " ".join(each.exact for each in words)
    return CommandRule(text=text, is_prefix=found.prefix_end in words)
