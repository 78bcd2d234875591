"""Puts a command or a path into words that lose nothing, or shows it exactly as it is.

Speech drops most marks: `rm -r /tmp` and `rm -r / tmp` would sound the same. So marks are named
here, and text that would still be ambiguous or too long to follow is not said at all.
"""

import re
import unicodedata
from itertools import pairwise

MAX_SPOKEN_CHARS = 120
_MAX_MARKS = 14
_MAX_NAMED_CHARACTERS = 8

_OPERATORS = {
    "&&": "and then",
    "||": "or else",
    ";": "semicolon",
    "|": "pipe",
    "&": "ampersand",
    ">": "greater than",
    "<": "less than",
}
_QUOTES = {'"': "quote", "'": "single quote"}
_MARKS = {
    **_OPERATORS,
    **_QUOTES,
    "/": "slash",
    ".": "dot",
    "-": "hyphen",
    "_": "underscore",
    "~": "tilde",
    "*": "star",
    "?": "question mark",
    "!": "exclamation mark",
    "=": "equals",
    ":": "colon",
    ",": "comma",
    "@": "at sign",
    "%": "percent",
    "+": "plus",
    "^": "caret",
    "$": "dollar",
    "#": "hash",
    "(": "open bracket",
    ")": "close bracket",
}
# Text that holds one of these words could pass for text that holds the mark.
_RESERVED = re.compile(rf" (?:{'|'.join(_MARKS.values())}|dash|space|capital|point) ")
_HARD_TO_FOLLOW = re.compile(
    r"[^ -~]|[\\`\[\]{}]|[A-Za-z\d]{25}|(?=[a-f]*\d)[a-f\d]{12}"
    r"""|[^\s=(]["'][^\s;&|)]"""  # a quote inside a word hides where the word ends
)
_TOKEN = re.compile(r"&&|\|\||[A-Za-z\d]+| +|.")
_SAID_WELL = re.compile(r"(?!www\.)[A-Za-z\d]{2,}\.[a-z]{2,}|-[a-z]{1,4}|--[a-z]+")
_LONG_OPTION = re.compile(r"--[a-z]+(?:-[a-z]+)+")


def spell(text: str, *, strictly: bool = False) -> str | None:
    """The text in words, or None. `strictly` names the spaces that a pause would stand for."""
    if not text.strip() or len(text) > MAX_SPOKEN_CHARS or _HARD_TO_FOLLOW.search(text):
        return None
    letters = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^A-Za-z ]", text)
    if _RESERVED.search(f" {' '.join(letters).lower()} "):
        return None
    if len(re.findall(r"[^A-Za-z\d -]", text)) > _MAX_MARKS:
        return None
    words = text.split()
    said = _word(words[0], strictly)
    for before, word in pairwise(words):
        said += _gap(before, word, strictly) + _word(word, strictly)
    return said


def show(text: str) -> str:
    """The text as code, which no policy speaks, with everything in it made visible."""
    visible = "".join(
        each if each in "\n\t" or _is_visible(each) else f"⟦U+{ord(each):04X}⟧" for each in text
    )
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    shown = f"{fence}\n{visible}\n{fence}"
    unusual = sorted(set(re.findall(r"[^\n\t -~]", text)))
    if not unusual:
        return shown
    names = [
        f"U+{ord(each):04X} {unicodedata.name(each, 'control character').lower()}"
        for each in unusual[:_MAX_NAMED_CHARACTERS]
    ]
    more = ", and more" if len(unusual) > len(names) else ""
    return f"It holds hidden or non-ASCII characters: {', '.join(names)}{more}.\n{shown}"


def _is_visible(character: str) -> bool:
    is_blank = re.match("[\u115f\u1160\u2800\u3164\uffa0]", character)
    return character.isprintable() and unicodedata.category(character) != "Mn" and not is_blank


def _word(word: str, strictly: bool) -> str:
    if _SAID_WELL.fullmatch(word) or (not strictly and _LONG_OPTION.fullmatch(word)):
        return word
    rest = word.lstrip("-")
    dashes = ["dash"] * (len(word) - len(rest))
    if len(dashes) == 1 and rest.isalpha() and not rest.islower():
        # The case of an option matters: `git branch -D` is not `git branch -d`.
        return " ".join(dashes + [f"capital {c}" if c.isupper() else c for c in rest])
    said = " ".join(dashes + [_MARKS.get(token, token) for token in _TOKEN.findall(rest)])
    return re.sub(r"(?<!\S)([A-Za-z]{2,}) dot ([a-z]{2,})$", _as_file_name, said)


def _as_file_name(match: re.Match[str]) -> str:
    name = f"{match[1]}.{match[2]}"
    is_mark = _RESERVED.search(f" {match[0].replace(' dot ', ' x ')} ")
    return name if _SAID_WELL.fullmatch(name) and not is_mark else match[0]


def _gap(before: str, word: str, strictly: bool) -> str:
    """What stands for a space. Beside a mark, the ear can't tell one word from two."""
    if word in _OPERATORS:
        return ", "
    if before in _OPERATORS:
        return " "
    ends_clearly = before[-1].isalnum() or (before[-1] in _QUOTES and len(before) > 1)
    begins_clearly = word[0].isalnum() or word[0] == "-" or (word[0] in _QUOTES and len(word) > 1)
    if ends_clearly and begins_clearly:
        return " "
    return " space " if strictly else ", "
