"""Cuts a reply into the stretches that a speaker would pause between."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from voiceprompt.dialogue.understanding.grammar.parser import is_loop
from voiceprompt.dialogue.understanding.grammar.reply import MOST_WORDS, ReplyText
from voiceprompt.dialogue.understanding.grammar.values import values_in


@dataclass(frozen=True, slots=True)
class Segment:
    reply: ReplyText
    start: int
    end: int

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    @property
    def said(self) -> tuple[str, ...]:
        return self.reply.said[self.start : self.end]

    @property
    def has_question_mark(self) -> bool:
        words = self.reply.words
        until = words[self.end].start if self.end < len(words) else None
        return "?" in self.reply.text[words[self.end - 1].end : until]

    @property
    def asks(self) -> bool:
        opens = self.opens_with("asking_lead") is not None
        return self.has_question_mark or opens or self.has_phrase("inquiry")

    def has(self, *word_classes: str) -> bool:
        classes = self.reply.language.classes
        return any(not classes[name].isdisjoint(self.said) for name in word_classes)

    def has_phrase(self, *meanings: str) -> bool:
        return any(self._ends(meanings, at) for at in self.span)

    def opens_with(self, *meanings: str) -> int | None:
        """Where such a phrase ends, if no more than fillers stand before it."""
        for at in self._openings():
            if ends := self._ends(meanings, at):
                return ends[-1]
        return None

    def cut(self, start: int, end: int | None = None) -> "Segment":
        return Segment(self.reply, start, self.end if end is None else end)

    def until(self, *meanings: str) -> "Segment":
        end = next((at for at in self.span if self._ends(meanings, at)), self.end)
        return self.cut(self.start, end)

    def _ends(self, meanings: tuple[str, ...], at: int) -> list[int]:
        return self.reply.language.phrase_ends(meanings, self.reply.said[: self.end], at)

    def _openings(self) -> Iterator[int]:
        starts = [self.start]
        for at in starts:
            yield at
            starts += [end for end in self._ends(_BEFORE_AN_OPENING, at) if end not in starts]


_BEFORE_AN_OPENING = ("filler", "joiner", "correction", "hedge", "but", "loose_yes", "yes")


def is_readable(reply: ReplyText) -> bool:
    """A language that lists no plain words has not listed its vetoes either."""
    fits = 0 < len(reply.words) <= MOST_WORDS and not is_loop(reply)
    return fits and bool(reply.language.classes["plain"])


def segments_of(reply: ReplyText) -> list[Segment]:
    """Not every recognizer writes punctuation, so a question begins a segment without it."""
    inner = values_in(reply).inner
    starts = [
        at
        for at, word in enumerate(reply.words)
        if not at or (at not in inner and (word.pause or _begins_a_question(reply, at)))
    ]
    return [Segment(reply, *ends) for ends in pairwise([*starts, len(reply.words)])]


def _begins_a_question(reply: ReplyText, at: int) -> bool:
    language, said = reply.language, reply.said
    after_an_answer = reply.is_a("praise", at - 1) or any(
        at in language.phrase_ends(("yes", "loose_yes", "filler"), said, start)
        for start in range(max(at - 3, 0), at)
    )
    return after_an_answer and bool(language.phrase_ends(("asking_lead",), said, at))
