"""Options that are chosen in a sentence: by name, by description, by a synonym, or as one's own."""

from voiceprompt.dialogue.question import Question
from voiceprompt.dialogue.subject import starting_value
from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.dictation import dictated
from voiceprompt.dialogue.understanding.fields.changes import Proposal
from voiceprompt.dialogue.understanding.fields.single_select import own_answer
from voiceprompt.dialogue.understanding.grammar.items import PARTIAL, Item, ItemSlots
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText, Unclear
from voiceprompt.dialogue.understanding.grammar.values import values_in
from voiceprompt.dialogue.understanding.sentences.mentions import Named, named_in
from voiceprompt.dialogue.understanding.sentences.restating import stems_of
from voiceprompt.dialogue.understanding.sentences.segments import Segment, segments_of
from voiceprompt.dialogue.understanding.yes_no import DOUBTFUL
from voiceprompt.prompt.answers import MultiSelectAnswer, SingleSelectAnswer
from voiceprompt.prompt.fields import MultiSelect, SingleSelect

_MOST_NEW_WORDS = 3
_MOST_NOUNS = 2
_LONGEST_BARE_NAME = 3
_MOST_DESCRIPTION_CHARS = 500
_TAKING_BACK = ("no", "stop", "cancel", "wait", "idle", "back")


