"""voiceprompt and its two peers. Each hears a clip as one turn, on a simulated clock.

Sound arrives in real time and computing takes what it takes, but nothing sleeps.
"""

import re
import time
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from benchmarks.hearing.trials import MENUS, NUMBERS, Value, question
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.expected import Expected
from voiceprompt.dialogue.question import Heard, Hypothesis, Outcome
from voiceprompt.prompt.answers import ConfirmAnswer, SingleSelectAnswer
from voiceprompt.routing.policy import Policy
from voiceprompt.voice import recognizers
from voiceprompt.voice.audio.samples import RATE, Audio, Samples
from voiceprompt.voice.audio.vad import FRAME_SAMPLES, FRAME_SECONDS, SpeechDetector
from voiceprompt.voice.listening import Listening

_PEER_SILENCE_SECONDS = 1.0
_PEER_YES = ("yes", "yeah", "yep", "yup", "sure", "okay", "ok")
_PEER_NO = ("no", "nope", "nah")


@dataclass(frozen=True)
class Result:
    hypotheses: list[tuple[str, float]] = field(default_factory=list)
    # On the clip's own clock.
    recognized_seconds: float = 0.0
    committed_seconds: float = 0.0
    cpu_seconds: float = 0.0  # of recognition alone


@dataclass(frozen=True)
class Verdict:
    taken: Value = None
    read_back: Value = None


class System(Protocol):
    name: str

    def hear(self, prompt: str, audio: Audio) -> Result: ...

    def judge(self, prompt: str, result: Result) -> Verdict: ...


class Voiceprompt:
    """The live microphone's path. Judging is apart from hearing, so thresholds can be swept."""

    name = "voiceprompt"

    def __init__(self, recognizer: recognizers.Recognizer, policy: Policy) -> None:
        self.recognizer, self.policy = recognizer, policy
        self._questions = {prompt: question(prompt, policy) for prompt in ("confirm", *MENUS)}

    def hear(self, prompt: str, audio: Audio) -> Result:
        metered = _Metered(self.recognizer)
        timeout = self.policy.timeouts.reply_seconds
        listening = Listening(self._questions[prompt], metered, timeout_seconds=timeout)
        heard, clock, recognized, at = None, 0.0, 0.0, 0
        while heard is None:
            frame = audio.samples[at : at + FRAME_SAMPLES]
            at += FRAME_SAMPLES
            calls, started = metered.calls, time.perf_counter()
            heard = listening.feed(np.pad(frame, (0, FRAME_SAMPLES - len(frame))))
            clock = max(clock, at / RATE) + time.perf_counter() - started
            if metered.calls > calls:
                recognized = clock
        found = () if heard.overran else heard.hypotheses
        return Result([(h.text, h.confidence) for h in found], recognized, clock, metered.seconds)

    def judge(self, prompt: str, result: Result) -> Verdict:
        heard = Heard(tuple(Hypothesis(*pair) for pair in result.hypotheses))
        meant = understand(self._questions[prompt], heard)
        match meant.answer:
            case ConfirmAnswer(value=value) | SingleSelectAnswer(selected_id=value):
                return Verdict(value) if meant.outcome is Outcome.ANSWER else Verdict(None, value)
        return Verdict()


class _Metered:
    def __init__(self, recognizer: recognizers.Recognizer) -> None:
        self._recognizer = recognizer
        self.calls, self.seconds = 0, 0.0

    def recognize(self, audio: Audio, expected: Expected) -> tuple[Hypothesis, ...]:
        started = time.process_time()
        hypotheses = self._recognizer.recognize(audio, expected)
        self.calls += 1
        self.seconds += time.process_time() - started
        return hypotheses


class Transcriber(Protocol):
    name: str

    def transcribe(self, prompt: str, samples: Samples) -> str: ...


class Peer:
    """As voice tools commonly do it: wait for a second of silence, and look for a keyword."""

    def __init__(self, transcriber: Transcriber) -> None:
        self.name, self._transcriber = transcriber.name, transcriber

    def hear(self, prompt: str, audio: Audio) -> Result:
        samples = np.pad(audio.samples, (0, 2 * RATE))
        if (end := _end_of_turn(samples)) is None:
            return Result()
        wall, cpu = time.perf_counter(), time.process_time()
        text = self._transcriber.transcribe(prompt, samples[: round(end * RATE)])
        done = end + time.perf_counter() - wall
        return Result([(text, 1.0)], done, done, time.process_time() - cpu)

    def judge(self, prompt: str, result: Result) -> Verdict:
        words = [w for text, _ in result.hypotheses for w in re.findall(r"\w+", text.lower())]
        keywords = _keywords(prompt)
        return Verdict(next((keywords[word] for word in words if word in keywords), None))


def _end_of_turn(samples: Samples) -> float | None:
    last = None
    for count, frame in enumerate(SpeechDetector().feed(samples), start=1):
        if frame.speech:
            last = count
        elif last and (count - last) * FRAME_SECONDS >= _PEER_SILENCE_SECONDS:
            return count * FRAME_SECONDS
    return None


def _keywords(prompt: str) -> dict[str, Value]:
    if prompt not in MENUS:
        return {word: word in _PEER_YES for word in _PEER_YES + _PEER_NO}
    return {
        word: label
        for at, label in enumerate(MENUS[prompt])
        for word in (re.split(r"[\W_]", label.lower())[0], NUMBERS[at], str(at + 1))
    }


class FasterWhisper:
    """The same base model, with the library's defaults: a 30 s window and a beam of 5."""

    name = "faster-whisper"

    def __init__(self, *, threads: int = 0) -> None:
        from faster_whisper import WhisperModel

        recognizers.download("whisper")
        folder = str(recognizers.locate("whisper").folder)
        self._model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=threads)

    def transcribe(self, prompt: str, samples: Samples) -> str:
        segments, _ = self._model.transcribe(samples, language="en")
        return " ".join(segment.text for segment in segments)


class Pocketsphinx:
    """A grammar of the valid replies and nothing else."""

    name = "pocketsphinx"

    def __init__(self) -> None:
        from pocketsphinx import Decoder

        self._decoder: Any = Decoder(lm=None, samprate=RATE, loglevel="FATAL")
        for prompt in ("confirm", *MENUS):
            words = _keywords(prompt) if prompt in MENUS else ("yes", "no")
            known = " | ".join(word for word in words if self._decoder.lookup_word(word))
            self._decoder.add_jsgf_string(prompt, f"#JSGF V1.0; grammar g; public <r> = {known};")

    def transcribe(self, prompt: str, samples: Samples) -> str:
        decoder = self._decoder
        decoder.activate_search(prompt)
        decoder.start_utt()
        decoder.process_raw((samples * 32767).astype(np.int16).tobytes(), full_utt=True)
        decoder.end_utt()
        return str(decoder.hyp().hypstr) if decoder.hyp() else ""
