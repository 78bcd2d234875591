"""What a reply means at each stage of a question."""

from collections.abc import Sequence
from dataclasses import replace

from voiceprompt.base.errors import Refused
from voiceprompt.dialogue.fields import wording_of
from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.subject import is_dictation, second_word, starting_value
from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.dictation import dictated, digits_in
from voiceprompt.dialogue.understanding.fields import confirm, dispatch, single_select
from voiceprompt.dialogue.understanding.fields.changes import Proposal, changes_in
from voiceprompt.dialogue.understanding.fields.confirm import ConfirmSlots
from voiceprompt.dialogue.understanding.grammar.items import ItemSlots
from voiceprompt.dialogue.understanding.grammar.parser import Clause, Filling, Slots, parse
from voiceprompt.dialogue.understanding.grammar.reply import (
    ReplyText,
    Unclear,
    UnknownWords,
    prepare,
)
from voiceprompt.dialogue.understanding.grammar.values import values_in
from voiceprompt.dialogue.understanding.remarks import command_beside_a_remark
from voiceprompt.dialogue.understanding.sentences.choosing import Choosing
from voiceprompt.dialogue.understanding.sentences.segments import is_readable
from voiceprompt.dialogue.understanding.sentences.stance import (
    may_mean_otherwise,
    stance_in_sentence,
)
from voiceprompt.dialogue.understanding.yes_no import DOUBTFUL, SURE_ENOUGH, Side, Stance
from voiceprompt.prompt.answers import (
    Answer,
    ConfirmAnswer,
    EditTextAnswer,
    MultiSelectAnswer,
    SingleSelectAnswer,
)
from voiceprompt.prompt.fields import Confirm, EditText, SingleSelect
from voiceprompt.routing.risk import is_risky_answer

_BARE_COMMANDS = (*yes_no.COMMANDS, "dictate", "filler", "correction")
_SECOND_WORD = ("second_word", *yes_no.MEANINGS)


class _SecondWord(Slots):
    def __init__(self, reply: ReplyText, word: str) -> None:
        super().__init__(reply)
        self._words = reply.language.words(word)

    def find(self, slot: str, start: int) -> Sequence[Filling]:
        end, endings = start + len(self._words), self.reply.language.classes["ending"]
        said, word = "".join(self.reply.said[start:end]), "".join(self._words)
        fits = said == word or (said.startswith(word) and said[len(word) :] in endings)
        return [Filling(end, word, -0.5)] if slot == "word" and fits else []


def _renamed(clauses: Sequence[Clause], old: str, new: str) -> list[Clause]:
    return [clause._replace(meaning=new) if clause.meaning == old else clause for clause in clauses]


