"""What a confirm's question says, so that a reply which only says it again adds nothing."""

from collections.abc import Sequence
from functools import lru_cache

from voiceprompt.dialogue.understanding.grammar.reply import ReplyText
from voiceprompt.dialogue.understanding.grammar.spellings import GUESS
from voiceprompt.dialogue.understanding.grammar.values import values_in
from voiceprompt.dialogue.understanding.sentences.segments import Segment
from voiceprompt.language import Language
from voiceprompt.language.words import split_camel_case

_MOST_CHARS = 1_000
_SHORTEST_ECHO = 3
_LONGEST_NAME = 2


class QuestionWords:
    def __init__(self, text: str, language: Language) -> None:
        text = split_camel_case(text[-_MOST_CHARS:])
        self._language, classes = language, language.classes
        self._text = asked = ReplyText(text, tuple(language.split(text)), 0, language)
        self._stems = [self._stem(word) for word in asked.said]
        self._denied = self._ruled_out()
        # To "Cancel the booking?", "yes, book it" is no yes.
        undoing = (classes["reversing"] & classes["verb"]) | classes["stopping_verb"]
        self.undoes = not undoing.isdisjoint(asked.said)
        self._alters = self.undoes or not classes["altering"].isdisjoint(asked.said)
        stated = {self._stem(w) for w in asked.said if w in undoing or not self.undoes}
        stated -= self._denied
        self._synonyms = _with_synonyms(stated, language) - self._denied
        self._verbs = self._synonyms & stems_of(classes["verb"] | undoing, language)
        self._objects = _objects(asked.said, language)
        self.values = [
            value for value in values_in(asked).certain if not self._is_pronoun(value.start)
        ]

    def _stem(self, word: str) -> str:
        return self._language.stem_of(str(self._language.file.numbers.get(word, word)))

    def _is_pronoun(self, at: int) -> bool:
        return self._text.is_a("place", at) and self._text.said[at].isalpha()

    def _ruled_out(self) -> set[str]:
        """The words after a "not" or an "instead of": to say them is not to agree."""
        denied, denying = set[str](), False
        for at, word in enumerate(self._text.words):
            denying = denying and not word.pause
            if denying:
                denied.add(self._stems[at])
            denying = denying or self._text.is_a("negation", at) or self._text.is_a("another", at)
        return denied

    def has(self, word: str) -> bool:
        stem = self._stem(word)
        return stem not in self._denied and stem in self._stems

    def is_about(self, word: str) -> bool:
        """Whether this is one of the question's telling words."""
        classes = self._language.classes
        is_small = any(word in classes[name] for name in ("plain", "liking", "praise", "minor"))
        return (self.has(word) or self._stem(word) in self._synonyms) and not is_small

    def asks_to(self, word: str) -> bool:
        """Whether this is the question's verb, or one that means the same."""
        return self._stem(word) in self._verbs

    def is_asked_for(self, segment: Segment) -> bool:
        """Whether these words ask for the same thing: a synonym of the verb is not enough."""
        is_the_same = segment.has("pronoun") or any(
            self.has(word) and self.is_about(word) for word in segment.said
        )
        return is_the_same and any(map(self.asks_to, segment.said))

    def new_words(self, segment: Segment) -> list[int]:
        """Those that are neither plain nor the question's own, in the question's order."""
        reply, new, reached = segment.reply, [], 0
        for at in segment.span:
            word = reply.said[at]
            # "Send me the summary" doesn't send it to the team.
            redirects = self._objects and at and self.asks_to(reply.said[at - 1])
            if redirects and reply.is_a("recipient", at):
                new.append(at)
            if self._is_plain(reply, at) or self.asks_to(word):
                continue
            later = self._stems[reached:]
            if not self.has(word) and self._stem(word) in self._synonyms:
                continue
            if not self.has(word) or self._stem(word) not in later:
                new.append(at)
                continue
            found = reached + later.index(self._stem(word))
            reached = found + 1
            if self._belongs_to_another_verb(found, segment):
                new.append(at)
        return new

    def is_only_named(self, new: list[int], segment: Segment) -> bool:
        """To "Shall I book it?", the new word of "book the table" only says what "it" is."""
        text, first = self._text, new[0]
        verbs = [at for at, word in enumerate(text.said) if self.asks_to(word)]
        names_a_thing = not verbs or any(
            not (self._is_plain(text, at) or self.asks_to(text.said[at]))
            for at in range(verbs[0], len(text.said))
        )
        is_object = (
            first - 2 >= segment.start
            and self.asks_to(segment.reply.said[first - 2])
            and segment.reply.is_a("definite", first - 1)
        )
        is_short = new[-1] - first < _LONGEST_NAME and not values_in(segment.reply).certain
        return is_object and is_short and not names_a_thing and not self.undoes

    def _belongs_to_another_verb(self, found: int, segment: Segment) -> bool:
        """ "Delete the logs and keep the backups?" is not restated by "delete the backups"."""
        said, classes = self._text.said, self._language.classes
        verbs = [at for at in range(found + 1) if said[at] in classes["verb"]]
        if len(verbs) < 2 or said[verbs[-1] - 1] not in classes["and"]:
            return False
        return said[verbs[-1]] not in segment.said and any(map(self.asks_to, segment.said))

    def _is_plain(self, reply: ReplyText, at: int) -> bool:
        if reply.is_a("place", at) and reply.said[at].isalpha():  # "that one", not "one seat"
            return (
                at + 1 == len(reply.words)
                or reply.words[at + 1].pause
                or reply.is_a("plain", at + 1)
            )
        if reply.is_a("doing", at):
            return not self.undoes
        return any(reply.is_a(name, at) for name in ("plain", "praise", "liking"))

    def is_contradicted(self, segment: Segment) -> bool:
        """ "Scale it up" against "Scale down?", and "to upstream" against "Push to origin?"."""
        language, said = self._language, segment.said
        stems = set(map(self._stem, said))
        for line in map(language.words, language.file.words["opposites"]):
            sides = {(self._stem(one) in stems, self.has(one)) for one in line}
            if sides == {(True, False), (False, True)}:
                return True
        turning = language.classes["reversing"] | language.classes["stopping_verb"]
        if any(word in turning and not (self.has(word) or self.asks_to(word)) for word in said):
            return True
        return self.has_other_value(segment) or any(
            preposition in self._objects and self._objects[preposition].isdisjoint(objects)
            for preposition, objects in _objects(said, language).items()
            if not objects <= self._synonyms
        )

    def has_other_value(self, segment: Segment) -> bool:
        """Whether the question has a number, a time or a date, and the reply has another."""
        reply = segment.reply
        keys = {key for value in self.values for key in value.as_label}
        kinds = {value.kind for value in self.values}
        return any(
            value.start in segment.span
            and keys.isdisjoint(value.as_said)
            and not self._is_plain(reply, value.start)
            and (value.kind in kinds or (value.kind == "ordinal" and "date" in kinds))
            for value in values_in(reply).all
        )

    def is_strayed_from(self, segment: Segment) -> bool:
        """Whether a yes in the question's own words may yet be for something else."""
        reply = segment.reply
        telling = [at for at in segment.span if not self._is_plain(reply, at)]
        is_denied = any(self._stem(reply.said[at]) in self._denied for at in telling)
        is_turned = any(self.is_about(reply.said[at]) for at in self.new_words(segment))
        has_a_verb = any(map(self.asks_to, segment.said))
        names_it = segment.has_phrase("the_thing") or any(map(self.is_about, segment.said))
        return (
            is_denied  # "send it", to "Don't send the email?"
            or is_turned  # "merge develop into main", to "Merge main into develop?"
            or self._swaps_ends(segment)
            or (self._alters and names_it and not has_a_verb)
            or self.is_contradicted(segment)
            or self._has_inexact_value(segment)
            or self._is_own_deed(segment)
        )

    def _swaps_ends(self, segment: Segment) -> bool:
        """ "To Postgres", against "Switch from Postgres to MySQL?"."""
        ends = set().union(*self._objects.values())
        return any(
            objects & (ends - self._objects.get(preposition, ends))
            for preposition, objects in _objects(segment.said, self._language).items()
        )

    def _has_inexact_value(self, segment: Segment) -> bool:
        """ "€50" is not 50 dollars, nor "5" minus 5 degrees."""
        keys = {key for v in self.values for key, cost in v.as_label.items() if cost < GUESS}
        return bool(keys) and any(
            value.start in segment.span
            and not self._is_plain(segment.reply, value.start)
            and keys.isdisjoint(key for key, cost in value.as_said.items() if cost < GUESS)
            for value in values_in(segment.reply).certain
        )

    def _is_own_deed(self, segment: Segment) -> bool:
        end = segment.opens_with("own_deed")
        return end is not None and any(map(self.asks_to, segment.cut(end).said[:1]))

    def is_echoed_by(self, reply: ReplyText) -> bool:
        """ "Okay, you want two seats" may be our own words."""
        opening = [self._stem(word) for word in reply.said[:_SHORTEST_ECHO]]
        return len(opening) == _SHORTEST_ECHO and any(
            self._stems[at : at + _SHORTEST_ECHO] == opening for at in range(len(self._stems))
        )


