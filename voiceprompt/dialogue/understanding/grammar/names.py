"""Finds where a reply says a label, or a part of one."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from voiceprompt.dialogue.understanding.grammar.parser import PAUSE_COST
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText
from voiceprompt.dialogue.understanding.grammar.spellings import (
    GUESS,
    heard_keys,
    resembles,
    written_keys,
)
from voiceprompt.language import Language
from voiceprompt.language.speech import heard_words
from voiceprompt.language.words import split_camel_case

_MOST_PARTS = 40  # of a longer label, only the beginning can be said
_MOST_GUESSED_WORDS = 400  # among more, some word resembles anything
_ADDED_WORD_COST = 0.05
_OUT_OF_ORDER_COST = 0.3


class Mention(NamedTuple):
    start: int
    end: int
    label: int  # its index
    cost: float
    whole: bool  # no more than an article or a mark is missing
    opens: bool  # it has the first word
    gist: bool  # no more than minor words are missing
    faithful: bool  # no word is missing that turns the meaning round


class _Label:
    """A label's words, and which of them matter, as bit masks."""

    def __init__(self, text: str, language: Language) -> None:
        self.parts = parts = heard_words(split_camel_case(text), language)[:_MOST_PARTS]
        classes, every = language.classes, (1 << len(parts)) - 1
        last = (every + 1) >> 1  # "Plan A" and "Sign in" end on a word that matters
        optional = self._mask(classes["optional"] - classes["possessive"])
        small = (optional | self._mask(classes["minor"])) & ~last
        self.needed = every & ~(optional & ~last)
        self.reversing = self._mask(classes["reversing"] | classes["stopping_verb"])
        self.telling = every & ~small & ~self._mask(classes["pronoun"]) or every
        self.negations = self._mask(classes["negation"])
        self.versions = list(self._versions(language.file.symbols["decimal"]))

    def _mask(self, words: frozenset[str]) -> int:
        return sum(1 << at for at, part in enumerate(self.parts) if part in words)

    def _versions(self, point: str) -> Iterator[int]:
        """The numbers of each dotted version. People leave out a leading zero."""
        mask = 0
        for at, part in enumerate((*self.parts, "")):
            if part.isdecimal():
                mask |= 1 << at if mask or part != "0" else 0
            elif part != point and mask:
                yield mask
                mask = 0

    def coverage(self, said: int) -> tuple[bool, bool, bool, bool]:
        """The flags of a Mention that has these words."""
        missing = ~said
        return (
            not missing & self.needed,
            not missing & 1,
            not missing & self.telling,
            not missing & self.reversing,
        )

    def is_named_by(self, said: int) -> bool:
        """ "Deploy" doesn't name "Don't deploy", nor "two" "release 2.4"."""
        return (
            bool(said & self.telling)
            and said & self.negations == self.negations
            and all(said & version in (0, version) for version in self.versions)
        )


class Names:
    def __init__(self, labels: tuple[str, ...], language: Language) -> None:
        self.labels = [_Label(label, language) for label in labels]

        # key -> label -> the mask of the label's words that the key stands for, and its cost
        self._index: dict[str, dict[int, list[tuple[int, float]]]] = defaultdict(dict)
        self._guessable: set[str] = set()
        for index, label in enumerate(self.labels):
            for start in range(len(label.parts)):
                for end, key, cost in written_keys(label.parts, start, language):
                    self._index[key].setdefault(index, []).append(((1 << end) - (1 << start), cost))
                    if key.isalpha() and end - start <= 2 and cost < GUESS:
                        self._guessable.add(key)

    def mentions(
        self, reply: ReplyText, start: int, known: frozenset[str] | None = None
    ) -> list[Mention]:
        """Every naming of a label from `start`. Given `known`, other words may be guessed at."""
        words, found = reply.words, []
        # position -> label -> the cheapest way to have said each set of its words
        reached: dict[int, dict[int, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
        for at in range(start, len(words)):
            if at > start and not reached:
                break
            ways = reached.pop(at, None)
            if at > start and not ways:
                continue
            pause = PAUSE_COST if at > start and words[at].pause else 0.0
            for end, key, key_cost in self._keys(reply, at, known):
                places = self._index.get(key, {})
                for index in places.keys() & ways.keys() if ways else places:
                    label = self.labels[index]
                    for said, cost in self._extend(
                        label, ways[index] if ways else {0: 0.0}, places[index]
                    ):
                        cost += key_cost + pause
                        if cost < reached[end][index].get(said, cost + 1):
                            reached[end][index][said] = cost
                            if label.is_named_by(said):
                                found.append(
                                    Mention(start, end, index, cost, *label.coverage(said))
                                )
            if ways and (reply.is_a("optional", at) or reply.is_a("pronoun", at)):
                for index, sets in ways.items():
                    for said, cost in sets.items():
                        reached[at + 1][index].setdefault(said, cost + pause + _ADDED_WORD_COST)
        return found

    @staticmethod
    def _extend(
        label: _Label, ways: dict[int, float], places: list[tuple[int, float]]
    ) -> Iterator[tuple[int, float]]:
        # A label that repeats a word has many ways; the cheapest few are enough.
        for said, cost in sorted(ways.items(), key=lambda way: way[::-1])[:4]:
            for mask, extra in places:
                if mask & said:
                    continue
                if mask > said:
                    yield said | mask, cost + extra
                elif not any(mask & version and said & version for version in label.versions):
                    yield said | mask, cost + extra + _OUT_OF_ORDER_COST

    def _keys(
        self, reply: ReplyText, at: int, known: frozenset[str] | None
    ) -> list[tuple[int, str, float]]:
        keys = heard_keys(reply.words, at, reply.language)
        if known is None or len(self._guessable) > _MOST_GUESSED_WORDS:
            return keys
        guesses = [
            (end, written, GUESS)
            for end, key, _ in keys
            if key.isalpha() and end - at <= 3 and key not in self._index
            if not known.issuperset(word.text for word in reply.words[at:end])
            for written in self._guessable
            if resembles(key, written)
        ]
        return keys + sorted(guesses)


@lru_cache(maxsize=32)
def names_of(labels: tuple[str, ...], language: Language) -> Names:
    return Names(labels, language)
