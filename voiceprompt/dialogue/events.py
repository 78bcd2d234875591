"""What can happen to a dialogue."""

from collections.abc import Mapping
from dataclasses import dataclass

from voiceprompt.dialogue.question import Heard
from voiceprompt.prompt.answers import Answer, Channel


@dataclass(frozen=True)
class Reply:
    """The end of a turn. A reply to any turn but the current one is dropped."""

    turn_id: int
    heard: Heard


@dataclass(frozen=True)
class Supply:
    """Ends a turn with a value that the host vouches for. A risky one is still read back."""

    turn_id: int
    answer: Answer


@dataclass(frozen=True)
class VoiceFailed:
    """The turn could not be spoken or heard. Its field moves to the screen."""

    turn_id: int
    reason: str


@dataclass(frozen=True)
class VoiceOff:
    """There is no voice for now (muted, or no device). Every open field moves to the screen."""

    reason: str


@dataclass(frozen=True)
class AskAloud:
    """Ask again by voice whatever left the voice unanswered."""


@dataclass(frozen=True)
class Touch:
    """The person began on a field on the screen, which stops its question."""

    field_id: str


@dataclass(frozen=True)
class Edit:
    """An unsubmitted value, which need not be valid yet. None takes the edit back."""

    field_id: str
    draft: Answer | None


@dataclass(frozen=True)
class Submit:
    """The values that the person set, and the revision of the view that they saw.

    An open field on the screen that is left out takes its draft, or else its default.
    An open spoken field that is left out stays with the voice.
    """

    revision: int
    answers: Mapping[str, Answer]
    notes: Mapping[str, str] | None = None  # words typed beside an answer, by field


@dataclass(frozen=True)
class Cancel:
    by: Channel = "screen"


@dataclass(frozen=True)
class Withdraw:
    """The caller takes the prompt back."""


@dataclass(frozen=True)
class TimerDone:
    timer_id: int


ScreenEvent = Touch | Edit | Submit | Cancel | AskAloud
Event = Reply | Supply | VoiceFailed | VoiceOff | Withdraw | TimerDone | ScreenEvent
