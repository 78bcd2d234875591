"""What happened when a scenario was played. Plain data, which can cross to another process."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from voiceprompt.dialogue.question import Interpretation, Outcome
from voiceprompt.prompt.answers import Response
from voiceprompt.replay.format import ExpectedStatus
from voiceprompt.routing.router import Route

if TYPE_CHECKING:
    from voiceprompt.voice.audio.samples import Audio


@dataclass
class Exchange:
    """What the voice said, and then what the person did."""

    number: int | None  # of the scenario's turn, from 1; None once those have run out
    at_seconds: float
    said: str
    field_id: str | None  # the field that the voice was asking
    act: str = ""
    meant: Interpretation | None = None
    confidence: float = 0.0  # of the meaning, or of the words where they mean nothing
    refusal: str | None = None
    audio: "Audio | None" = None
    expected: str = ""
    failures: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"turn {self.number}" if self.number else "then"


@dataclass
class Conversation:
    routes: dict[str, Route] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # by field id
    exchanges: list[Exchange] = field(default_factory=list)
    last_words: str = ""
    screen_shown: bool = False
    status: ExpectedStatus = "pending"
    ending: str = ""  # why it went no further
    response: Response | None = None  # None if the prompt was refused, or only routed
    seconds: float = 0.0  # how long it would have taken live
    unheard_speech_seconds: float | None = None

    @property
    def said(self) -> str:
        """All that the voice said."""
        parts = [*(exchange.said for exchange in self.exchanges), self.last_words]
        return " ".join(filter(None, parts))

    @property
    def outcomes(self) -> list[Outcome]:
        return [exchange.meant.outcome for exchange in self.exchanges if exchange.meant]
