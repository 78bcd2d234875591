"""What an edit, a write or a patch would do."""

import os
import re
from dataclasses import replace
from pathlib import Path

from voiceprompt.agents.requests import tools
from voiceprompt.agents.requests.diffs import (
    ChangeVerb,
    FileChange,
    diff_lines,
    patch_changes,
    split_lines,
)
from voiceprompt.agents.requests.effects import (
    Effect,
    Findings,
    Phrase,
    Phrasing,
    RiskReason,
    gravest,
    hidden_characters,
    joined,
)
from voiceprompt.agents.requests.grants import Scope
from voiceprompt.agents.requests.paths import (
    MAX_FILE_BYTES,
    Location,
    ProjectFiles,
    is_secret_name,
    text_of,
    writing_risk,
)
from voiceprompt.agents.requests.spelling import spell
from voiceprompt.agents.requests.web import holds_issued_key
from voiceprompt.prompt.presentation import Exhibit

FileRequest = tools.FileEdit | tools.CellEdit | tools.FileWrite | tools.FilePatch

_MAX_SPOKEN_FILES = 4
_MAX_FILES = 200
_MAX_SPOKEN_LINES = 6
_FEW_LINES = 5  # a smaller loss guts nothing
_MANY_LINES = 100  # a greater loss guts any file
_WHOLE_FILE_LINES = 30  # to replace nearly all of a longer file guts it too
_LONG_WORD = re.compile(r"""["'=] ?([\w-]{20,200})["'\n]""")
_VERSION = r"(?:[\^~<>=! v]*\d[\w.*+-]*,? ?)+"
# In a manifest, only these lines are known to run nothing: a version, a number or a description.
_PLAIN_DECLARATION = re.compile(
    rf"""\s*(?:
      (?!"?(?:pre|post)|"?(?:install|build|test|start|private|publish)\b)"?[\w@/.-]+"?\s*[:=]\s*(?:"(?>{_VERSION})"|(?>{_VERSION})|true|false)
    | "?(?:description|name|license)"?\s*[:=]\s*"[^"\\]*"
    | (?:require\ )?"?\w[\w./\[\]-]*(?:\ ?[<>=~!]=|\ v)(?>{_VERSION})"?(?:\ //\ indirect)?
    | \{{:\w+,\ "(?>{_VERSION})"\}} | gem\ ["'][\w-]+["'](?:,\ ["'](?>{_VERSION})["'])?
    | <version>[\w.-]+</version> |
    )\s*,?\s*""".replace(_VERSION, _VERSION.replace(" ", r"\ ")),
    re.X,
)


def edit_findings(request: FileRequest, files: ProjectFiles, phrasing: Phrasing) -> Findings:
    folder = Path(request.folder)
    changes = _changes(request, files)
    places = [files.locate(change.path, folder) for change in changes]
    effects = [_effect(*each, files, phrasing) for each in zip(changes, places, strict=True)]
    exhibits = [_exhibit(*each) for each in zip(changes, places, strict=True)]
    if isinstance(request, tools.FilePatch) and not (changes and request.folder_is_known):
        risk = RiskReason("unknown_folder" if changes else "not_understood")
        effects.insert(0, Effect(Phrase("", None), "patch", risk))
        exhibits = exhibits or [Exhibit(kind="diff", text=request.text)]
    if len(changes) > _MAX_SPOKEN_FILES:
        effects[0] = replace(effects[0], phrase=Phrase(effects[0].phrase.shown, None))
    names = joined([phrasing.exact(place.name) for place in places], ", ")
    scope = Scope(kind="edits", project=str(files.root), summary=str(files.root))
    summary = ", ".join(
        f"{phrasing.say(f'does_{c.verb}_file', names=Phrase(p.name, None)).shown}"
        for c, p in zip(changes, places, strict=True)
    )
    return Findings(
        "request_edit", summary, effects, exhibits, names, _read_out(changes, phrasing), scope
    )


def _changes(request: FileRequest, files: ProjectFiles) -> list[FileChange]:
    def path_of(text: str) -> Path:
        return files.locate(text, Path(request.folder)).path

    if isinstance(request, tools.FilePatch):
        changes = patch_changes(request.text)
        for change in changes[:_MAX_FILES]:
            if change.verb == "create" and os.path.lexists(path_of(change.path)):
                change.verb = "overwrite"
            change.lines_before = _count(text_of(path_of(change.path)))
        return changes if len(changes) <= _MAX_FILES else []
    path = path_of(request.path)
    before = text_of(path)
    if isinstance(request, tools.CellEdit):
        is_lost = request.mode == "delete" or not request.source.strip()
        verb: ChangeVerb = "overwrite" if is_lost and request.mode != "insert" else "edit"
        return [FileChange(verb, request.path, diff_lines("", request.source))]
    if isinstance(request, tools.FileWrite):
        lines = diff_lines(before or "", request.content)
        if before is None:
            return [
                FileChange("overwrite" if os.path.lexists(path) else "create", request.path, lines)
            ]
        return [FileChange("edit", request.path, lines, _count(before))]
    if before and (after := _replaced(before, request.replacements)) is not None:
        return [FileChange("edit", request.path, diff_lines(before, after), _count(before))]
    lines = [line for each in request.replacements for line in diff_lines(each.old, each.new)]
    return [FileChange("edit", request.path, lines, _count(before))]


