"""What a dialogue asks its host to do, and what it reports along the way."""

from dataclasses import dataclass

from voiceprompt.dialogue.question import Interpretation, Turn
from voiceprompt.dialogue.view import Status
from voiceprompt.prompt.answers import Answer, Channel
from voiceprompt.routing.router import Route


@dataclass(frozen=True)
class Ask:
    """Say the turn's text, listen, and send back a Reply (or VoiceFailed) with its id."""

    turn: Turn


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Acknowledge:
    """Signal that a spoken answer was taken."""


@dataclass(frozen=True)
class Hush:
    """Stop speaking and listening. If that cuts off a question, say `notice`."""

    notice: str = ""


@dataclass(frozen=True)
class ShowScreen:
    """Something waits on the screen."""


@dataclass(frozen=True)
class StartTimer:
    """Send back TimerDone with this id, after this long. Timers never need cancelling."""

    timer_id: int
    seconds: float


@dataclass(frozen=True)
class Routed:
    """A field got its channel, at the start or when it left the voice."""

    field_id: str
    route: Route


@dataclass(frozen=True)
class Asked:
    """The voice began a question. Whoever performs Ask reports it."""

    field_id: str
    text: str


@dataclass(frozen=True)
class Replied:
    """A reply was heard, or a silence."""

    field_id: str
    interpretation: Interpretation


@dataclass(frozen=True)
class Answered:
    """A field was answered. The person may still change it, until the prompt settles."""

    field_id: str
    answer: Answer
    channel: Channel


@dataclass(frozen=True)
class Settled:
    status: Status


Speech = Ask | Say | Acknowledge
Report = Routed | Asked | Replied | Answered | Settled
Action = Speech | Hush | ShowScreen | StartTimer | Report
