"""The dialogue's transitions, all in one place."""

from collections.abc import Mapping
from typing import assert_never

from voiceprompt.base.errors import Refused
from voiceprompt.dialogue import actions as do
from voiceprompt.dialogue import events as on
from voiceprompt.dialogue import reasons, wording
from voiceprompt.dialogue.asides import aside_in
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.merge import Merge
from voiceprompt.dialogue.question import (
    Ahead,
    Heard,
    Interpretation,
    Outcome,
    Question,
    Stage,
    Turn,
)
from voiceprompt.dialogue.reasons import Reason, ReasonCode
from voiceprompt.dialogue.state import State, Talk
from voiceprompt.dialogue.view import Status
from voiceprompt.dialogue.wording import Notice, Wording
from voiceprompt.prompt.answers import Answer, Channel
from voiceprompt.prompt.fields import Confirm, Field
from voiceprompt.prompt.request import Prompt
from voiceprompt.routing.policy import Policy
from voiceprompt.routing.risk import is_risky_answer
from voiceprompt.routing.router import whole_prompt_reason
from voiceprompt.routing.script import script_of

# Replies that are no misses ("repeat", "wait", one more change) must also come to an end.
MAX_TURNS_A_FIELD = 20


def _patience_seconds(question: Question) -> float:
    timeouts = question.policy.timeouts
    holds_up_an_agent = question.field.is_optional and question.stage is Stage.ASKING
    return timeouts.next_step_seconds if holds_up_an_agent else timeouts.reply_seconds


