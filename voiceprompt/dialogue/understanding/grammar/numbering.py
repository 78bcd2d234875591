"""A number in a reply is first a value. This decides when it may be a place in the list."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from voiceprompt.dialogue.understanding.grammar.parser import Clause
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText
from voiceprompt.dialogue.understanding.grammar.values import Values, values_in
from voiceprompt.language import Language
from voiceprompt.language.numbers import ordinal
from voiceprompt.language.speech import heard_words

_PLACE_LIKE = 100  # nobody says "two" for ticket 142


class Numbering(NamedTuple):
    """What the labels of a list have to do with numbers."""

    is_scale: bool  # nearly all are values: "2 replicas", "4 PM", "March 3"
    is_numbered: bool  # at least half have a number that could be taken for a place
    has_dates: bool
    numbers: frozenset[str]
    beside_numbers: frozenset[str]  # stems of the words next to a number: "Python", "replicas"


class PlaceDoubt(Enum):
    READ_BACK = auto()
    NO_PLACE = auto()


def numbering_of(labels: Sequence[tuple[Sequence[str], Values]], language: Language) -> Numbering:
    scale = numbered = 0
    numbers, beside, kinds = set[str](), set[str](), set[str]()
    for parts, values in labels:
        found = [v for v in values.certain if v.kind != "ordinal"]
        scale += any(v.start == 0 or v.kind in ("time", "date") for v in found)
        numbered += any(v.number is None or abs(v.number) < _PLACE_LIKE for v in found)
        for value in found:
            kinds.add(value.kind)
            numbers.update(key for key in value.as_label if key.isdecimal())
            beside.update(parts[max(value.start - 1, 0) : value.start], parts[value.end :][:1])
    small = language.classes["optional"] | language.classes["minor"]
    return Numbering(
        is_scale=scale > 1 and scale >= len(labels) - 1,
        is_numbered=numbered > 1 and 2 * numbered >= len(labels),
        has_dates="date" in kinds,
        numbers=frozenset(numbers),
        beside_numbers=frozenset(map(language.stem_of, beside - small)),
    )


def doubt_of_place(reply: ReplyText, clause: Clause, numbering: Numbering) -> PlaceDoubt | None:
    """None where the clause surely names a place: "option two", "the second one"."""
    if clause.slots.keys().isdisjoint(("number", "ordinal")):
        return None
    language, start, end = reply.language, clause.start, clause.end
    said, stem_of = reply.said, language.stem_of
    neighbours = [said[at - 1] for at in [start] if at and not reply.words[at].pause]
    neighbours += [word.text for word in reply.words[end : end + 1] if not word.pause]
    touches_label = not numbering.beside_numbers.isdisjoint(
        map(stem_of, (*neighbours, *said[start:end]))
    )
    others = [
        word
        for word in said[start:end]
        if word not in language.classes["determiner"] and stem_of(word) not in reply.topic
    ]
    if "ordinal" in clause.slots:
        if others and ordinal(others[-1], language) is None and not touches_label:
            return None
        in_doubt = numbering.has_dates
    else:
        if others and not _is_number(others[0], language):
            return None
        if numbering.is_scale:
            return PlaceDoubt.NO_PLACE
        in_doubt = numbering.is_numbered
    is_in_digits = any(word[0].isdecimal() for word in others)
    if touches_label or (in_doubt and "ordinal" in clause.slots and is_in_digits):
        return PlaceDoubt.NO_PLACE
    return PlaceDoubt.READ_BACK if in_doubt else None


def has_only_places(reply: ReplyText, numbering: Numbering, order_length: int) -> bool:
    """Whether every number is a place: "options one and three", or "3, 1, 2" for a whole order."""
    language, said = reply.language, reply.said
    if not numbering.is_scale or not numbering.beside_numbers.isdisjoint(
        map(language.stem_of, said)
    ):
        return False
    if any(value.kind not in ("number", "version") for value in values_in(reply).certain):
        return False
    if not language.classes["places"].isdisjoint(said):
        return True
    numbers = [word for word in heard_words(reply.text, language) if word.isdecimal()]
    if len(said) == 1:
        numbers = list("".join(numbers))  # "312"
    is_whole = sorted(numbers) == sorted(map(str, range(1, order_length + 1)))
    return order_length > 2 and is_whole and not numbering.numbers.issuperset(numbers)


def _is_number(word: str, language: Language) -> bool:
    tables = language.file
    return word.isdecimal() or word in tables.numbers or word in tables.misheard_numbers
