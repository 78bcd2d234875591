"""A voice made of a host's speech and the transcripts of its recognizer."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from voiceprompt.base.errors import BadInput, Unavailable
from voiceprompt.dialogue.confidence import UNCLEAR_QUIET_SECONDS, quiet_needed_seconds, understand
from voiceprompt.dialogue.expected import takes_free_text
from voiceprompt.dialogue.question import Heard, Interpretation, Outcome, Turn
from voiceprompt.voice.hosted.speech import HostSpeech, Speak, credence, is_part_of

# Waits for the next final transcript.
Listen = Callable[[], Awaitable[str | None]]

# Speech that has given no transcript this long after its end will give none.
TRANSCRIPT_LAG_SECONDS = 2.5
_DETECTOR_LAG_SECONDS = 0.6  # a detector may report the end of speech after its transcript
_MOST_FRAGMENTS = 200
# Pauses between calls of a host's listen(), which might never wait by itself.
_AFTER_WORDS_SECONDS = 0.001
_AFTER_NOTHING_SECONDS = 0.05
_UNCLEAR = Heard(sound=True)


class TranscriptVoice:
    """Implements `Voice` for one person. Use it from one event loop.

    Transcripts come from `listen`, which is called again and again while a prompt speaks,
    or else the host passes them to `hear`.
    """

    def __init__(self, speak: Speak, listen: Listen | None = None) -> None:
        if not (listen is None or callable(listen)):
            raise BadInput(f"listen is an async function, not {type(listen).__name__}.")
        self._speech, self._listen = HostSpeech(speak), listen
        self._activity = _Activity()
        self._reply: _Reply | None = None
        self._listening: asyncio.Task[None] | None = None
        self._floor = asyncio.Lock()
        self._news = asyncio.Event()

    def hear(self, text: str, *, final: bool = True, confidence: float = 1.0) -> None:
        """Takes a transcript. An interim one never answers, but holds the turn open."""
        if not isinstance(text, str):
            raise BadInput(f"A transcript is text, not {type(text).__name__}.")
        if not 0 <= confidence <= 1:
            raise BadInput(f"A confidence is from 0 to 1, not {confidence}.")
        if not text.strip():
            return
        now = _now()
        if final:
            began = self._activity.transcribed(now)
            if self._reply is not None:
                said = self._speech.lately(self._reply.turn)
                self._reply.add(_Fragment(text, confidence, began, now), said)
        else:
            self._activity.interim(now)
        self._news.set()

    def speech_started(self, *, seconds_ago: float = 0.0) -> None:
        """The host's speech detector fired. This dates the transcripts that follow."""
        self._activity.started(_now() - seconds_ago)
        self._news.set()

    def speech_stopped(self) -> None:
        self._activity.stopped(_now())
        self._news.set()

    async def problem(self) -> str | None:
        return None

    @asynccontextmanager
    async def floor(self) -> AsyncIterator[None]:
        async with self._floor:
            if self._listen is None:
                yield
                return
            self._listening = task = asyncio.create_task(self._keep_listening(self._listen))
            task.add_done_callback(lambda _: self._news.set())
            try:
                await self._drain_backlog()
                yield
            finally:
                self._listening = None
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)

    async def say(self, text: str) -> None:
        await self._speech.say(text)

    async def ask(self, turn: Turn) -> Heard:
        self._reply = reply = _Reply(turn, self._activity)
        try:
            if not await self._speech.say(turn.text):
                return _UNCLEAR
            reply.open(_now())
            while True:
                if self._listening is not None and self._listening.done():
                    self._listening.result()  # raises what ended it
                due, heard = reply.verdict()
                if due <= _now():
                    return heard
                self._news.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(due):
                        await self._news.wait()
        finally:
            self._reply = None

    async def acknowledge(self) -> None:
        pass

    async def _keep_listening(self, listen: Listen) -> None:
        while True:
            text = await listen() or ""
            self.hear(text)
            await asyncio.sleep(_AFTER_WORDS_SECONDS if text.strip() else _AFTER_NOTHING_SECONDS)

    async def _drain_backlog(self) -> None:
        """Lets `listen` hand over what was said before the prompt, while no turn can take it."""
        for _ in range(_MOST_FRAGMENTS):
            self._news.clear()
            await asyncio.sleep(_AFTER_NOTHING_SECONDS / 5)
            if not self._news.is_set():
                return
        raise Unavailable("The host's listen() never waits. It should wait for new speech.")


@dataclass(frozen=True)
class _Fragment:
    text: str
    confidence: float
    began: float
    arrived: float