class Choosing:
    """One sentence in reply to a singleSelect or a multiSelect."""

    def __init__(self, question: Question, reply: ReplyText) -> None:
        self._question, self._field, self._reply = question, question.field, reply
        self._slots = ItemSlots(reply, question)
        self._segments = segments_of(reply)
        self.named = named_in(self._segments, self._slots)
        self.wanted = [named for named in self.named if not named.is_ruled_out]

    def proposal(self) -> Proposal | None:
        match self._field:
            case SingleSelect() as field:
                return self._one(field)
            case MultiSelect() as field:
                return self._several(field)
        return None

    def _one(self, field: SingleSelect) -> Proposal | None:
        if field.allow_other and (own := self._own_words()) and self._prefers_own():
            return Proposal(own_answer(own), DOUBTFUL)
        if self.wanted:
            return self._chosen() if self.stands() else None
        if self.named:
            if field.allow_other and (own := self._own_words()):
                return Proposal(own_answer(own), DOUBTFUL)
            left = {option.id for option in field.options}.difference(
                *(n.item.ids for n in self.named)
            )
            is_exception = any(named.segment.has_phrase("any_but") for named in self.named)
            if is_exception and len(left) == 1:
                return Proposal(SingleSelectAnswer(selected_id=left.pop()), DOUBTFUL)
            raise Unclear(self._reply.language.say("hint_ruled_out") if is_exception else "")
        if choice_id := self._hinted_at():
            return Proposal(SingleSelectAnswer(selected_id=choice_id), DOUBTFUL, says_more=True)
        if field.allow_other and (own := self._own_words()):
            return Proposal(own_answer(own), DOUBTFUL)
        return None

    def _chosen(self) -> Proposal | None:
        ids = tuple(set.intersection(*(set(named.item.ids) for named in self.wanted)))
        if not ids:
            raise Unclear(self._reply.language.say("hint_one_only"))
        if not any(map(self._is_meant, self.wanted)):
            return None
        if any(n.value and n.value.unit and self._has_another_unit(n) for n in self.wanted):
            raise Unclear(self._reply.language.say("hint_not_listed"))
        answer = SingleSelectAnswer(selected_id=self._slots.id_of(Item(ids)))
        is_sure = all(map(self._is_sure, self.wanted)) and all(map(self._is_aside, self._others()))
        says_more = any(map(self._new_words, self._segments))
        return Proposal(answer, PARTIAL if is_sure else DOUBTFUL, says_more)

    def _is_aside(self, segment: Segment) -> bool:
        """Whether it leaves the choice alone: "for two people" does, "I want sushi" may not."""
        if not self._new_words(segment):
            return True
        turns = segment.asks or segment.has("negation", "limiting", "another", "disliking")
        turns |= segment.has_phrase("correction", "hedge") or bool(self._slots.values.certain)
        has_a_value = any(value.start in segment.span for value in values_in(self._reply).certain)
        return not turns and (has_a_value or segment.opens_with("because") is not None)

    def _several(self, field: MultiSelect) -> Proposal | None:
        own = self._own_words() if field.allow_other else ""
        meant = any(map(self._is_meant, self.wanted)) or any(n.is_ruled_out for n in self.named)
        meant |= bool(own) and any(named.is_exact for named in self.wanted)
        if not (self.stands() and meant):
            is_a_wish = self._segments[0].opens_with("wanting") is not None
            if is_a_wish and not self.named and (choice_id := self._hinted_at()):
                return Proposal(
                    MultiSelectAnswer(selected_ids=(choice_id,)), DOUBTFUL, says_more=True
                )
            if own and not self.wanted:
                return Proposal(MultiSelectAnswer(selected_ids=(), other_text=own), DOUBTFUL)
            return None
        value = starting_value(self._question)
        before = set(value.selected_ids) if isinstance(value, MultiSelectAnswer) else set()
        wanted = {self._slots.id_of(named.item) for named in self.wanted}
        unwanted = {self._slots.id_of(named.item) for named in self.named} - wanted
        whole = self._segments[0].cut(0, len(self._reply.words))
        if whole.has_phrase("any_but"):
            wanted = {item.id for item in field.items}
        elif not wanted and before.isdisjoint(unwanted):
            return (
                Proposal(MultiSelectAnswer(selected_ids=tuple(before), other_text=own), DOUBTFUL)
                if own
                else None
            )
        elif not wanted or whole.has_phrase("adding"):
            wanted |= before
        answer = MultiSelectAnswer(selected_ids=tuple(wanted - unwanted), other_text=own or None)
        return Proposal(answer, DOUBTFUL, says_more=not own and bool(self._new_words(whole)))

    def stands(self) -> bool:
        """False if a condition or a comparison bears on a choice, or later words take it back."""
        for named in self.wanted:
            if self._has_veto(self._around(named)[0], "comparing"):
                return False
            if named.value is None and self._is_conditional(named):
                return False
        return not any(map(self._takes_back, self._later()))

    def _takes_back(self, segment: Segment) -> bool:
        """ "No sugar" doesn't."""
        end = segment.opens_with(*_TAKING_BACK)
        is_without = end == segment.start + 1 and self._new_words(segment) == [end]
        return (end is not None and not is_without) or segment.has("disliking")

    def _later(self) -> list[Segment]:
        last = self.wanted[-1].segment.end if self.wanted else len(self._reply.words)
        return [segment for segment in self._others() if segment.start >= last]

    def _is_conditional(self, named: Named) -> bool:
        conditions = [s for s in self._others() if s.opens_with("condition") is not None]
        return any(self._has_veto(part, "limiting") for part in (*self._around(named), *conditions))

    def _has_veto(self, part: Segment, word_class: str) -> bool:
        reply = self._reply
        return not part.has_phrase("softener", "ruling_out") and any(
            reply.is_a(word_class, at)
            and not (reply.is_a("counting", at) or reply.is_a("spanning", at) or self._is_asked(at))
            and not part.cut(at, at + 1).has_phrase("hedge", "but")
            for at in part.span
        )

    def _around(self, named: Named) -> tuple[Segment, Segment]:
        segment, words = named.segment, named.words
        return segment.cut(segment.start, words.start), segment.cut(words.end)

    def _others(self) -> list[Segment]:
        return [s for s in self._segments if all(named.segment != s for named in self.named)]

    def _is_meant(self, named: Named) -> bool:
        """Whether the sentence chooses it, and doesn't only have the word: "I went to MIT"."""
        before, after = self._around(named)
        if named.value or self._is_wished_for(named) or before.has_phrase("wanting", "looking_for"):
            return True
        if named.segment.asks or before.opens_with("telling") is not None or before.has("copula"):
            return False
        if self._is_ordered(before):
            return True
        leads = after.opens_with("because", "purpose") is not None
        if leads or after.has_phrase("wanting", "is_wanted"):
            return not self._new_words(before)
        is_alone = not self._new_words(named.segment) and not before.has("and")
        is_on_topic = any(map(self._is_asked, named.segment.span))
        return ((is_alone or is_on_topic) and not after.has("copula")) or after.has("praise")

    def _is_ordered(self, before: Segment) -> bool:
        """ "Brew a large latte": an unknown first word before "a" is the verb of an order."""
        reply = self._reply
        return any(
            reply.is_a("determiner", at)
            and not reply.is_a("definite", at)
            and self._new_words(before.cut(before.start, at)) == [0]
            for at in before.span[1:3]
        )

    def _is_wished_for(self, named: Named) -> bool:
        """ "I'd like the blue one", "my savings account" and "a pool ride is fine"."""
        before, after = self._around(named)
        if before.opens_with("wanting") is not None:
            return True
        is_pleaded = any(segment.has("polite") for segment in self._segments)
        is_framed = before.has("determiner") or is_pleaded or after.has("praise")
        has_verb = before.has("copula") or (after.has("copula") and not after.has("praise"))
        is_talk = has_verb or named.segment.asks or before.opens_with("telling") is not None
        return is_framed and not is_talk and not self._new_words(before)

    def _is_sure(self, named: Named) -> bool:
        before, after = self._around(named)
        segment, is_wished_for = named.segment, self._is_wished_for(named)
        if not named.is_exact or len(named.item.ids) > 1 or segment.has_phrase("hedge"):
            return False
        if self._is_conditional(named) or any(later.has("negation") for later in self._later()):
            return False
        if segment.asks and not (is_wished_for or before.opens_with("looking_for")):
            return False
        if self._is_only_spoken_of(named):
            return False
        new = self._new_words(segment)
        others = [value for value in values_in(self._reply).certain if value.start in new]
        if any(named.value or value.kind != "date" for value in others):
            return False
        new = [at for at in new if not any(v.start <= at < v.end for v in others)]
        if named.value is None:  # "I'd like Redis replaced" has a verb of its own
            is_wished_for |= before.opens_with("looking_for") is not None
            has_a_verb = any(map(self._is_a_verb, new))
            fits = len(new) <= _MOST_NEW_WORDS and len(set(new) & set(before.span)) <= 1
            fits &= named.words.start - 1 not in new  # "Latin American" is not American
            return not new or (is_wished_for and fits and not has_a_verb)
        is_sum = named.value.kind == "number" and (
            before.has("and") or after.has("and", "comparing")
        )
        # "Ruby 2.7" is not Python's.
        if is_sum or (new and (before.opens_with("telling") or named.value.kind == "version")):
            return False
        return len(new) <= (_MOST_NEW_WORDS if is_wished_for else _MOST_NOUNS)

    def _is_only_spoken_of(self, named: Named) -> bool:
        """ "Three is too late" and "I'm busy at three" choose nothing."""
        before, after = self._around(named)
        reply, new = self._reply, self._new_words(named.segment)
        is_praised = after.has("praise", "liking") or after.has_phrase("fitting")
        is_judged = after.opens_with("judging") is not None and not is_praised
        is_told = before.opens_with("own_state") is not None and bool(self._new_words(before))
        return (
            is_judged
            or self._has_another_unit(named)
            or is_told
            or (named.value is None and before.has_phrase("about_one"))
            or any(reply.is_a("hindering", at) for at in new)
        )

    def _has_another_unit(self, named: Named) -> bool:
        """ "Five dollars a year" is no monthly price, but "this month" changes nothing."""
        reply = self._reply
        return any(
            reply.said[at] in reply.language.units and not reply.is_a("definite", max(at - 1, 0))
            for at in self._new_words(named.segment)
        )

    def _is_a_verb(self, at: int) -> bool:
        language = self._reply.language
        verbs = language.classes["verb"] | language.classes["reversing"]
        verbs |= language.classes["stopping_verb"]
        return language.stem_of(self._reply.said[at]) in stems_of(verbs, language)

    def _is_asked(self, at: int) -> bool:
        return self._reply.language.stem_of(self._reply.said[at]) in self._reply.topic

    def _new_words(self, segment: Segment) -> list[int]:
        reply = self._reply
        lead = (
            segment.opens_with(
                "wanting", "looking_for", "filler", "correction", "loose_yes", "yes", "no"
            )
            or 0
        )
        known = ("plain", "praise", "doing", "liking", "minor", "counting", "generic")
        return [
            at
            for at in segment.span
            if at >= lead and not self._is_asked(at)
            if not any(at in named.words.span for named in self.named)
            if not any(reply.is_a(name, at) for name in known)
        ]

    def _suggested_id(self) -> str | None:
        """To a model 3.8 is much like 3.9, and any talk that has a label's word like that label."""
        suggested, slots = self._reply.suggested, self._slots
        if not isinstance(suggested, SingleSelectAnswer) or slots.values.certain:
            return None
        has_a_label = any(
            slots.fillings("mention", at) and not self._reply.is_a("plain", at)
            for at in range(len(self._reply.words))
        )
        return None if has_a_label else suggested.selected_id

    def _requests(self) -> list[Segment]:
        """The segments that ask for something that has no label."""
        instead = [  # "use yarn instead of npm"
            before.cut(before.start, at)
            for before in (self._around(named)[0] for named in self.named[:1])
            for at in before.span[1:]
            if before.cut(at).opens_with("ruling_out") == before.end
        ]
        return [
            segment
            for segment in (*instead[:1], *self._others())
            if self._new_words(segment)
            and not segment.has("negation", "disliking")
            and segment.opens_with("condition", *yes_no.COMMANDS) is None
            and (not segment.asks or segment.opens_with("wanting", "looking_for") is not None)
        ]

    def _hinted_at(self) -> str | None:
        """The option whose description alone has the reply's words, or that the model suggests."""
        requests = [
            segment
            for segment in self._requests()
            if segment.opens_with("wanting", "looking_for") is not None
            or segment.has("praise", "polite")
            or (len(self._new_words(segment)) <= _LONGEST_BARE_NAME and not segment.has("copula"))
        ]
        if any(s.has("negation", "disliking", "another") for s in self._segments[1:]):
            return None
        if not requests:
            is_wish = any(s.opens_with("telling") is None for s in self._requests())
            return self._suggested_id() if is_wish else None
        language, said = self._reply.language, self._reply.said
        new = [said[at] for segment in requests for at in self._new_words(segment)]
        stems = {language.stem_of(word) for word in new if word not in language.classes["place"]}
        fits = []
        for choice in self._field.choices:
            described = language.words((choice.description or "")[:_MOST_DESCRIPTION_CHARS])
            if 2 * len(stems.intersection(map(language.stem_of, described))) > len(stems):
                fits.append(choice.id)
        return fits[0] if len(fits) == 1 else self._suggested_id()

    def _prefers_own(self) -> bool:
        """ "Neither, use yarn" and "dark red" are not the options that they have words of."""
        if self._segments[0].opens_with("other") is not None:
            return True
        return bool(self.named) and not any(
            named.is_exact and named.words.start - 1 not in self._new_words(named.segment)
            for named in self.wanted
        )

    def _own_words(self) -> str:
        """The person's own answer, without the words around it: "neither, use yarn instead"."""
        reply = self._reply
        start, end = self._segments[0].opens_with("other") or 0, reply.end_before_thanks()
        if not start:
            if isinstance(self._field, MultiSelect) or not self.wanted:
                own = self._requests() or self._added_to_a_list()
            else:
                own = [
                    named.segment
                    for named in self.wanted
                    if self._is_meant(named) or len(named.segment.span) <= _LONGEST_BARE_NAME
                ]
            if not own or any(
                s.opens_with(*_TAKING_BACK) == s.end
                for s in self._segments
                if s.start > own[0].start
            ):
                return ""
            start = own[0].start
            end = min([end, *(own[0].end for n in self.named if n.words.start >= own[0].end)])
        whole = self._segments[0].cut(start, len(reply.words))
        after_lead = whole.opens_with("naming") or whole.opens_with("joiner", "plain_no") or start
        if after_lead < whole.end and not reply.is_a("infinitive", after_lead):
            start = after_lead
        if not self._new_words(whole.cut(start)):
            return ""
        text = dictated(reply, start, end)
        return text if ". " in text else text.rstrip(".?")

    def _added_to_a_list(self) -> list[Segment]:
        """ "Lint, and a spelling pass" with no comma."""
        after = self._around(self.named[-1])[1] if self.wanted else None
        joined = after and after.has_phrase("joiner") and after.opens_with("joiner") is not None
        return [after] if after and joined and self._new_words(after) else []
