"""Runs a Whisper model with CTranslate2: encode once, then decode as often as is needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from voiceprompt.voice.audio import RATE, Samples
from voiceprompt.voice.recognizers.spectrogram import log_mel

LONGEST_WINDOW_SECONDS = 30

_MOST_TOKENS = 224
_MOST_HINT_TOKENS = 96
_RIVALS_KEPT = 24


@dataclass(frozen=True)
class Step:
    """The token that was chosen, and the probabilities of the likeliest ones."""

    token: int
    odds: dict[int, float]


@dataclass(frozen=True)
class Decoding:
    steps: tuple[Step, ...]  # the last is the end of the text, unless the token limit came first
    no_speech: float


class WhisperModel:
    def __init__(self, folder: Path) -> None:
        # One thread: on a short window a second one saves little, and spins while it waits.
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=1)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        task = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        start = ["<|startoftranscript|>", *task, "<|notimestamps|>"]
        self._start = [self._tokenizer.token_to_id(token) for token in start]
        self._previous = self._tokenizer.token_to_id("<|startofprev|>")
        self.end: int = self._tokenizer.token_to_id("<|endoftext|>")

    def tokens(self, text: str) -> list[int]:
        """A label that spells out a control token gets none."""
        ids = self._tokenizer.encode(f" {text}", add_special_tokens=False).ids
        return [id_ for id_ in ids if id_ < self.end]

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode([token for token in tokens if token < self.end]))

    def encode(self, samples: Samples, *, window_seconds: float) -> Any:
        """The cost grows with the window, which Whisper's usual 30 s mostly fills with nothing."""
        window = min(max(window_seconds, math.ceil(len(samples) / RATE)), LONGEST_WINDOW_SECONDS)
        features = np.ascontiguousarray(log_mel(samples, window, self._model.n_mels)[None])
        return self._model.encode(ctranslate2.StorageView.from_array(features))

    def decode(self, encoded: Any, *, hint: str = "", most_tokens: int) -> Decoding:
        """Greedy. `hint` is taken as the text that came just before the sound."""
        context = [self._previous, *self.tokens(hint)[:_MOST_HINT_TOKENS]] if hint else []
        prompt = context + self._start
        count = min(most_tokens, _MOST_TOKENS)
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=1,
            # It yields half of max_length at most, and counts the prompt too.
            max_length=max(2 * count, len(prompt) - 1 + count),
            return_logits_vocab=True,
            return_no_speech_prob=not hint,
        )
        chosen = [*result.sequences_ids[0], self.end]
        steps = map(_step, chosen, result.logits[0])
        return Decoding(tuple(steps), result.no_speech_prob)


def _step(token: int, logits: Any) -> Step:
    scores = np.array(logits).ravel()
    weights = np.exp(scores - scores.max())
    best = np.argpartition(weights, -_RIVALS_KEPT)[-_RIVALS_KEPT:]
    shares = weights[best] / weights.sum()
    return Step(token, dict(zip(best.tolist(), shares.tolist(), strict=True)))