class _Activity:
    """When the person spoke, as far as the host tells. Transcripts trail their speech."""

    def __init__(self) -> None:
        self.is_reported = False
        self.last_sign = -math.inf
        self.untranscribed_since: float | None = None  # speech since the last final transcript
        self._began: float | None = None  # the latest stretch of speech
        self._speaking = False
        self._finals_owed = 0
        self._last_final = -math.inf

    def busy_until(self) -> float:
        """Until when more words may be on their way."""
        if self._speaking:
            return math.inf
        return self.last_sign + TRANSCRIPT_LAG_SECONDS if self._finals_owed else -math.inf

    def started(self, at: float) -> None:
        if not self._speaking:
            self._note_speech(at)
            self._speaking, self._began = True, at
            self._finals_owed += 1

    def stopped(self, now: float) -> None:
        if not self._speaking:
            return
        if self.untranscribed_since is None and now - self._last_final > _DETECTOR_LAG_SECONDS:
            self.untranscribed_since, self._finals_owed = self._began, self._finals_owed + 1
        self._speaking, self.last_sign = False, now

    def interim(self, now: float) -> None:
        self._note_speech(now)
        self._finals_owed = max(self._finals_owed, 1)

    def transcribed(self, now: float) -> float:
        """When the speech behind a final transcript may have begun."""
        self._forget_lapsed(now)
        began = min(at for at in (self.untranscribed_since, self._began, now) if at is not None)
        self.untranscribed_since, self._last_final = None, now
        self._finals_owed = max(self._finals_owed - 1, 0)
        return began

    def _note_speech(self, at: float) -> None:
        self._forget_lapsed(at)
        if self.untranscribed_since is None:
            self.untranscribed_since = at
        self.is_reported, self.last_sign = True, at

    def _forget_lapsed(self, now: float) -> None:
        if not self._speaking and now > self.last_sign + TRANSCRIPT_LAG_SECONDS:
            self.untranscribed_since, self._began, self._finals_owed = None, None, 0


class _Reply:
    """The fragments of one turn's reply, and when the turn may end."""

    def __init__(self, turn: Turn, activity: _Activity) -> None:
        self.turn, self._activity = turn, activity
        self._opened_at = math.inf  # when the question had been heard
        self._fragments: list[_Fragment] = []
        self._understood: tuple[Heard, Interpretation] | None = None  # until a fragment is added
        limits = turn.question.policy.timeouts
        dictation = takes_free_text(turn.question)
        self._longest_seconds = limits.dictation_seconds if dictation else limits.turn_seconds

    def open(self, now: float) -> None:
        self._opened_at = now
        if self._fragments and now - self._fragments[-1].arrived >= UNCLEAR_QUIET_SECONDS:
            heard, _ = self._so_far()
            # It was over well before the question was. Unless it was a command, such as
            # "cancel", the reply is still to come.
            if understand(self.turn.question, heard).outcome is Outcome.UNCLEAR:
                self._fragments.clear()

    def add(self, fragment: _Fragment, said: str) -> None:
        if len(self._fragments) > _MOST_FRAGMENTS:
            return
        if fragment.began < self._opened_at:
            if is_part_of(fragment.text, said, self.turn.question):
                return
        # Once a reply has begun nothing is left out of it: the missing part could be a "no".
        elif not self._fragments:
            if not (theirs := credence(fragment.text, said, self.turn.question)):
                return
            fragment = replace(fragment, confidence=fragment.confidence * theirs)
        self._fragments.append(fragment)
        self._understood = None

    def verdict(self) -> tuple[float, Heard]:
        """When the turn ends unless more is heard, and with what."""
        busy_until = self._activity.busy_until()
        if not self._fragments:
            silent_at = self._opened_at + self.turn.timeout_seconds
            if busy_until <= silent_at:
                return silent_at, Heard()
            return min(busy_until, silent_at + self._longest_seconds), _UNCLEAR
        heard, quiet_seconds = self._so_far()
        quiet_since = max(self._fragments[-1].arrived, self._activity.last_sign, self._opened_at)
        ends_at = max(quiet_since + quiet_seconds, busy_until)
        began = max(self._fragments[0].began, self._opened_at)
        limit = began + self._longest_seconds + TRANSCRIPT_LAG_SECONDS + quiet_seconds
        if ends_at > limit or len(self._fragments) > _MOST_FRAGMENTS:
            return min(limit, ends_at), replace(heard, overran=True)
        # Speech that was never transcribed may have taken the reply back.
        return ends_at, heard if self._activity.untranscribed_since is None else _UNCLEAR

    def _so_far(self) -> tuple[Heard, float]:
        question = self.turn.question
        if self._understood is None:
            text = " ".join(fragment.text.strip() for fragment in self._fragments)
            heard = Heard.from_text(text, min(fragment.confidence for fragment in self._fragments))
            self._understood = heard, understand(question, heard)
        heard, meant = self._understood
        quiet_seconds = quiet_needed_seconds(question, meant)
        if not self._activity.is_reported:
            # We learn of more speech only once it has been said to its end, and transcribed.
            quiet_seconds += question.policy.timeouts.change_of_mind_seconds
        if any(fragment.began < self._opened_at for fragment in self._fragments):
            answers = meant.answer is not None or meant.correction is not None
            heard = _UNCLEAR if answers else replace(heard, early=True)
        return heard, quiet_seconds


def _now() -> float:
    return asyncio.get_running_loop().time()
