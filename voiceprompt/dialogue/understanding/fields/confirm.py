"""Replies to a confirm: yes and no, its own labels and verb."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from voiceprompt.dialogue.subject import has_own_labels
from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.grammar.names import names_of
from voiceprompt.dialogue.understanding.grammar.parser import (
    Clause,
    Filling,
    Slots,
    parse,
)
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText
from voiceprompt.dialogue.understanding.grammar.spellings import GUESS, heard_keys, written_keys
from voiceprompt.dialogue.understanding.yes_no import DOUBTFUL, Side, Stance, unless_declining
from voiceprompt.language import Language
from voiceprompt.language.speech import heard_words
from voiceprompt.language.words import split_camel_case
from voiceprompt.prompt.fields import Confirm

_LABEL_COST = -0.2  # a confirm's own label beats any phrase with the same words
_VERB_COST = -0.1
_MOST_LABEL_CHARS = 1_000
_NO_VERBS = (
    "optional",
    "minor",
    "asking",
    "limiting",
    "determiner",
    "negation",
    "particle",
    "unfinished",
)
_SHORTEST_ECHO = 3


class _Action(NamedTuple):
    """What a label asks to do: its verb and the words that follow."""

    words: tuple[str, ...]
    verbs: frozenset[str]  # its own, and those that mean the same
    keys: frozenset[str]
    stops: bool  # the question is whether to stop something


class ConfirmSlots(Slots):
    def __init__(self, reply: ReplyText, field: Confirm) -> None:
        super().__init__(reply)
        self._field = field
        self.action = _action_of(field.label[-_MOST_LABEL_CHARS:], reply.language)

    def find(self, slot: str, start: int) -> Sequence[Filling]:
        if slot == "action":
            return [*self._label(0, start), *self._verb(start)]
        return self._label(1, start) if slot == "deny_label" else ()

    def allows(self, clause: Clause) -> bool:
        """To "Stop the build?", "keep going" is no yes, and "stop it" is no refusal."""
        if clause.meaning in ("no", "stop") and self.action.words:
            language, first = self.reply.language, self.reply.words[clause.start].text
            verbs = (self.action.words[0], first)
            repeats = len(set(map(language.stem_of, verbs))) == 1
            return not (repeats or language.classes["stopping_verb"].issuperset(verbs))
        return not (clause.meaning == "carry_on" and self.action.stops)

    def has_crossed_labels(self) -> bool:
        """Whether the label for yes goes against the question: "Proceed? Stop, or Continue"."""
        language, field = self.reply.language, self._field
        label, deny, asked = (
            language.words(text[-_MOST_LABEL_CHARS:])
            for text in (field.confirm_label, field.deny_label, field.label)
        )
        if not label or self.action.stops or language.phrase_ends(tuple(yes_no.YES), label, 0):
            return False
        if language.stem_of(label[0]) in map(language.stem_of, asked):
            return False
        refuses = label[0] in language.classes["stopping_verb"] | language.classes["negation"]
        return refuses or len(deny) in language.phrase_ends(tuple(yes_no.YES), deny, 0)

    def _label(self, index: int, start: int) -> list[Filling]:
        if not has_own_labels(self._field):
            return []
        names = names_of(
            ((self._field.confirm_label,), (self._field.deny_label,)), self.reply.language
        )
        mentions = [m for m in names.mentions(self.reply, start) if m.gist and m.cost < GUESS]
        return [
            Filling(mention.end, "label", mention.cost + _LABEL_COST)
            for mention in mentions
            if mention.label.owner == index
            # Words that fit both labels are the one that they fit whole, or neither.
            and not any(
                rival.label.owner != index
                and rival.end == mention.end
                and rival.whole >= mention.whole
                for rival in mentions
            )
        ]

    def _verb(self, start: int) -> list[Filling]:
        """The verb, then any of the label's other words: "publish", "publish the notes"."""
        reply, ends = self.reply, [start + 1]
        if reply.words[start].text not in self.action.verbs:
            return []
        for at in ends:
            if at < len(reply.words) and not reply.words[at].pause:
                onward = {
                    end
                    for end, key, _ in heard_keys(reply.words, at, reply.language)
                    if key in self.action.keys
                }
                if reply.is_a("pronoun", at) or reply.is_a("optional", at):
                    onward.add(at + 1)
                ends += sorted(onward.difference(ends))
        unfinished = reply.language.classes["optional"] | reply.language.classes["minor"]
        particles = (*self.action.words[1:2], *self.action.words[-1:])  # "turn on", "leave it on"
        whole = [
            end
            for end in ends
            if (last := reply.words[end - 1].text) not in unfinished
            or (last in particles and not reply.is_a("optional", end - 1))
        ]
        whole += [at + 1 for at in ends if self._is_idle_particle(at)]
        return [Filling(end, "verb", _VERB_COST) for end in whole]

    def _is_idle_particle(self, at: int) -> bool:
        """ "Push them up" says no more than "push them", but "scale it up" isn't "scale down"."""
        reply, classes = self.reply, self.reply.language.classes
        return (
            at < len(reply.words)
            and reply.is_a("particle", at)
            and reply.is_a("pronoun", at - 1)
            and (classes["particle"] | classes["reversing"]).isdisjoint(self.action.words[1:])
        )


