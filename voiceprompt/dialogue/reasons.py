"""Why a field that the policy would have spoken is on the screen, or was left unanswered.

Programs branch on the code, and people read the sentence. Hooks read these too, so this module
imports nothing of ours.
"""

from enum import StrEnum
from typing import NamedTuple


class ReasonCode(StrEnum):
    NO_REPLY = "no_reply"
    NOT_UNDERSTOOD = "not_understood"
    TOO_MANY_TURNS = "too_many_turns"
    ASKED_TO_SEE = "asked_to_see"
    KEPT_TOGETHER = "kept_together"
    VOICE_FAILED = "voice_failed"
    VOICE_OFF = "voice_off"
    UNSENT_DRAFT = "unsent_draft"
    # These end a prompt that has no screen.
    ASKED_FOR_PERSON = "asked_for_person"
    ASKED_A_QUESTION = "asked_a_question"
    TIMED_OUT = "timed_out"


class Reason(NamedTuple):
    code: ReasonCode | None  # None if the policy chose the screen
    text: str


NO_REPLY = Reason(ReasonCode.NO_REPLY, "No reply was heard.")
NOT_UNDERSTOOD = Reason(ReasonCode.NOT_UNDERSTOOD, "The reply was not understood.")
NEARBY_TALK = Reason(ReasonCode.NOT_UNDERSTOOD, "There was talk in the room.")
TOO_MANY_TURNS = Reason(ReasonCode.TOO_MANY_TURNS, "The conversation went on without an answer.")
ASKED_TO_SEE = Reason(ReasonCode.ASKED_TO_SEE, "You asked to see it.")
UNSENT_DRAFT = Reason(ReasonCode.UNSENT_DRAFT, "What you entered is there, not yet sent.")

GAVE_UP = frozenset({ReasonCode.NO_REPLY, ReasonCode.NOT_UNDERSTOOD, ReasonCode.TOO_MANY_TURNS})