def _replaced(text: str, replacements: tuple[tools.TextReplacement, ...]) -> str | None:
    """None if the agent would not find its text, or the result would be too long to compare."""
    for each in replacements:
        old = each.old.replace("\r\n", "\n")
        times = text.count(old) if each.everywhere else 1
        if not old or old not in text or len(text) + times * len(each.new) > 2 * MAX_FILE_BYTES:
            return None
        text = text.replace(old, each.new, times)
    return text


def _count(text: str | None) -> int | None:
    return None if text is None else sum(bool(line.strip()) for line in split_lines(text))


def _effect(change: FileChange, place: Location, files: ProjectFiles, phrasing: Phrasing) -> Effect:
    runs_unasked = (
        not _only_declares(change, place) if place.is_manifest else files.is_named_by_a_hook(place)
    )
    added = "\n".join(change.added).replace("\r", "")
    verbs = {"delete": "deletes", "overwrite": "overwrites"}
    risk = gravest(
        [
            verbs.get(change.verb) or _loss(change),
            writing_risk(place) or ("outside" if place.area != "project" else None),
            "runs_unasked" if runs_unasked else None,
            "secrets" if any(map(holds_issued_key, _LONG_WORD.findall(added))) else None,
            "hidden" if hidden_characters(place.name + added) else None,
        ]
    )
    names = phrasing.exact(place.name) if risk else phrasing.files([place.name])
    phrase = phrasing.say(f"does_{change.verb}_file", names=names)
    if change.verb != "delete":
        phrase = phrasing.say("request_with", what=phrase, more=_size(change, phrasing))
    return Effect(phrase, "edit", risk)


def _loss(change: FileChange) -> str | None:
    """Blank lines and comments do not make up for what is removed."""
    removed = sum(bool(line.strip()) for line in change.removed)
    added = sum(bool(line.strip()) for line in change.added)
    if change.verb != "edit" or not removed:
        return None
    before = removed if change.lines_before is None else change.lines_before
    if removed >= before and not added:
        return "empties"
    is_comment = re.compile(r"\s*(#|//|--|/\*|\*|<!--)").match
    comments = sum(map(bool, map(is_comment, change.added)))
    comments -= min(comments, sum(map(bool, map(is_comment, change.removed))))
    lost = removed - (added - comments)
    is_most = lost >= _FEW_LINES and lost > 0.6 * before
    is_replaced = removed >= _WHOLE_FILE_LINES and removed > 0.8 * before
    return "guts" if is_most or is_replaced or lost >= _MANY_LINES else None


def _only_declares(change: FileChange, place: Location) -> bool:
    changed = [*change.added, *change.removed]
    if place.path.name == ".gitignore":  # it keeps secrets out of a commit
        exposed = (line.strip("/ ").rpartition("/")[2] for line in change.removed)
        is_lifted = any(line.startswith("!") for line in change.added)
        return not is_lifted and not any(map(is_secret_name, exposed))
    added, removed = (
        {line.rstrip(", ") for line in each} for each in (change.added, change.removed)
    )
    changed = [
        line for line in changed if line.rstrip(", ") not in added & removed or len(changed) > 3
    ]
    return change.verb == "edit" and all(
        len(line) < 200 and _PLAIN_DECLARATION.fullmatch(line) for line in changed
    )


def _size(change: FileChange, phrasing: Phrasing) -> Phrase:
    added, removed = len(change.added), len(change.removed)
    lines = phrasing.count("request_lines", added or removed)
    if change.verb != "edit":
        return lines
    if added and removed:
        return phrasing.say("request_added_removed", lines=lines, count=removed)
    return phrasing.say("request_removed" if removed else "request_added", lines=lines)


def _exhibit(change: FileChange, place: Location) -> Exhibit:
    old = "/dev/null" if change.verb == "create" else place.name
    new = "/dev/null" if change.verb == "delete" else place.name
    text = "\n".join([f"--- {old}", f"+++ {new}", *change.lines])
    return Exhibit(kind="diff", text=text, caption=place.name)


def _read_out(changes: list[FileChange], phrasing: Phrasing) -> str | None:
    """The changed lines, if they are few and can be said."""
    lines = [
        line for change in changes for line in change.lines if line[:1] in "+-" and line[1:].strip()
    ]
    if len(changes) != 1 or not 0 < len(lines) <= _MAX_SPOKEN_LINES:
        return None
    said = [spell(line[1:].strip(), phrasing.language) for line in lines]
    sentences = (
        "request_line_added" if line[0] == "+" else "request_line_removed" for line in lines
    )
    if not all(said):
        return None
    return " ".join(
        phrasing.language.say(each, text=text) for each, text in zip(sentences, said, strict=True)
    )
