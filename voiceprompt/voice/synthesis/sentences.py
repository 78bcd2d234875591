"""Cuts text into pieces, so that the first can play while the rest are rendered."""

import re
from dataclasses import dataclass

_MOST_CHARS = 200
_END = re.compile(r"""(?:[.?!…]["')”’]*(?=\s+[^a-z\s])|[。？！\n])""")
# Engines take control characters and [[ ]] as commands, and Windows takes < as markup.
_COMMANDS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\[\]]")


@dataclass(frozen=True)
class Sentence:
    text: str  # safe to give to an engine
    start: int  # where it stands in the whole text


def sentences(text: str) -> list[Sentence]:
    found, start = [], 0
    for end in [*(match.end() for match in _END.finditer(text)), len(text)]:
        while start < end:
            cut = end if end - start <= _MOST_CHARS else _break_before(text, start)
            piece = text[start:cut]
            if piece.strip():
                plain = " ".join(_COMMANDS.sub(" ", piece).replace("<", " less than ").split())
                found.append(Sentence(plain, start + len(piece) - len(piece.lstrip())))
            start = cut
    return [sentence for sentence in found if sentence.text]


def _break_before(text: str, start: int) -> int:
    limit = start + _MOST_CHARS
    for mark in (", ", " "):
        if (found := text.rfind(mark, start + 1, limit)) > 0:
            return found + 1
    return limit