@lru_cache(maxsize=256)
def _action_of(label: str, language: Language) -> _Action:
    words = language.split(split_camel_case(label))
    said = [word.text for word in words]
    stopping = language.classes["stopping_verb"]
    stops = not stopping.isdisjoint(said)
    # The verb of the last clause that has one: "Tests passed. Shall I merge?"
    for start in reversed([at for at, word in enumerate(words) if at == 0 or word.pause]):
        at = max(language.phrase_ends(("question_lead",), said, start), default=start)
        if at < len(said) and _is_verb(said[at : at + 2], language):
            parts = heard_words(" ".join(said[at:]), language)
            keys = {
                key
                for index in range(1, len(parts))
                for _, key, cost in written_keys(parts, index, language)
                if cost < GUESS
                and language.classes["negation"].isdisjoint(parts[index : index + 1])
            }
            groups = map(language.words, language.file.words["same_verb"])
            verbs = {said[at]}.union(*(group for group in groups if said[at] in group))
            return _Action(parts, frozenset(verbs), frozenset(keys), stops)
    return _Action((), frozenset(), frozenset(), stops)


def _is_verb(opening: list[str], language: Language) -> bool:
    """Whether the first of these two words is a known verb, or stands where only a verb would."""
    word, classes = opening[0], language.classes
    if word in classes["verb"] or word in classes["stopping_verb"]:
        return True
    takes_object = not classes["determiner"].isdisjoint(opening[1:])
    return takes_object and word.isalpha() and not any(word in classes[name] for name in _NO_VERBS)


def stance_on(clauses: Sequence[Clause], slots: ConfirmSlots) -> Stance | None:
    """The reply's stance, with care for a yes that has only the question's own words."""
    reply = slots.reply
    found = yes_no.stance_of(clauses, reply)
    if found is None and _is_polite_no(clauses, reply):
        return Stance(Side.NO, 1.0)
    yeses = [clause for clause in clauses if clause.meaning in yes_no.YES]
    names_a_label = any("label" in clause.slots.values() for clause in clauses)
    if found and not names_a_label and slots.has_crossed_labels():
        return None
    if not found or found.side is Side.NO:
        return found
    if not (found := unless_declining(found, {clause.meaning for clause in yeses}, reply)):
        return None
    # To "Abort the release?", "good to go" may well mean the opposite.
    if slots.action.stops and all(c.end - c.start > 1 and "action" not in c.slots for c in yeses):
        return Stance(Side.YES, min(found.firmness, DOUBTFUL))
    if any(clause.slots.get("action") != "verb" for clause in yeses):
        return found
    # To "Cancel the deploy?", "cancel it" may be a yes or our own command.
    plain = parse(yes_no.MEANINGS, Slots(reply))
    if any(clause.meaning in yes_no.COMMANDS for clause in plain):
        return None
    if any(clause.meaning in yes_no.NO for clause in plain):
        return Stance(Side.YES, DOUBTFUL)
    said = heard_words(" ".join(reply.said), reply.language)
    if len(said) >= _SHORTEST_ECHO and said == slots.action.words[: len(said)]:
        return Stance(Side.YES, min(found.firmness, DOUBTFUL))
    return found


def _is_polite_no(clauses: Sequence[Clause], reply: ReplyText) -> bool:
    """ "No, that's okay" refuses, though its second half alone would not."""
    said = [clause for clause in clauses if clause.meaning != "filler"]
    if len(said) < 2 or said[0].meaning != "no":
        return False
    return said[-1].end in reply.language.phrase_ends(("softening",), reply.said, said[1].start)
