"""How written text is said, whether it can be, how long it takes, and what sounds the same."""

import re
from collections.abc import Iterable
from functools import lru_cache

from voiceprompt.language.lexicon import Language
from voiceprompt.language.numbers import cardinals
from voiceprompt.language.value_speech import with_values_said
from voiceprompt.language.words import fold, split_camel_case

_CACHED_CHARS = 500
_PAUSE_SECONDS = 0.25
_LETTERS_PER_DIGIT = 4
_LETTERS_PER_SYLLABLE_SIGN = 2.5  # Chinese, Japanese and Korean write a syllable in one sign

_LINE_MARK = re.compile(r"^[ \t]*(?:#{1,6} +|> ?|[-*+] +(?:\[[ xX]\] +)?|[-*_=]{3,} *$)+", re.M)
_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\([^()\n]{0,2000}\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|~~)(?=[^\s*])(.{1,300}?)(?<=\S)\1(?![\w*])")
_HIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN = re.compile(r"[A-Za-z][a-z]*(?:'[a-z]+)?")
_OPENERS, _CLOSERS, _STOPS = "\"'“‘([`", "\"'”’)]`", ".,;:!?…"
_PIECE = re.compile(r"\d+(?:[,:]\d+)*(?:(?:st|nd|rd|th)\b)?|[^\W\d_]+(?:['’][^\W\d_]+)*|.")
_FLAG = re.compile(r"-[A-Za-z]{1,4}")
_ABBREVIATION = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")

# The first that is found names the obstacle. Each is bounded, so a long draft is one quick pass.
_OBSTACLES = {
    "hidden_characters": _HIDDEN,
    "url": re.compile(r"\w://|\bwww\.\w|\w\.(?:com|org|net|io|dev)[/:]\w|\]\(\S"),
    "table": re.compile(r"^ {0,3}\|.{0,500}\| *$", re.M),
    "code": re.compile(
        r"```|~~~|[{}|]|&&|[=!]=|=>|::|<[A-Za-z/!?<]|>[>&/]|\$[A-Za-z_(]|\[\[|\\[\s\"']"
        r"|\w\((?!e?s\))|\w\[|;\s*$|\s[<>]\s+[^\s\d]"
    ),
    "path": re.compile(
        r"(?<![^\s\"'`(=])(?:~|\.\.?)?/[\w.*]|(?<!\S)[~.]{0,2}/$|\\\w"
        r"|/[^\s/]{0,200}[^\s/\d][^\s/]{0,200}/|/[^\s/]{0,200}\.[A-Za-z]\w{0,4}\b(?<!\.x)"
    ),
    "long_identifier": re.compile(r"\b(?=[a-f]{0,11}\d)(?=\d{0,11}[a-f])[a-f\d]{12}|[!-~]{64}"),
}


def spoken(text: str, language: Language, *, markdown: bool = False) -> str:
    """Text as it should be said: only words, numbers and the punctuation that makes a pause."""
    say = _spoken_cached if len(text) <= _CACHED_CHARS else _spoken
    return say(text, language, markdown)


def unspeakable(text: str, language: Language, *, markdown: bool = False) -> str | None:
    """What in the text can't be said faithfully, such as "a URL", or None if all of it can."""
    find = _obstacle_cached if len(text) <= _CACHED_CHARS else _obstacle
    return find(text, language, markdown)


def seconds_to_say(text: str, language: Language) -> float:
    """An estimate for a usual speaking rate."""
    said = spoken(text, language)
    letters = len(said) + (_LETTERS_PER_DIGIT - 1) * len(re.findall(r"\d", said))
    letters_in_signs = (_LETTERS_PER_SYLLABLE_SIGN - 1) * len(re.findall("[\u3040-\ud7a3]", said))
    pauses = sum(map(said.count, _STOPS))
    return (letters + letters_in_signs) / language.file.letters_per_second + pauses * _PAUSE_SECONDS


def sound_alike(labels: Iterable[str], language: Language) -> tuple[str, str] | None:
    """The first two labels that can't be told apart by ear."""
    seen: dict[str, str] = {}
    for label in labels:
        # "check out" is "checkout", and "no way" is "know weigh".
        words = heard_words(spoken(label, language), language)
        parted = [f"<{word}>" if word.isdecimal() else word for word in words]
        keys = {"".join(parted), " ".join(map(language.sound_of, words)) + " "}
        if alike := next((seen[key] for key in sorted(keys) if key in seen), None):
            return alike, label
        seen.update(dict.fromkeys(keys, label))
    return None