class Transition:
    """Applies one event to a state, and collects the actions that follow from it."""

    def __init__(self, prompt: Prompt, policy: Policy, state: State) -> None:
        self.prompt, self.policy, self.state = prompt, policy, state
        self.merge = Merge(prompt, state)
        self.actions: list[do.Action] = []

    def start(self, voice_problem: str | None) -> None:
        self.state.talk, self.state.announced = None, None
        self.state.voice_off = voice_problem
        self.state.opening_said = False  # its turn may never have been spoken
        for field in self.prompt.fields:
            self.state.fields[field.id].touch_timer = None
            self.actions.append(do.Routed(field.id, self.merge.route(field)))
        self._show_screen_if_needed()
        self._advance()

    def apply(self, event: on.Event) -> None:
        talk = self.state.talk
        match event:
            case on.Reply(turn_id, heard):
                if talk and talk.turn_id == turn_id:
                    self._reply(talk, heard)
            case on.Supply(turn_id, answer):
                if talk and talk.turn_id == turn_id:
                    self._supply(talk, answer)
            case on.VoiceFailed(turn_id, reason):
                if talk and talk.turn_id == turn_id:
                    self._hand_over(talk, Reason(ReasonCode.VOICE_FAILED, reason))
            case on.VoiceOff(reason):
                self._voice_off(reason)
            case on.AskAloud():
                self._ask_aloud()
            case on.Touch(field_id):
                self._touch(self.merge.field(field_id))
            case on.Edit(field_id, draft):
                self.merge.set_draft(self.merge.field(field_id), draft)
                self._touch(self.merge.field(field_id))
            case on.Submit(revision, answers, notes):
                self._submit(self.merge.submitted(revision, answers), notes or {})
            case on.Cancel(by):
                self._hush(Notice.WITHDRAWN)
                self._cancel(by)
            case on.Withdraw():
                self._hush(Notice.WITHDRAWN)
                self._stop(ReasonCode.TIMED_OUT)
            case on.TimerDone(timer_id):
                for own in self.state.fields.values():
                    if own.touch_timer == timer_id:
                        own.touch_timer = None
            case _:
                assert_never(event)
        self._advance()

    def turn(self, talk: Talk) -> Turn:
        question = self._question(talk)
        return Turn(talk.turn_id, question, talk.text, talk.must_hear_chars, talk.timeout_seconds)

    # What comes next

    def _advance(self) -> None:
        if self.state.status != "open":
            return
        waiting = self.merge.open_fields()
        if not waiting:
            self._settle("answered")
            return
        field, own = waiting[0], self.state.fields[waiting[0].id]
        spoken = self.merge.waits_for_voice(field)
        if self.state.talk and not (spoken and self.state.talk.field_id == field.id):
            self._hush()
        if spoken:
            if self.state.talk is None:
                self._ask(self._begin_talk(field))
        elif not self.state.has_screen:
            self._stop(ReasonCode.VOICE_OFF)
        elif self.merge.on_screen(field) and own.answer is None:
            labels = [each.label for each in waiting if self.merge.on_screen(each)]
            self._announce(field, Notice.ON_SCREEN, *labels)
        elif own.draft:
            self._announce(field, Notice.HELD_BY_EDIT, field.label)

    def _settle(self, status: Status) -> None:
        self.state.status, self.state.talk = status, None
        self.actions.append(do.Settled(status))

    def _stop(self, why: ReasonCode | None) -> None:
        if not self.state.has_screen:  # which would show why
            self.state.stopped_because = why
        self._settle("withdrawn")

    def _cancel(self, by: Channel) -> None:
        self.state.cancelled_by = by
        self._settle("cancelled")

    def _take(self, answers: dict[str, Answer], channel: Channel, notes: Mapping[str, str]) -> None:
        changed = []
        for field_id, answer in answers.items():
            field = self.merge.field(field_id)
            if answer != self.state.fields[field_id].answer:
                self.actions.append(do.Answered(field_id, answer, channel))
            if self.merge.record(field, answer, channel, notes.get(field_id, "").strip()):
                changed.append(field)
        if not changed:
            return
        talk = self.state.talk
        asking_confirm = talk is not None and isinstance(self.merge.field(talk.field_id), Confirm)
        if asking_confirm:
            self._hush()
        if self.merge.reopen_confirms_after(changed[0], channel) or asking_confirm:
            self._say(Notice.ASKING_AGAIN)
            self._show_screen_if_needed()

    # The voice

    def _question(self, talk: Talk) -> Question:
        field = self.merge.field(talk.field_id)
        before, earlier = self.merge.before(field), self.merge.earlier(field)
        return Question(
            self.prompt,
            field,
            self.policy,
            talk.stage,
            talk.proposed,
            previous=before if before in earlier[:1] else None,
            note=talk.note,
            ahead=self._may_be_taken(talk.ahead, field) if talk.stage is Stage.READING_BACK else (),
            earlier=earlier,
            later=self.merge.later(field),
            answers=self.merge.answers(),
        )

    def _may_be_taken(self, ahead: Ahead, asked: Field) -> Ahead:
        """A risky answer waits for its own question, and a field that was touched is left alone."""
        given = dict(ahead)
        return tuple(
            (field.id, field.accept(given[field.id]))
            for field in (self.merge.later(asked) if given else ())
            if field.id in given
            and not is_risky_answer(given[field.id], field, self.policy, self.prompt)
        )

    def _begin_talk(self, field: Field) -> Talk:
        self.state.announced, self.state.last_words = None, ""
        self.state.talk = Talk(field_id=field.id, proposed=self._starting_value(field))
        return self.state.talk

    def _starting_value(self, field: Field) -> Answer | None:
        """Going back to a list or a text goes on from what it was. A choice is made afresh."""
        return self.state.fields[field.id].former if field.IS_EDITED else None

    def _ask(self, talk: Talk, words: Wording | None = None, seconds: float | None = None) -> None:
        talk.turns += 1
        if talk.turns > MAX_TURNS_A_FIELD:
            self._hand_over(talk, reasons.TOO_MANY_TURNS)
            return
        question = self._question(talk)
        words = words or wording.question(question)
        opening = "" if self.state.opening_said else wording.opening(self.prompt, self.policy)
        lead = f"{opening} " if opening else ""
        self.state.opening_said = True
        talk.turn_id = self.state.next_id()
        talk.text, talk.must_hear_chars = lead + words.text, len(lead) + words.must_hear_chars
        talk.timeout_seconds = seconds or _patience_seconds(question)
        self.actions.append(do.Ask(self.turn(talk)))

    def _reply(self, talk: Talk, heard: Heard) -> None:
        question = self._question(talk)
        meant = understand(question, heard)
        self.state.fields[talk.field_id].heard = meant.heard or None
        self.state.last_words = meant.heard or self.state.last_words
        self.actions.append(do.Replied(talk.field_id, meant))
        note = meant.note or (talk.note if meant.answer == talk.proposed else "")
        if meant.answer is not None and meant.hint:
            self.actions.append(do.Say(meant.hint))
        ahead = self._may_be_taken(question.ahead + meant.ahead, question.field)
        match meant.outcome:
            case Outcome.ANSWER if ahead == question.ahead or talk.stage is Stage.CONFIRMING_RISK:
                answer = question.field.accept(meant.answer)
                self._answer(
                    question.field, answer, note, question.ahead * (answer == talk.proposed)
                )
            case Outcome.ANSWER | Outcome.CHECK:
                talk.ahead = ahead
                talk.stage = Stage.CONFIRMING_RISK if meant.risky else Stage.READING_BACK
                talk.proposed, talk.note = question.field.accept(meant.answer), note
                self._ask(talk)
            case Outcome.SILENCE | Outcome.CANCEL if question.field.is_optional:
                self._let_go(talk)
            case Outcome.UNCLEAR if question.field.is_optional and (
                talk.misses or heard.overran or not talk.stage.reads_back
            ):
                self._let_go(talk)  # only what took work to dictate is asked about again
            case Outcome.DICTATE:
                talk.stage = Stage.DICTATING
                self._ask(talk)
            case Outcome.REJECT:
                talk.stage, talk.proposed = Stage.ASKING, self._starting_value(question.field)
                talk.note, talk.ahead = "", ()
                self._miss(talk, meant)
            case Outcome.UNCLEAR if aside := self._for_the_host(question, heard):
                self._stop(aside)
            case Outcome.UNCLEAR | Outcome.SILENCE:
                self._miss(talk, meant)
            case Outcome.REPEAT:
                self._ask(talk)
            case Outcome.HELP:
                self._ask(talk, wording.help(question, meant.hint))
            case Outcome.WAIT:
                self._say(Notice.TAKE_YOUR_TIME)
                self._ask(talk, Wording("", 0), self.policy.timeouts.wait_seconds)
            case Outcome.BACK:
                self._back(talk, meant)
            case Outcome.SCREEN if self.state.has_screen:
                self._hand_over(talk, reasons.ASKED_TO_SEE)
            case Outcome.SCREEN:
                self._say(Notice.NO_SCREEN)
                self._ask(talk)
            case Outcome.CANCEL:
                self._say(Notice.CANCELLED)
                self._cancel("voice")

    def _for_the_host(self, question: Question, heard: Heard) -> ReasonCode | None:
        aside = None if self.state.has_screen else aside_in(question, heard)
        return aside if self.state.hand_back or aside is ReasonCode.ASKED_FOR_PERSON else None

    def _supply(self, talk: Talk, given: Answer) -> None:
        field = self.merge.field(talk.field_id)
        answer = field.accept(given)
        if is_risky_answer(answer, field, self.policy, self.prompt):
            talk.stage, talk.proposed, talk.note = Stage.CONFIRMING_RISK, answer, ""
            self._ask(talk)
        else:
            self._answer(field, answer)

    def _answer(self, field: Field, answer: Answer, note: str = "", ahead: Ahead = ()) -> None:
        self.state.talk = None
        self.actions.append(do.Acknowledge())
        chosen = script_of(field, self.policy).entries.get(getattr(answer, "selected_id", ""))
        if chosen and not ahead and len(self.merge.open_fields()) > 1:
            # Naming the choice lets the person correct a mishearing while they still can.
            self._say(Notice.TAKEN, chosen.label)
        self._take({field.id: answer, **dict(ahead)}, "voice", {field.id: note})

    def _miss(self, talk: Talk, meant: Interpretation) -> None:
        talk.misses += 1
        if talk.misses <= self.policy.dialogue.retries:
            question = self._question(talk)
            self._ask(talk, wording.question(question, attempt=talk.misses, after=meant))
        elif meant.outcome == Outcome.SILENCE:
            self._hand_over(talk, reasons.NO_REPLY)
        else:
            self._hand_over(talk, reasons.NOT_UNDERSTOOD)

    def _back(self, talk: Talk, meant: Interpretation) -> None:
        before = self.merge.before(self.merge.field(talk.field_id))
        field = self.merge.field(meant.field_id) if meant.field_id else before
        if field is None:
            self._say(Notice.NOTHING_BEFORE)
            self._ask(talk)
            return
        self.merge.reopen(field)
        self.state.talk = None
        if self.merge.on_screen(field):
            self.merge.set_draft(field, self.state.fields[field.id].former)
            self.actions.append(do.ShowScreen())
        elif meant.correction is not None:
            talk = self._begin_talk(field)
            talk.stage, talk.proposed = Stage.READING_BACK, field.accept(meant.correction)
            self._ask(talk)

    def _hand_over(self, talk: Talk, reason: Reason) -> None:
        field = self.merge.field(talk.field_id)
        if field.is_optional and reason.code in reasons.GAVE_UP:
            self._let_go(talk)
            return
        self.state.talk = None
        if not self.state.has_screen:
            self._stop(reason.code)
            return
        self._move(field, reason)
        if field.IS_EDITED:
            self.merge.set_draft(field, talk.proposed)  # dictation is too much work to lose
        if self.policy.mode == "whole-prompt":
            together = Reason(ReasonCode.KEPT_TOGETHER, whole_prompt_reason(field.label))
            for other in self.merge.open_fields():
                if not self.merge.on_screen(other):
                    self._move(other, together)
        self.actions.append(do.ShowScreen())
        self._announce(field, Notice.HANDED_OVER, field.label)

    def _let_go(self, talk: Talk) -> None:
        """Ends an optional prompt unanswered."""
        if talk.proposed is not None:
            self._say(Notice.NOTHING_SENT)
        self._settle("withdrawn")

    def _move(self, field: Field, reason: Reason) -> None:
        own = self.state.fields[field.id]
        own.moved_code, own.moved = reason
        self.actions.append(do.Routed(field.id, self.merge.route(field)))

    def _voice_off(self, reason: str) -> None:
        leaving = [field for field in self.merge.open_fields() if not self.merge.on_screen(field)]
        self._hush(Notice.WITHDRAWN)
        self.state.voice_off = reason
        self.actions += [do.Routed(field.id, self.merge.route(field)) for field in leaving]
        if leaving:
            self._show_screen_if_needed()

    def _ask_aloud(self) -> None:
        if not self.merge.can_ask_aloud():
            raise Refused("Nothing here is waiting to be asked aloud.")
        self.state.voice_off = self.state.announced = None
        self.state.opening_said = False
        for own in self.state.fields.values():
            own.moved = own.moved_code = own.touch_timer = None

    def _say(self, notice: Notice, *labels: str) -> None:
        speaks = any(rule.channel == "voice" for rule in self.policy.rules)
        if self.state.voice_off is None and (speaks or not self.state.has_screen):
            self.actions.append(do.Say(wording.notice(notice, self.policy, *labels)))

    def _announce(self, field: Field, notice: Notice, *labels: str) -> None:
        if self.state.announced != field.id:
            self.state.announced = field.id
            self._say(notice, *labels)

    def _hush(self, notice: Notice | None = None) -> None:
        self.state.talk = None
        self.actions.append(do.Hush(wording.notice(notice, self.policy) if notice else ""))

    # The screen

    def _touch(self, field: Field) -> None:
        own = self.state.fields[field.id]
        if own.answer is None and own.draft is None and not self.merge.on_screen(field):
            own.touch_timer = self.state.next_id()
            seconds = self.policy.timeouts.touched_seconds
            self.actions.append(do.StartTimer(own.touch_timer, seconds))

    def _submit(self, answers: dict[str, Answer], notes: Mapping[str, str]) -> None:
        if self.state.talk is None or self.state.talk.field_id in answers:
            self._hush(Notice.WITHDRAWN)
        self._take(answers, "screen", notes)

    def _show_screen_if_needed(self) -> None:
        if self.state.has_screen and any(
            self.merge.on_screen(field) or self.state.fields[field.id].draft
            for field in self.merge.open_fields()
        ):
            self.actions.append(do.ShowScreen())