@lru_cache(maxsize=16)
def stems_of(words: frozenset[str], language: Language) -> frozenset[str]:
    return frozenset(map(language.stem_of, words))


def _with_synonyms(stems: set[str], language: Language) -> set[str]:
    lines = (*language.file.words["same_verb"], *language.file.words["same_sense"])
    groups = ({*map(language.stem_of, language.words(line))} for line in lines)
    return stems.union(*(group for group in groups if not group.isdisjoint(stems)))


def _objects(said: Sequence[str], language: Language) -> dict[str, set[str]]:
    """For each preposition that gives a direction, the stems of where to or from."""
    classes, objects = language.classes, dict[str, set[str]]()
    articles = classes["determiner"] - classes["pronoun"]
    words = ["", *(word for word in said if word not in articles)]
    for before, preposition, word in zip(words, words[1:], words[2:], strict=False):
        is_thing = not any(word in classes[name] for name in ("plain", "verb", "doing", "praise"))
        is_thing |= before in classes["pronoun"] and word in classes["recipient"]  # "send it to me"
        is_infinitive = (
            before in classes["before_infinitive"] and preposition in classes["infinitive"]
        )
        if (
            preposition in classes["direction"]
            and is_thing
            and word.isalpha()
            and not is_infinitive
        ):
            objects.setdefault(preposition, set()).add(language.stem_of(word))
    return objects


@lru_cache(maxsize=64)
def asked_by(text: str, language: Language) -> QuestionWords:
    return QuestionWords(text, language)