def heard_words(text: str, language: Language) -> tuple[str, ...]:
    """The words of a text with its numbers in digits, the same however it was transcribed."""
    return (_heard_cached if len(text) <= _CACHED_CHARS else _heard_words)(text, language)


def _heard_words(text: str, language: Language) -> tuple[str, ...]:
    words = language.split(text)
    heard, at = [], 0
    while at < len(words):
        at, word = max(cardinals(words, at, language), default=(at + 1, words[at].text))
        heard.append(word)
    return tuple(heard)


def _obstacle(text: str, language: Language, markdown: bool) -> str | None:
    if markdown:
        text = _LINE_MARK.sub("", text)
    for name, pattern in _OBSTACLES.items():
        if pattern.search(text):
            return language.say(f"obstacle_{name}")
    if text.strip() and not re.search(r"\w", text) and not re.search(r"\w", spoken(text, language)):
        return language.say("obstacle_symbols")
    return None


def _spoken(text: str, language: Language, markdown: bool) -> str:
    text = _HIDDEN.sub(" ", text)
    if markdown:
        text = _LINK.sub(r"\1", _LINE_MARK.sub("", text))
        text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    said = (
        " ".join(filter(None, (_chunk(chunk, language) for chunk in line.split())))
        for line in with_values_said(text, language).splitlines()
    )
    lines = [line.replace(" ,", ",") for line in said if line]
    return " ".join([*map(as_sentence, lines[:-1]), *lines[-1:]])


def as_sentence(said: str) -> str:
    return said if not said or said[-1] in _STOPS + "。？！" else f"{said}."


def _chunk(chunk: str, language: Language) -> str:
    """Says what stands between two spaces."""
    if chunk in ("-", "–", "—", "->"):
        return ","
    if chunk.rstrip("?`") in (".", ".."):  # a folder, as in "git add ."
        return " ".join([language.file.symbols["."]] * chunk.count("."))
    core = chunk.lstrip(_OPENERS).rstrip(_CLOSERS + _STOPS)
    stop = next(
        (mark for mark in chunk[len(chunk.rstrip(_CLOSERS + _STOPS)) :] if mark in _STOPS), ""
    )
    if said := language.pronunciations.get(fold(core)):
        return said[0] + stop
    if _PLAIN.fullmatch(core) or _ABBREVIATION.fullmatch(core):
        return core + stop
    if _FLAG.fullmatch(core):
        return " ".join([language.file.symbols["-"], *core[1:]]) + stop
    pieces = _PIECE.findall(core)
    words = "".join(_piece(pieces, index, language) for index in range(len(pieces)))
    return " ".join(words.split()) + stop


def _piece(pieces: list[str], index: int, language: Language) -> str:
    piece, symbols = pieces[index], language.file.symbols
    prefix = language.pronunciations.get(f"{piece.lower()}-")
    if prefix and pieces[index + 1 : index + 2] == ["-"]:  # "us-east", but not "tell us"
        return f" {prefix[0]} "
    if piece[0].isalnum():
        parts = (
            [piece] if fold(piece) in language.pronunciations else split_camel_case(piece).split()
        )
        said = " ".join(language.pronunciations.get(fold(part), (part,))[0] for part in parts)
        return f" {said} " if piece.isascii() else said
    before = pieces[index - 1][-1] if index else ""
    after = pieces[index + 1][0] if index + 1 < len(pieces) else ""
    if piece == "." and before.isdecimal() and after.isdecimal():
        piece = "decimal"
    elif piece == "#" and not after.isdecimal():
        piece = "sharp" if before.isalpha() else "hash"
    elif piece == "-" and before.isalnum() and not (before.isdecimal() and after.isdecimal()):
        return " "
    if piece in symbols:
        return f" {symbols[piece]} "
    is_mark = "\u0300" <= piece <= "\u036f" or "\u0900" <= piece <= "\u0eff"
    return piece if is_mark or piece in ",。、？！" else " "


_heard_cached = lru_cache(maxsize=1024)(_heard_words)
_spoken_cached = lru_cache(maxsize=4096)(_spoken)
_obstacle_cached = lru_cache(maxsize=4096)(_obstacle)
