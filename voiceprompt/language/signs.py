"""How each character that is no letter or digit is said, if it can be.

A sign is named, or is punctuation that the ear doesn't miss, or can't be said. None is dropped.
"""

import re
import unicodedata

from voiceprompt.language.lexicon import Language

UNSAID = "\ufffd"  # stands for a sign that has no name

_PAUSES = ",。、？！，；："
_QUIET = "\"'`´;…·•¿¡"
_QUIET_CATEGORIES = ("Ps", "Pe", "Pi", "Pf", "Pd", "Pc")  # brackets, quotes, dashes, underscores
_DASHES = "-‐‑‒–"
_EMOJI = re.compile(
    "[\u2600-\u27bf\U0001f300-\U0001f64f\U0001f680-\U0001f6ff\U0001f7e0-\U0001faff]"
)
_STRUCK_OUT = "\u0335\u0336\u0337\u0338"
# Punctuation that is a sign where it stands.
_DISGUISED = [
    (re.compile(r"(?:(?<=\d) +|^)[-–] +(?=\d)"), "-"),
    (re.compile(r"(?:(?<=UTC|GMT)|(?<=\d[eE]))[-–](?=\d[\d:]{0,4}(?![\w-]))"), " −"),
    (re.compile(r"(?<=\d)(?:\.\.\.?|…)(?=\d)"), "–"),
    (re.compile(r"(?<!\S)\[[xX]\](?!\S)"), "✓"),
]


def with_plain_signs(text: str) -> str:
    for pattern, plain in _DISGUISED:
        text = pattern.sub(plain, text)
    return text


def sign(mark: str, before: str, after: str, language: Language) -> str:
    """The words for a mark within a word. `before` and `after` are its neighbours, or empty."""
    if name := language.file.symbols.get(_sense(mark, before, after)):
        return f" {name} "
    category = unicodedata.category(mark[0])
    if mark in _PAUSES or (category in ("Mn", "Mc") and mark not in _STRUCK_OUT):
        return mark  # accents and vowel signs belong to their letter
    if mark in _QUIET or category in _QUIET_CATEGORIES:
        return " "
    if category == "Sc" or _EMOJI.match(mark):
        return f" {unicodedata.name(mark, '').lower().removesuffix(' sign') or UNSAID} "
    return f" {UNSAID} "


def _sense(mark: str, before: str, after: str) -> str:
    """The key under `symbols` for a mark that is said in more than one way."""
    if mark == "." and after.isdecimal() and not before.isalpha():
        return "decimal"
    if mark == "#" and not after.isdecimal():
        return "sharp" if before.isalpha() else "hash"
    if mark == "~" and not before and after.isdecimal():
        return "≈"
    if mark not in _DASHES:
        return mark
    if after.isdecimal() and before.isdecimal():
        return "→" if mark == "–" else "-"
    if before.isalnum() and after.isalnum():
        return ""  # it only joins two words
    is_amount = after.isdecimal() or after == "."
    return "−" if is_amount and not before.isalnum() and before != "-" else "-"
