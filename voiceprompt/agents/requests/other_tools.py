"""What a read, a fetch, or a tool that we know only by its name would do."""

import json
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import dropwhile
from pathlib import Path
from typing import Any

from voiceprompt.agents.requests.commands.table import table, words_of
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
from voiceprompt.agents.requests.paths import ProjectFiles, reading_risk, writing_risk
from voiceprompt.agents.requests.spelling import MAX_SPOKEN_CHARS, spell
from voiceprompt.agents.requests.tools import FileRead, OtherTool, WebFetch
from voiceprompt.agents.requests.web import address_risk, holds_key, host_of, host_phrase
from voiceprompt.prompt.presentation import Exhibit
from voiceprompt.routing.policy import Permissions

_MAX_SPOKEN_ARGUMENTS = 4
_MAX_CHECKED_VALUES = 200
_MAX_CHECKED_CHARS = 2_000
_CODE_KEYS = {"command", "cmd", "script", "code", "sql", "statement", "expression", "function"}
_ACTING_KEYS = {"action", "method", "operation", "op", "mode", "verb"}
_PATH_KEYS = {"path", "paths", "file", "files", "filename", "directory", "dir", "folder", "glob"}
_WRITING_KEYS = {"output", "out", "save", "dest", "destination"}
_KIND_KEYS = {"kind", "type", "resource", "table", "collection", "key", "name", "pattern"}
_SENDING_KEYS = {"body", "data", "payload", "form"}
_SQL = re.compile(
    r"\W*(drop|truncate|alter|mutation|with\s+\w+\s+as|select\b(?=.*([;(]|\bfrom\b)))\b"
    r"|.*\b(delete\s+from|update\s+\S+\s+set|insert\s+into|(drop|truncate|alter)\s+table)\b",
    re.I | re.S,
)


def read_findings(request: FileRead, files: ProjectFiles, phrasing: Phrasing) -> Findings:
    place = files.locate(request.path, Path(request.folder))
    risk, exact = gravest([reading_risk(place)]), phrasing.exact(place.name)
    phrase = phrasing.say("does_read_named", names=exact if risk else phrasing.files([place.name]))
    path = str(place.path)
    scope = (
        None
        if re.search(r"[*?\[]", path) or place.path.is_dir()
        else Scope(kind="file", project=str(files.root), name=path, summary=place.name)
    )
    effect = Effect(phrase, "read", risk, only_looks=True)
    return Findings(
        "request_read",
        phrase.shown,
        [effect],
        [Exhibit(kind="code", text=path)],
        exact,
        scope=scope,
    )


def fetch_findings(request: WebFetch, files: ProjectFiles, phrasing: Phrasing) -> Findings:
    risk, host = address_risk(request.url), host_of(request.url)
    exact = phrasing.exact(request.url.removeprefix("https://"))
    # A key is not for the room to hear.
    is_whole = risk and risk.name != "key_in_address"
    phrase = phrasing.say(
        "does_fetch_named", names=exact if is_whole else host_phrase(request.url, phrasing)
    )
    scope = Scope(kind="host", project=str(files.root), name=host, summary=host or "")
    effect = Effect(phrase, "fetch", risk, only_looks=True)
    return Findings(
        "request_fetch",
        request.url,
        [effect],
        [Exhibit(kind="code", text=request.url)],
        exact,
        scope=scope,
    )


