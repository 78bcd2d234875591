"""What a request would do, in words for the eye and for the ear."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from voiceprompt.agents.requests.grants import CommandRule, Scope
from voiceprompt.agents.requests.spelling import spell
from voiceprompt.language import Language
from voiceprompt.language.speech import unspeakable
from voiceprompt.prompt.presentation import Exhibit

_MAX_NAMED_FILES = 2
_MAX_QUOTED_WORDS = 12
_MAX_PATTERN_WORDS = 4
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"

# The gravest first. Each has a sentence, `risk_NAME`, in the language.
RISKS = (
    "hidden",
    "marked",
    "admin",
    "force_pushes",
    "deletes",
    "discards",
    "empties",
    "guts",
    "may_discard",
    "resets",
    "rewrites_history",
    "secrets",
    "key_in_address",
    "sends_data",
    "publishes",
    "production",
    "database",
    "changes_remote",
    "posts",
    "stops",
    "runs_unasked",
    "downloads_code",
    "inline_code",
    "runs_other",
    "runs_written",
    "overwrites",
    "edits_in_place",
    "access",
    "installs_globally",
    "skips_checks",
    "ignored_files",
    "outside",
    "reads_outside",
    "reaches_host",
    "unsandboxed",
    "environment",
    "unknown_folder",
    "unknown_program",
    "unknown_script",
    "unknown_task",
    "unknown_tool",
    "unknown_option",
    "unknown_argument",
    "unknown_setting",
    "unknown_value",
    "powershell",
    "not_understood",
)


@dataclass(frozen=True)
class Phrase:
    shown: str
    spoken: str | None  # None if it can't be said faithfully


@dataclass(frozen=True)
class RiskReason:
    name: str  # one of RISKS
    is_guess: bool = False  # from a word in a name

    @property
    def rank(self) -> int:
        return RISKS.index(self.name)


@dataclass(frozen=True)
class Effect:
    """One step of a request. If it is risky, its phrase is the exact step."""

    phrase: Phrase
    rule: str  # what it was judged by
    risk: RiskReason | None = None
    only_looks: bool = False
    folder: Phrase | None = None  # unless it is the project's root
    grant: CommandRule | None = None


@dataclass(frozen=True)
class Findings:
    label: str  # the key of the page's question
    summary: str
    effects: Sequence[Effect]
    exhibits: Sequence[Exhibit]
    details: Phrase  # the request, exactly
    changes: str | None = None  # to say on request
    scope: Scope | None = None


def gravest(risks: Iterable[RiskReason | str | None]) -> RiskReason | None:
    found = (RiskReason(risk) if isinstance(risk, str) else risk for risk in risks if risk)
    return min(
        found,
        key=lambda risk: (risk.is_guess and risk.name == "changes_remote", risk.rank),
        default=None,
    )


def hidden_characters(text: str) -> list[str]:
    """Those that can't be seen, or that change how the rest is seen. Emoji are spared."""
    return [
        each
        for each in sorted(set(re.findall(r"[^\n\t -~\u200d\ufe0f]", text)))
        if not each.isprintable() or each in _BLANKS
    ]


def named_character(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".strip()


class Phrasing:
    """Makes phrases in one language."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def say(self, sentence: str, /, **slots: Phrase | int) -> Phrase:
        phrases = {k: Phrase(str(v), str(v)) if isinstance(v, int) else v for k, v in slots.items()}
        shown = self.language.say(sentence, **{key: each.shown for key, each in phrases.items()})
        said = {key: each.spoken for key, each in phrases.items()}
        return Phrase(shown, None if None in said.values() else self.language.say(sentence, **said))

    def has(self, sentence: str) -> bool:
        return sentence in self.language.file.sentences

    def count(self, sentence: str, count: int) -> Phrase:
        return self.say(f"{sentence}_one") if count == 1 else self.say(sentence, count=count)

    def listed(self, phrases: Sequence[Phrase], last: str = "request_and") -> Phrase:
        *most, final = dict.fromkeys(phrases)
        return self.say(last, most=joined(most, ", "), last=final) if most else final

    def exact(self, text: str) -> Phrase:
        return Phrase(text, spell(text, self.language, strictly=True))

    def name(self, text: str) -> Phrase:
        """A name that we have judged, so that the marks between its words need no mention."""
        words = re.sub(r"(?<=\w)[-_:/]+(?=\w)|^\./|^[@:]", " ", text.replace("__", "")).strip()
        is_plain = re.fullmatch(r"[A-Za-z\d ]{1,60}", words) and not unspeakable(
            words, self.language
        )
        return Phrase(text, words if is_plain else spell(words, self.language))

    def files(self, paths: Sequence[str]) -> Phrase:
        """By their last names. Of more than two, the ear gets only the number."""
        paths = list(dict.fromkeys(paths))
        named = self.listed([self._file(path) for path in paths], "request_and_names")
        are_distinct = len({PurePosixPath(path).name for path in paths}) == len(paths)
        if named.spoken and are_distinct and len(paths) <= _MAX_NAMED_FILES:
            return named
        are_folders = not any(re.search(r"\.|^[A-Z][a-z]*file$", path) for path in paths)
        counted = self.count("request_folders" if are_folders else "request_files", len(paths))
        is_open = any("*" in path for path in paths)
        return Phrase(named.shown, (self.say("request_some_files") if is_open else counted).spoken)

    def _file(self, path: str) -> Phrase:
        name = PurePosixPath(path).name or path
        if kind := re.fullmatch(r"\*\.(\w+)", name):
            return Phrase(path, self.language.say("request_files_of_kind", kind=kind[1]))
        return Phrase(path, None if "*" in name else self.name(name).spoken)

    def quoted(self, text: str, most_words: int = _MAX_QUOTED_WORDS) -> Phrase:
        """The start of a message. It has no stop left, so it can't pass for a sentence of ours."""
        line = text.strip().partition("\n")[0]
        words = re.findall(r"[^\W_]{1,24}(?:['’.][^\W_]{1,24}){0,2}", line.replace("www.", ""))
        said = " ".join(words[:most_words])
        if not said or unspeakable(said, self.language):
            return Phrase(f"'{line}'", self.language.say("request_some_text"))
        sentence = "request_quoted" if len(words) <= most_words else "request_quoted_start"
        return Phrase(f"'{line}'", self.language.say(sentence, text=said))

    def pattern(self, text: str) -> Phrase:
        choices = re.split(r"\\?\|", re.sub(r"\\[a-zA-Z]|\[[^]]*\]", " ", text))
        first = self.quoted(choices[0], _MAX_PATTERN_WORDS)
        said = self.say("request_or_more", text=first) if len(choices) > 1 else first
        return Phrase(f"'{text}'", said.spoken)


def joined(phrases: Sequence[Phrase], between: str) -> Phrase:
    said = [each.spoken for each in phrases if each.spoken is not None]
    shown = between.join(each.shown for each in phrases)
    return Phrase(shown, between.join(said) if len(said) == len(phrases) else None)
