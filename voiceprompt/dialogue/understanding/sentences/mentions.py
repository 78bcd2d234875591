"""Finds the choices that a sentence names, and whether it wants them or rules them out."""

from collections.abc import Iterator
from typing import NamedTuple

from voiceprompt.dialogue.understanding.grammar.items import GUESSED, Item, ItemSlots
from voiceprompt.dialogue.understanding.grammar.names import Mention
from voiceprompt.dialogue.understanding.grammar.spellings import GUESS, VARIANT
from voiceprompt.dialogue.understanding.grammar.values import Value
from voiceprompt.dialogue.understanding.sentences.segments import Segment


class Named(NamedTuple):
    words: Segment
    segment: Segment  # that it stands in
    item: Item
    is_exact: bool  # all of a label, in its own words
    value: Value | None  # if it is no more than a value
    is_ruled_out: bool


def named_in(segments: list[Segment], slots: ItemSlots) -> list[Named]:
    """In order. Vague matches are left out where there is a clear one: "check my savings"."""
    found = [named for segment in segments for named in _named_in(segment, slots)]
    if any(named.value and named.value.kind != "number" for named in found):  # "two at 3 PM"
        found = [named for named in found if not named.value or named.value.kind != "number"]
    outside_reasons = [named for named in found if not _is_in_a_reason(named)]
    return [named for named in found if named.is_exact] or outside_reasons or found


def _is_in_a_reason(named: Named) -> bool:
    return named.segment.cut(named.segment.start, named.words.start).has_phrase("because")


def _named_in(segment: Segment, slots: ItemSlots) -> Iterator[Named]:
    at, since = segment.start, segment.start
    ruled_out = False
    while at < segment.end:
        candidates = [c for c in _candidates(segment.cut(at), slots) if c[0] <= segment.end]
        if not candidates:
            at += 1
            continue
        end, item, is_exact = max(candidates, key=lambda candidate: (candidate[2], candidate[0]))
        value = next((v for v in slots.values.at(at) if v.end == end), None)
        ruled_out = _is_ruled_out(segment.cut(since, at), carried=ruled_out)
        after = segment.cut(end).until("but", "joiner", "because")  # "Redis doesn't scale"
        is_spurned = not after.has_phrase("ruling_out") and after.has("negation", "disliking")
        yield Named(segment.cut(at, end), segment, item, is_exact, value, ruled_out or is_spurned)
        at = since = end


def _is_ruled_out(before: Segment, *, carried: bool) -> bool:
    """ "Not lint or docs" rules out both, and "not lint but docs" one."""
    if before.has_phrase("any_but"):
        return True
    if before.has_phrase("ruling_out") or before.has("negation", "disliking"):
        turns = [at for at in before.span if before.cut(at, at + 1).has_phrase("but")]
        return not (turns and before.cut(before.start, turns[-1]).has("negation"))
    return carried and not before.has_phrase("but", "wanting")


def _candidates(rest: Segment, slots: ItemSlots) -> Iterator[tuple[int, Item, bool]]:
    mentions = slots.fillings("mention", rest.start)
    for end, item, _ in slots.fillings("name", rest.start):
        mention = min((m for m in mentions if m.end == end), key=lambda m: m.cost).value
        words = rest.cut(rest.start, end)
        if mention.cost < GUESS and _is_telling(words, mention, slots):
            is_value = bool(slots.values.at(rest.start))
            is_own = mention.cost < VARIANT or is_value
            yield end, item, is_own and (mention.gist or is_value) and item.firmness > GUESSED
    if rest.reply.language.phrase_ends(("placing",), rest.reply.said, rest.start):
        for end, item, _ in slots.fillings("item", rest.start):
            if item.ids and not item.by_name and not item.is_value and item.firmness > GUESSED:
                yield end, item, True


def _is_telling(words: Segment, mention: Mention, slots: ItemSlots) -> bool:
    """Any sentence has "to", "on" and "that one" in it, whatever the options are named."""
    reply, start, end = words.reply, words.start, words.end
    values = [value for value in slots.values.at(start) if value.end == end]
    if not values:
        small = ("plain", "minor", "optional", "praise", "negation")
        return not all(any(reply.is_a(name, at) for name in small) for at in words.span)
    if any(value.kind not in ("number", "ordinal") for value in values):
        return True
    follows = end < len(reply.words) and not reply.words[end].pause
    if reply.is_a("place", start) and reply.said[start].isalpha() and _is_pronoun(words):
        return False
    if {value.kind for value in mention.label.values.certain} & {"time", "date"}:
        # "For 2 people" is not 2 PM.
        return not follows or words.cut(end, end + 1).has("plain", "praise", "minor", "limiting")
    return True


def _is_pronoun(one: Segment) -> bool:
    """ "The big one" and "one with a garden" count nothing."""
    reply, start = one.reply, one.start
    if one.cut(start + 1, len(reply.words)).opens_with("described") is not None:
        return True
    before = one.cut(max(start - 1, 0), start)
    if not before.span or reply.words[start].pause:
        return False
    return before.has("determiner", "which") or not before.has(
        "plain", "doing", "liking", "verb", "counting"
    )
