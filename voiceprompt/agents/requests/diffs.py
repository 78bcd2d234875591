"""A change to one file: its lines, and its diff."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rapidfuzz.distance import Indel

_CONTEXT_LINES = 3
_MAX_COMPARED_LINES = 10_000  # the work grows with the product of the two lengths
_PATCH_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): *(.*)")
_HUNK = re.compile(r"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@")
_MORE_THAN_LINES = re.compile(
    r"(old mode|new mode|rename|copy|deleted file|GIT binary|Binary|new file mode (?!100644))"
)

ChangeVerb = Literal["create", "edit", "delete", "overwrite"]


@dataclass
class FileChange:
    verb: ChangeVerb
    path: str
    lines: list[str] = field(default_factory=list)  # of its diff, without the file's names
    lines_before: int | None = None  # None if the file can't be read

    @property
    def added(self) -> list[str]:
        return [line[1:] for line in self.lines if line.startswith("+")]

    @property
    def removed(self) -> list[str]:
        return [line[1:] for line in self.lines if line.startswith("-")]


def split_lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def diff_lines(before: str, after: str) -> list[str]:
    old, new = split_lines(before), split_lines(after)
    hunks: list[list[tuple[int, int, str]]] = []
    rows = list(_rows(old, new))
    changed = [at for at, row in enumerate(rows) if row[2][0] != " "]
    near = {at + step for at in changed for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)}
    for at in sorted(each for each in near if 0 <= each < len(rows)):
        if at == 0 or at - 1 not in near:
            hunks.append([])
        hunks[-1].append(rows[at])
    return [line for hunk in hunks for line in (_hunk_header(hunk), *(row[2] for row in hunk))]


def _rows(old: list[str], new: list[str]) -> Iterator[tuple[int, int, str]]:
    """Each line of the diff, with the number of lines before it on either side."""
    end = _common_length(old[::-1], new[::-1])
    start = _common_length(old[: len(old) - end], new[: len(new) - end])
    inner_old, inner_new = old[start : len(old) - end], new[start : len(new) - end]
    same = [(0, 0, start)]
    if max(len(inner_old), len(inner_new)) <= _MAX_COMPARED_LINES:
        blocks = Indel.editops(inner_old, inner_new).as_matching_blocks()
        same += [(start + block.a, start + block.b, block.size) for block in blocks[:-1]]
    at_old = at_new = 0
    for to_old, to_new, size in [*same, (len(old) - end, len(new) - end, end)]:
        yield from ((at, at_new, f"-{old[at]}") for at in range(at_old, to_old))
        yield from ((to_old, at, f"+{new[at]}") for at in range(at_new, to_new))
        yield from ((to_old + n, to_new + n, f" {old[to_old + n]}") for n in range(size))
        at_old, at_new = to_old + size, to_new + size


def _common_length(old: list[str], new: list[str]) -> int:
    differing = (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(old), len(new)))


def _hunk_header(hunk: list[tuple[int, int, str]]) -> str:
    old, new = (sum(row[2][0] != other for row in hunk) for other in "+-")
    return f"@@ -{hunk[0][0] + bool(old)},{old} +{hunk[0][1] + bool(new)},{new} @@"


def patch_changes(patch: str) -> list[FileChange]:
    """Of a patch in the form of `apply_patch`, or a unified diff. Empty if it is neither."""
    lines = split_lines(patch)
    # Codex trims a line before it looks for a header, so an indented one counts too.
    if not any(_PATCH_HEADER.match(line.strip()) for line in lines):
        return _unified_changes(lines)
    changes: list[FileChange] = []
    for line in lines:
        if header := _PATCH_HEADER.match(line.strip()):
            kind, path = header.groups()
            if kind == "Move to" and changes:
                changes[-1].verb = "delete"
            verbs: dict[str, ChangeVerb] = {"Update File": "edit", "Delete File": "delete"}
            changes.append(FileChange(verbs.get(kind, "create"), path))
        elif changes and not line.startswith("***"):
            changes[-1].lines.append(line)
    return changes


def _unified_changes(lines: list[str]) -> list[FileChange]:
    changes: list[FileChange] = []
    old_name, old_left, new_left = "", 0, 0
    for line in lines:
        if old_left > 0 or new_left > 0:
            changes[-1].lines.append(line)
            old_left -= line[:1] not in ("+", "\\")
            new_left -= line[:1] not in ("-", "\\")
        elif line.startswith("--- "):
            old_name = line[4:].partition("\t")[0].removeprefix("a/")
        elif line.startswith("+++ "):
            name = line[4:].partition("\t")[0].removeprefix("b/")
            if '"' in name + old_name:  # git would unescape it
                return []
            if old_name not in (name, "/dev/null"):
                changes.append(FileChange("delete", old_name))
            if name != "/dev/null":
                changes.append(FileChange("edit" if name == old_name else "create", name))
        elif changes and (hunk := _HUNK.match(line)):
            changes[-1].lines.append(line)
            old_left, new_left = (int((count or "1")[:9]) for count in hunk.groups())
        elif _MORE_THAN_LINES.match(line) or line[:1] in ("+", "-"):
            return []
    return changes
