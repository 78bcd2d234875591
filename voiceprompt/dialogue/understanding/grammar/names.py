"""Finds where a reply says a label, or a part of one."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from voiceprompt.dialogue.understanding.grammar.numbering import numbering_of
from voiceprompt.dialogue.understanding.grammar.parser import PAUSE_COST
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText
from voiceprompt.dialogue.understanding.grammar.spellings import (
    GUESS,
    VARIANT,
    heard_keys,
    resembles,
    sound_key,
    stem_key,
    written_keys,
)
from voiceprompt.dialogue.understanding.grammar.values import Value, Values, values_in
from voiceprompt.language import Language
from voiceprompt.language.words import split_camel_case

_MOST_PARTS = 40  # of a longer label, only the beginning can be said
_MOST_GUESSED_WORDS = 400  # among more, some word resembles anything
_ADDED_WORD_COST = 0.05
_OUT_OF_ORDER_COST = 0.3
_ALIAS_COST = 0.035  # a label beats the same word as another choice's alias
_MOST_CHARS = 2_000
_LONGEST_MARK = 3  # "the" and "am" name no value
_VERDICTS = ("likely_yes", "likely_no")
_NO_VALUES = Values()


class Mention(NamedTuple):
    start: int
    end: int
    label: "Label"
    cost: float
    whole: bool  # no more than an article or a mark is missing
    opens: bool  # it has the first word
    gist: bool  # no more than minor words are missing
    faithful: bool  # no word is missing that turns the meaning round


class Label:
    """A label's words, and which of them matter, as bit masks."""

    def __init__(self, text: str, owner: int, language: Language) -> None:
        self.owner = owner  # the index of its choice, which may have several labels
        text = split_camel_case(text[:_MOST_CHARS])
        self._text = ReplyText(text, tuple(language.split(text)[:_MOST_PARTS]), 0, language)
        self.values = values_in(self._text)
        self.parts = parts = self._text.said
        classes = language.classes
        every = (1 << len(parts)) - 1
        named = every & ~self._mask(classes["recommended"]) or every
        last = 1 << named.bit_length() >> 1  # "Plan A" and "Sign in" end on a word that matters
        optional = self._mask(classes["optional"] - classes["possessive"])
        small = (optional | self._mask(classes["minor"])) & ~last
        self.needed = named & ~(optional & ~last)
        self.reversing = self._mask(classes["reversing"] | classes["stopping_verb"])
        self.telling = every & ~small & ~self._mask(classes["pronoun"]) or every
        self.gist = self.telling & named
        self.negations = self._mask(classes["negation"])
        self.verdicts = self._mask(classes["binding"].union(map(language.say, _VERDICTS)))
        self.opens_with_verdict = bool(self.verdicts & 1) and any(
            word.pause for word in self._text.words[1:2]
        )

    def _mask(self, words: frozenset[str]) -> int:
        return sum(1 << at for at, part in enumerate(self.parts) if part in words)

    def keys(self) -> Iterator[tuple[int, int, str, float]]:
        """Each run of its words, with a key under which a reply may say that run, and its cost."""
        language = self._text.language
        parts = [str(language.file.numbers.get(part, part)) for part in self.parts]
        for start in range(len(parts)):
            for end, key, cost in written_keys(parts, start, language):
                if self.values.leaves(start, end):
                    yield start, end, key, cost
        for start, end, kind, _, keys, *_ in self.values.all:
            for key, cost in keys.items():
                yield start, end, key, cost
                if key.isdecimal():  # "for" is four
                    yield start, end, sound_key(key, language), cost + VARIANT
            if kind in ("amount", "time", "date"):  # "the March one"
                telling = (p for p in parts[start:end] if len(p) > _LONGEST_MARK and p.isalpha())
                yield from ((start, end, stem_key(p, language), GUESS) for p in telling)

    def ranges(self) -> Iterator[tuple[Value, Value]]:
        """The two ends of "1-5" and of "10 to 20"."""
        text, words = self._text.text, self._text.words
        for low, high in pairwise(v for v in self.values.certain if v.number is not None):
            between = text[words[low.end - 1].end : words[high.start].start].strip(" $€£")
            if between in ("-", "–") or between in self._text.language.classes["spanning"]:
                yield low, high

    def coverage(self, said: int) -> tuple[bool, bool, bool, bool]:
        """The flags of a Mention that has these words."""
        missing = ~said
        turning = self.reversing | (0 if said & self.negations else self.negations)
        return (
            not missing & self.needed,
            not missing & 1,
            not missing & self.gist,
            not missing & turning,
        )

    def is_named_by(self, said: int) -> bool:
        """ "Deploy" doesn't name "Don't deploy", nor "no" "Yes, with no tests"."""
        if not said & self.telling & ~self.verdicts:
            return bool(said & self.telling & 1) and (
                self.opens_with_verdict or said & self.negations == self.negations
            )
        negations = self.negations & ~(self.opens_with_verdict and self.negations > 1)
        return said & negations == negations