def tool_findings(
    request: OtherTool, files: ProjectFiles, phrasing: Phrasing, own: Permissions
) -> Findings:
    name = f"{request.server}/{request.name}" if request.server else request.name
    rule, risk = _name_risk(request, name, own)
    risk = gravest([risk, *_argument_risks(request, files)])
    tool = tool_phrase(request.name, request.server, phrasing)
    values = {
        key: value if isinstance(value, str) else json.dumps(value)
        for key, value in request.arguments.items()
    }
    phrase = Phrase(phrasing.say("does_tool", tool=tool).shown, None)
    if len(values) <= _MAX_SPOKEN_ARGUMENTS and sum(map(len, values.values())) <= MAX_SPOKEN_CHARS:
        arguments = [
            phrasing.say(
                "request_argument",
                key=phrasing.name(key),
                value=Phrase(value, spell(value, phrasing.language, strictly=bool(risk))),
            )
            for key, value in values.items()
        ]
        phrase = joined([phrasing.say("does_tool", tool=tool), *arguments], ", ")
    exhibit = Exhibit(
        kind="code", text=json.dumps(request.arguments, indent=2, ensure_ascii=False), caption=name
    )
    scope = Scope(
        kind="tool", project=str(files.root), name=request.name, server=request.server, summary=name
    )
    return Findings(
        "request_tool", name, [Effect(phrase, rule, risk)], [exhibit], phrase, scope=scope
    )


def tool_phrase(name: str, server: str | None, phrasing: Phrasing) -> Phrase:
    tool = phrasing.name(name)
    return (
        phrasing.say("request_tool_of", tool=tool, server=phrasing.name(server)) if server else tool
    )


def _name_risk(request: OtherTool, name: str, own: Permissions) -> tuple[str, RiskReason | None]:
    if request.is_malformed:
        return "malformed", RiskReason("not_understood")
    for entries, risk in ((own.risky_tools, RiskReason("marked")), (own.safe_tools, None)):
        for entry in entries:
            if fnmatchcase(name, entry) or fnmatchcase(request.name, entry):
                return f"policy: {entry}", risk
    known = table().words
    if request.name in known["looking_tools"]:
        return "tool", None
    namespaces = known["namespaces"] | set(words_of(request.server or ""))
    words = words_of(request.name)
    verb, *rest = list(
        dropwhile(lambda word: word in namespaces and not table().worry(word), words)
    ) or [""]
    # After a verb that looks, a word such as "release" is a noun. These are not.
    worry = table().worry(" ".join(word for word in rest if word not in known["nouns"]))
    if _names_secrets(request.server or "") or "connection" in rest:
        return "tool", RiskReason("secrets", is_guess=True)
    looks = verb in known["looking"] or (verb in known["looked_at"] and not rest)
    if looks and not worry and request.name.isascii():
        return "tool", None
    return "tool", gravest([table().worry(request.name), "unknown_tool"])


def _argument_risks(request: OtherTool, files: ProjectFiles) -> Iterator[RiskReason | str | None]:
    values = list(_leaves("", request.arguments))
    if len(values) > _MAX_CHECKED_VALUES or any(
        len(text) > _MAX_CHECKED_CHARS for _, text in values
    ):
        yield "unknown_argument"
        return
    for key, text in values:
        words = set(words_of(key))
        yield "hidden" if hidden_characters(text) else None
        yield "secrets" if holds_key(text) and not words & {"sha", "ref", "id", "cursor"} else None
        yield "inline_code" if words and words <= _CODE_KEYS else None
        yield "sends_data" if words and words <= _SENDING_KEYS else None
        yield "database" if _SQL.match(text) and not table().has_shape(text, "sql") else None
        if words & _ACTING_KEYS:
            yield table().worry(text)
        elif text == "True":
            yield table().worry(key)
        elif words & _KIND_KEYS and _names_secrets(text):
            yield "secrets"
        if re.match(r"\w+://", text):
            yield address_risk(text)
        elif words & _PATH_KEYS or re.fullmatch(r"[~./][^\s\0]*|[\w/.-]+\.\w+", text):
            place = files.locate(text, Path(request.folder))
            yield reading_risk(place)
            if words & _WRITING_KEYS or re.search("(screen|snap)shot", request.name):
                yield writing_risk(place) or ("overwrites" if place.path.exists() else None)


def _names_secrets(text: str) -> bool:
    worry = table().worry(text)
    return worry is not None and worry.name == "secrets"


def _leaves(key: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _leaves(name, each)
    elif isinstance(value, list):
        for each in value:
            yield from _leaves(key, each)
    else:
        yield key, str(value)
