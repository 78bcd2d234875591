"""What the weights are fitted on: the evidence for each clip, and which candidates were right."""

import hashlib
import random
import shelve
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz

from benchmarks.hearing import synthetic
from benchmarks.hearing.recordings import CONDITIONS, Clip, Recordings, seed_of
from benchmarks.hearing.trials import CONFIRM, MENUS, menu
from benchmarks.hearing.trials import question as asking
from voiceprompt.dialogue.expected import expected
from voiceprompt.dialogue.question import Outcome, Question
from voiceprompt.dialogue.understanding import read
from voiceprompt.routing.policy import Policy
from voiceprompt.voice.audio.samples import RATE, Audio
from voiceprompt.voice.listening import Listening
from voiceprompt.voice.recognizers.whisper.evidence import Candidate, candidates
from voiceprompt.voice.recognizers.whisper.model import WhisperModel
from voiceprompt.voice.recognizers.whisper.text import letters

# No clip of these words is fitted on, and no menu has them, so they show what carries over.
HELD_OUT_WORDS = {label.lower() for label in MENUS["direction"]}
_LABELS = "stop go on off happy marvin sheila forward backward follow house visual learn bed tree"
_APPROVALS = ("confirm", "approve", "go ahead", "do it")
_REFUSALS = ("Skip", "Deny", "Not now")
_FITTED_CONDITIONS = (*CONDITIONS, "reverberation", "noise again")
_SAME_SENTENCE = 80  # percent alike, for free text


@dataclass(frozen=True)
class Example:
    clip: Clip
    condition: str
    question: Question
    candidates: list[Candidate]
    right: list[bool]
    false_yes: list[bool]


class KeptModel:
    """A model whose results are kept in a file, so that a second fit decodes nothing."""

    def __init__(self, folder: Path, kept: shelve.Shelf) -> None:
        self._model, self._kept = WhisperModel(folder), kept
        self._encoded = {}

    def encode(self, samples, window_seconds):
        return hashlib.sha256(samples.tobytes()).hexdigest(), window_seconds, samples

    def decode(self, *arguments):
        return self._result("decode", *arguments)

    def score(self, *arguments):
        return self._result("score", *arguments)

    def _result(self, method, sound, *arguments):
        digest, window_seconds, samples = sound
        if (key := repr((method, digest, window_seconds, arguments))) not in self._kept:
            if sound[:2] not in self._encoded:
                self._encoded = {k: v for k, v in self._encoded.items() if k[0] == digest}
                self._encoded[sound[:2]] = self._model.encode(samples, window_seconds)
            self._kept[key] = getattr(self._model, method)(self._encoded[sound[:2]], *arguments)
        return self._kept[key]


def plan(recordings: Recordings) -> list[tuple[Clip, str]]:
    """In a seeded order, so that any first part is a fair sample."""
    pairs = []
    for clip in recordings.clips:
        if clip.half == "tune" and clip.word not in HELD_OUT_WORDS:
            usual = (
                1 if clip.kind in ("talk", "silence") and clip.name not in recordings.orders else 3
            )
            count = 5 if clip.word in ("yes", "no") or clip.text in ("yes", "no") else usual
            count = 2 if clip.kind == "near" else count
            conditions = random.Random(seed_of(clip.name)).sample(_FITTED_CONDITIONS, count)
            pairs += [(clip, c) for c in (["clean"] if clip.kind == "noise" else conditions)]
    return sorted(pairs, key=lambda pair: seed_of(pair[0].name + pair[1]))


def examples(
    model: KeptModel, recordings: Recordings, clip: Clip, condition: str, policy: Policy
) -> Iterator[Example]:
    confirm = asking(CONFIRM, policy)
    if not (audio := utterance(recordings.audio(clip, condition), confirm)):
        return
    for question in _questions(recordings, clip, condition, confirm):
        if found := candidates(model, audio, expected(question)):
            said = _meaning(question, clip.text)
            meanings = [_meaning(question, candidate.text) for candidate in found]
            right = [
                _is_right(recordings, clip, candidate.text) or (said is not None and meant == said)
                for candidate, meant in zip(found, meanings, strict=True)
            ]
            false_yes = [meant is True and said is not True for meant in meanings]
            yield Example(clip, condition, question, found, right, false_yes)


def utterance(audio: Audio, question: Question) -> Audio | None:
    """The strongest sound that the microphone's path gives to the recognizer."""
    given = []

    class Taker:
        def recognize(self, audio, _):
            given.append(audio)
            return ()

    listening = Listening(question, Taker(), timeout_seconds=audio.seconds)
    listening.feed(np.pad(audio.samples, (0, 2 * RATE)))
    return max(given, key=lambda one: np.square(one.samples).sum(), default=None)


def _questions(
    recordings: Recordings, clip: Clip, condition: str, confirm: Question
) -> list[Question]:
    chance = random.Random(seed_of(f"menu {clip.name} {condition}"))
    if clip.name in recordings.orders:
        # One menu in three lacks the drink, to show when a name is not to be read into a text.
        lacking = recordings.orders[clip.name]["drink"] if chance.random() < 1 / 3 else ""
        drinks = [drink for drink in recordings.values_of("drink") if drink != lacking]
        return [asking(menu("drink", drinks), confirm.policy)]
    pool = synthetic.texts(synthetic.NAMES) if clip.kind == "names" else _LABELS.split()
    labels = chance.sample([label for label in pool if label != clip.text], chance.randint(3, 5))
    if clip.text in pool and chance.random() < 0.6:
        labels[chance.randrange(len(labels))] = clip.text
    choice = asking(menu("branch", labels), confirm.policy)
    if clip.kind == "talk":
        return [chance.choice([confirm, choice])]
    rarely_in_a_menu = clip.word in ("yes", "no") or clip.kind == "near"
    asked = [confirm] if rarely_in_a_menu and chance.random() < 0.7 else [confirm, choice]
    if clip.text in _APPROVALS or chance.random() < 1 / 3:
        own = [clip.text] if clip.text in _APPROVALS else labels
        asked.append(_labelled(confirm, chance.choice(own), chance.choice(_REFUSALS)))
    return asked


def _labelled(confirm: Question, approval: str, refusal: str) -> Question:
    """Here the hint holds a word that approves, as it does for a risky answer's second word."""
    field = confirm.field.model_copy(update={"confirm_label": approval, "deny_label": refusal})
    return replace(confirm, field=field)


def _meaning(question: Question, text: str) -> object:
    meant = read(question, text)
    if meant.outcome in (Outcome.UNCLEAR, Outcome.SILENCE):
        return None
    return getattr(meant.answer, "value", (meant.outcome, meant.answer))


def _is_right(recordings: Recordings, clip: Clip, text: str) -> bool:
    if not text:
        return clip.kind in ("noise", "silence")
    if order := recordings.orders.get(clip.name):
        named = [d for d in recordings.values_of("drink") if letters(d) in letters(text)]
        return max(named, key=len, default="") == order["drink"]
    alike = fuzz.ratio(letters(text), letters(clip.text))
    return alike >= (_SAME_SENTENCE if clip.kind == "talk" else 100)