class Reading:
    """One reply to one question. Its methods raise Unclear where they find no meaning."""

    def __init__(self, question: Question, reply: ReplyText) -> None:
        self._question, self._field, self._reply = question, question.field, reply
        self._reading_back = question.stage is Stage.READING_BACK
        shown = self._field.presentation
        self._asked = (shown and shown.spoken) or self._field.label

    def meaning(self) -> Interpretation:
        if is_dictation(self._question):
            return self._dictation()
        if self._question.stage is Stage.CONFIRMING_RISK:
            return self._second_word()
        if self._reading_back and (verdict := self._plain_verdict()):
            return verdict
        clauses, slots = dispatch.parse_for(self._question, self._reply)
        if self._reply.asks and [clause.meaning for clause in clauses] == ["correction"]:
            return self._is(Outcome.REPEAT)  # "Sorry?"
        if isinstance(slots, ConfirmSlots):
            return self._confirm(clauses, slots)
        if not clauses:
            other = isinstance(self._field, SingleSelect) and self._field.allow_other
            raise UnknownWords(self._reply.language.say("hint_other") if other else "")
        own = dispatch.own_meanings(self._field)
        last = max((at for at, clause in enumerate(clauses) if clause.meaning in own), default=None)
        if last is None:
            return self._without_changes(clauses, slots)
        if command := yes_no.command_in(clauses[last:]):
            return self._is(command)
        try:
            return self._change(clauses, changes_in(clauses, own, self._reply), slots)
        except Unclear as unclear:
            if (
                isinstance(slots, ItemSlots) and slots.guesses
            ):  # so the words were not known after all
                raise UnknownWords(unclear.hint) from None
            raise

    def sentence(self) -> Interpretation | None:
        """The meaning of a reply that has words outside every phrase."""
        field, reply = self._field, self._reply
        if self._question.stage is Stage.CONFIRMING_RISK:
            return self._short_of_the_second_word(self._at_a_read_back().sentence())
        if isinstance(field, Confirm):
            return self._confirm_sentence(field)
        may_choose = field.choices and is_readable(reply) and not command_beside_a_remark(reply)
        if may_choose and (proposal := Choosing(self._question, reply).proposal()):
            return self._chosen(proposal)
        found = self._reading_back and stance_in_sentence(Slots(reply), field.label)
        if not found or found.firmness < SURE_ENOUGH:
            return None
        if found.side is Side.NO:
            return self._is(Outcome.REJECT, found.firmness)
        return self._take_proposed(found.firmness)

    def second_look(self) -> Interpretation | None:
        """For known phrases that don't go together: "no, that's all I need"."""
        reply, meant = self._reply, self.sentence()
        if meant is None or meant.answer is None:
            return meant
        if meant.answer == ConfirmAnswer(value=False):
            opens = reply.language.phrase_ends(("plain_no", "declining"), reply.said, 0)
            return meant if opens and not meant.doubtful else None
        if isinstance(self._field, Confirm):
            is_whole = not reply.asks and not reply.is_a("unfinished", len(reply.words) - 1)
            is_suggested = reply.suggested == meant.answer and not meant.risky
            return self.offer(meant.answer, DOUBTFUL) if is_whole and is_suggested else None
        # "To" and "for" may have been taken for places: "I'm trying to find a dentist".
        has_a_number = not reply.language.file.misheard_numbers.keys().isdisjoint(reply.said[1:])
        return meant if has_a_number or values_in(reply).certain else None

    def _confirm_sentence(self, field: Confirm) -> Interpretation | None:
        slots = ConfirmSlots(self._reply, field)
        found = None if slots.has_crossed_labels() else stance_in_sentence(slots, self._asked)
        if found is None or found.side is Side.NO:
            return found and self._answer_with(found)
        # One of our own requests runs as it stands, so words beside a yes would be lost.
        if found.says_more and field.presentation:
            return None
        if self._reading_back and self._question.proposed == ConfirmAnswer(value=False):
            return None
        if slots.action.stops:
            found = found._replace(firmness=DOUBTFUL)
        meant = self._answer_with(found)
        return None if meant.risky and found.is_guess else meant

    def _chosen(self, proposal: Proposal) -> Interpretation:
        check = self._reading_back or not isinstance(self._field, SingleSelect)
        meant = self.offer(proposal.answer, proposal.firmness, check=check)
        return replace(meant, note=dictated(self._reply)) if proposal.says_more else meant

    def _dictation(self) -> Interpretation:
        reply, field = self._reply, self._field
        if clauses := parse((*_BARE_COMMANDS, "stop", "clear"), Slots(reply)):
            meanings = [clause.meaning for clause in clauses]
            if command := yes_no.command_in(clauses):
                return self._is(command)
            if meanings in (["dictate"], ["stop"]):
                return self._is(Outcome.DICTATE if meanings == ["dictate"] else Outcome.CANCEL)
        if isinstance(field, EditText):
            empty = [clause.meaning for clause in clauses] == ["clear"]
            text = "" if empty else digits_in(reply) or dictated(reply)
            return self.offer(EditTextAnswer(text=text), check=True)
        own = single_select.own_answer(digits_in(reply) or dictated(reply))
        if isinstance(value := starting_value(self._question), MultiSelectAnswer):
            return self.offer(value.model_copy(update={"other_text": own.other_text}), check=True)
        return self.offer(own, check=True)

    def _second_word(self) -> Interpretation:
        question, reply = self._question, self._reply
        clauses = parse(_SECOND_WORD, _SecondWord(reply, second_word(question, reply.language)))
        if yes_no.is_coherent(clauses, reply) and any(c.meaning == "second_word" for c in clauses):
            as_yes = _renamed(clauses, "second_word", "yes")
            found = yes_no.stance_of(as_yes, reply)
            if command := yes_no.command_in(as_yes):
                return self._is(command)
            if found and found.side is Side.YES and found.firmness >= SURE_ENOUGH:
                return Interpretation(
                    Outcome.ANSWER, reply.text, 1.0, self._valid(question.proposed)
                )
        meant = self._at_a_read_back().meaning()
        return self._short_of_the_second_word(meant) or meant

    def _at_a_read_back(self) -> "Reading":
        return Reading(replace(self._question, stage=Stage.READING_BACK), self._reply)

    def _short_of_the_second_word(self, meant: Interpretation | None) -> Interpretation | None:
        """Anything else means what it would at a read-back, but can't approve."""
        if meant is None:
            return None
        if meant.answer is not None and meant.answer == self._valid(self._question.proposed):
            raise Unclear(self._reply.language.say("hint_second_word"))
        refused = meant.outcome is Outcome.REJECT or meant.answer == ConfirmAnswer(value=False)
        if refused and isinstance(self._field, Confirm):
            no = self.offer(ConfirmAnswer(value=False), meant.confidence)
            return replace(no, note=meant.note)
        return meant

    def _plain_verdict(self) -> Interpretation | None:
        """At a read-back, yes and no are about what was read, even if an option has that name."""
        slots = (
            ConfirmSlots(self._reply, self._field)
            if isinstance(self._field, Confirm)
            else Slots(self._reply)
        )
        clauses = _renamed(parse(("agreement", *yes_no.MEANINGS), slots), "agreement", "loose_yes")
        if not yes_no.is_coherent(clauses, self._reply) or yes_no.command_in(clauses):
            return None
        if any(clause.slots.keys() - {"topic"} for clause in clauses):
            return None
        # "I heard a no. Is that what you meant?" "No, I meant yes."
        if isinstance(self._field, Confirm) and any(c.meaning == "correction" for c in clauses):
            return None
        found = yes_no.stance_of(clauses, self._reply)
        if found is None:
            return None
        if found.side is Side.NO:
            return self._is(Outcome.REJECT, found.firmness)
        return self._take_proposed(found.firmness)

    def _take_proposed(self, firmness: float) -> Interpretation:
        if firmness < SURE_ENOUGH:
            raise Unclear
        return self._unless_second_word(self.offer(self._question.proposed, firmness))

    def _confirm(self, clauses: Sequence[Clause], slots: ConfirmSlots) -> Interpretation:
        if command := yes_no.command_in(clauses):
            return self._is(command)
        found = confirm.stance_on(clauses, slots)
        if found is None and not clauses:
            language = self._reply.language
            has_a_yes = language.phrase_ends(tuple(yes_no.YES), self._reply.said, 0)
            raise UnknownWords(language.say("hint_plain_answer") if has_a_yes else "")
        if found is None:
            raise Unclear
        return self._answer_with(found)

    def _answer_with(self, found: Stance) -> Interpretation:
        answer = ConfirmAnswer(value=found.side is Side.YES)
        changed = self._reading_back and self._question.proposed != answer
        if answer.value:
            label = self._field.confirm_label if isinstance(self._field, Confirm) else ""
            check = changed or may_mean_otherwise(self._reply, self._asked, label)
            meant = self._unless_second_word(self.offer(answer, found.firmness, check=check))
        elif changed:
            meant = self._is(Outcome.REJECT, found.firmness)
        elif found.is_guess:
            meant = self.offer(answer, found.firmness)
        else:
            meant = Interpretation(Outcome.ANSWER, self._reply.text, found.firmness, answer)
        return replace(meant, note=dictated(self._reply)) if found.says_more else meant

    def _unless_second_word(self, meant: Interpretation) -> Interpretation:
        """The second word can't be the first too, or a stutter would give both."""
        if meant.risky:
            word = second_word(self._question, self._reply.language)
            clauses = parse(_SECOND_WORD, _SecondWord(self._reply, word))
            if clauses and not any(clause.meaning in yes_no.YES for clause in clauses):
                raise Unclear(self._reply.language.say("hint_yes_first"))
        return meant

    def _without_changes(self, clauses: Sequence[Clause], slots: Slots) -> Interpretation:
        """A reply with only general phrases, to a field that is no confirm."""
        meanings = {clause.meaning for clause in clauses}
        found = yes_no.stance_of(clauses, self._reply)
        if isinstance(self._field, SingleSelect) and (option := self._option_like(found)):
            return self.offer(option, DOUBTFUL)
        if command := yes_no.command_in(clauses):
            return self._is(command)
        if "stop" in meanings:
            return self._is(Outcome.CANCEL)
        approves = meanings & {"approval", "faint_yes"} and found and found.side is Side.YES
        if found and approves and not isinstance(self._field, SingleSelect):
            return self._keep(found.firmness)
        if self._reading_back and "done" in meanings and found and found.side is Side.YES:
            return self._take_proposed(found.firmness)
        raise Unclear

    def _option_like(self, found: Stance | None) -> SingleSelectAnswer | None:
        """The option that a command or a yes may name: "Cancel the run", or "Yes" for "yeah"."""
        language, replies = self._reply.language, [self._reply]
        if found:
            word = language.say("likely_yes" if found.side is Side.YES else "likely_no")
            replies.append(prepare(word, language))
        for reply in replies:
            for end, item, _ in ItemSlots(reply, self._question).fillings("name", 0):
                if end == len(reply.words) and len(item.ids) == 1 and not self._reply.asks:
                    return SingleSelectAnswer(selected_id=item.ids[0])
        return None

    def _change(
        self, clauses: Sequence[Clause], changes: list[Clause], slots: Slots
    ) -> Interpretation:
        others = {clause.meaning for clause in clauses}.difference(c.meaning for c in changes)
        suggests = self._reply.language.phrase_ends(("wanting",), self._reply.said, 0)
        doubtful = (self._reply.asks and not suggests) or not others.isdisjoint(
            ("hedge", "no", "cancel", "stop")
        )
        if changes[-1].meaning in ("dictate", "other"):
            return self._is(Outcome.DICTATE)
        if changes[-1].meaning == "reset" or (
            changes[-1].meaning == "keep" and self._reading_back and "no" in others
        ):
            return self.offer(
                self._field.initial(), check=self._question.proposed is not None or doubtful
            )
        edits = [clause for clause in changes if clause.meaning != "keep"]
        if not edits:
            if self._reply.asks:
                raise Unclear
            return self._keep(DOUBTFUL if "hedge" in others else 1.0)
        first = clauses.index(edits[0])
        negated = (
            first == 1
            and clauses[0].meaning == "no"
            and not self._reply.words[edits[0].start].pause
        )
        if (
            negated
            and edits[0].meaning == "choose"
            and self._question.proposed is None
            and self._question.previous is None
        ):
            raise Unclear  # "no canary" doesn't choose it
        if any(clause.meaning in ("reset", "dictate") for clause in edits):
            raise Unclear
        answer, firmness, _ = dispatch.apply(self._question, edits, slots)
        if (
            self._reading_back
            and self._valid(answer) == self._question.proposed
            and "yes" in others
            and not doubtful
        ):
            return self._take_proposed(firmness)
        check = self._reading_back or not isinstance(self._field, SingleSelect)
        return self.offer(answer, min(firmness, DOUBTFUL) if doubtful else firmness, check=check)

    def _keep(self, firmness: float) -> Interpretation:
        if self._reading_back:
            return self._take_proposed(firmness)
        value = starting_value(self._question)
        # Nothing selected is more often "not yet chosen" than "none of them".
        check = value != self._field.initial() or value == MultiSelectAnswer(selected_ids=())
        return self.offer(value, firmness, check=check)

    def offer(
        self, answer: Answer | None, firmness: float = 1.0, *, check: bool = False
    ) -> Interpretation:
        question, answer = self._question, self._valid(answer)
        risky = is_risky_answer(answer, question.field, question.policy, question.prompt)
        doubtful = check or firmness < SURE_ENOUGH
        outcome = Outcome.CHECK if doubtful or risky else Outcome.ANSWER
        return Interpretation(outcome, self._reply.text, firmness, answer, risky, doubtful=doubtful)

    def _valid(self, answer: Answer | None) -> Answer:
        try:
            return self._field.accept(answer)
        except Refused:
            hint = wording_of(self._question).broken_limit(answer) if answer else ""
            raise Unclear(hint) from None

    def _is(self, outcome: Outcome, firmness: float = 1.0) -> Interpretation:
        return Interpretation(outcome, self._reply.text, firmness)