class Names:
    def __init__(self, names: tuple[tuple[str, ...], ...], language: Language) -> None:
        """Each choice has its label first, and then any aliases."""
        self.labels: list[Label] = []
        # key -> label -> the mask of the label's words that the key stands for, and its cost
        self._index: dict[str, dict[int, list[tuple[int, float]]]] = defaultdict(dict)
        self._guessable: set[str] = set()
        self._ranges: list[tuple[Value, Value]] = []
        for owner, texts in enumerate(names):
            for rank, text in enumerate(texts):
                self._add(Label(text, owner, language), _ALIAS_COST if rank else 0.0)
        own = [label for at, label in enumerate(self.labels) if self._is_own(at)]
        self.numbering = numbering_of([(label.parts, label.values) for label in own], language)
        self._has_values = any(label.values.all for label in self.labels)

    def _is_own(self, index: int) -> bool:
        return not index or self.labels[index - 1].owner != self.labels[index].owner

    def _add(self, label: Label, extra_cost: float) -> None:
        keys = list(label.keys())
        for low, high in label.ranges():
            self._ranges.append((low, high))
            keys.append((low.start, high.end, _range_key(low, high), GUESS))
        for start, end, key, cost in keys:
            places = self._index[key].setdefault(len(self.labels), [])
            places.append(((1 << end) - (1 << start), cost + extra_cost))
            if key.isalpha() and end - start <= 2 and cost < GUESS:
                self._guessable.add(key)
        self.labels.append(label)

    def values_of(self, reply: ReplyText) -> Values:
        """Where no label has a value, a reply's numbers can only be places."""
        return values_in(reply) if self._has_values else _NO_VALUES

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
                        ways[index] if ways else {0: 0.0}, places[index]
                    ):
                        cost += key_cost + pause
                        if cost < reached[end][index].get(said, cost + 1):
                            reached[end][index][said] = cost
                            if label.is_named_by(said):
                                found.append(
                                    Mention(start, end, label, cost, *label.coverage(said))
                                )
            if ways and self._may_be_added(reply, at):
                for index, sets in ways.items():
                    for said, cost in sets.items():
                        reached[at + 1][index].setdefault(said, cost + pause + _ADDED_WORD_COST)
        return found

    def _may_be_added(self, reply: ReplyText, at: int) -> bool:
        if reply.is_a("spanning", at):
            return bool(self._ranges and self.values_of(reply).at(at + 1))
        return reply.is_a("optional", at) or reply.is_a("pronoun", at)

    @staticmethod
    def _extend(
        ways: dict[int, float], places: list[tuple[int, float]]
    ) -> Iterator[tuple[int, float]]:
        # A label that repeats a word has many ways; the cheapest few are enough.
        for said, cost in sorted(ways.items(), key=lambda way: way[::-1])[:4]:
            for mask, extra in places:
                if not mask & said:
                    yield said | mask, cost + extra + _OUT_OF_ORDER_COST * (mask < said)

    def _keys(
        self, reply: ReplyText, at: int, known: frozenset[str] | None
    ) -> list[tuple[int, str, float]]:
        values = self.values_of(reply)
        heard = heard_keys(reply.words, at, reply.language)
        keys = [key for key in heard if values.leaves(at, key[0])]
        if values.certain and reply.said[at] in reply.language.file.misheard_numbers:
            keys = [key for key in keys if key[1] != sound_key(reply.said[at], reply.language)]
        for value in values.at(at):
            keys += self._keys_of(value, reply)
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

    def _keys_of(self, value: Value, reply: ReplyText) -> list[tuple[int, str, float]]:
        follows = reply.said[value.end : value.end + 1]
        if value.kind == "ordinal" and reply.language.classes["place"].intersection(follows):
            return []
        keys = [(value.end, key, cost) for key, cost in value.as_said.items()]
        if value.number is not None and self._index.keys().isdisjoint(value.as_said):
            keys += [
                (value.end, _range_key(low, high), 0.0)
                for low, high in self._ranges
                if (low.number or 0) < value.number < (high.number or 0)
                and value.unit in (None, high.unit)
            ]
        return keys


def _range_key(low: Value, high: Value) -> str:
    return f"{low.number}..{high.number} {high.unit}"


@lru_cache(maxsize=32)
def names_of(names: tuple[tuple[str, ...], ...], language: Language) -> Names:
    return Names(names, language)
