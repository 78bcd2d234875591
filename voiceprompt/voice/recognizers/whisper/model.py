"""Runs a Whisper model with CTranslate2: encode once, then decode as often as is needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from voiceprompt.voice.audio.samples import RATE, Samples
from voiceprompt.voice.recognizers.whisper.spectrogram import log_mel

LONGEST_WINDOW_SECONDS = 30

_MOST_TOKENS = 224
_MOST_HINT_TOKENS = 96
_RIVALS_KEPT = 48
_STATES_PER_SECOND = 50
_SILENCE_SECONDS = (3, 12)  # the part of an encoded window that stands for "nothing more"


@dataclass(frozen=True)
class DecoderStep:
    """The text of the token that was chosen, and of the likeliest ones with their probability."""

    piece: str
    odds: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Decoding:
    text: str
    steps: tuple[DecoderStep, ...]
    ended: bool  # False if the token limit came first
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
        self._end = self._tokenizer.encode("<|endoftext|>", add_special_tokens=False).ids[0]
        first, last = _SILENCE_SECONDS
        burst = np.random.default_rng(0).normal(0, 0.1, RATE // 2).astype(np.float32)
        self._silence = self.encode(burst, window_seconds=last)[first * _STATES_PER_SECOND :]

    def encode(self, samples: Samples, *, window_seconds: float) -> Samples:
        """The cost grows with the window, which Whisper's usual 30 s mostly fills with nothing."""
        window = min(window_seconds, LONGEST_WINDOW_SECONDS)
        features = log_mel(samples, window, self._model.n_mels)
        states: Samples = np.array(self._model.encode(_batch_of(features)), np.float32)[0]
        return states

    def followed_by_silence(self, encoded: Samples) -> Samples:
        """On a short window Whisper repeats itself, for want of the silence that ends a text.

        Silence that was encoded beforehand does as well, for a fraction of a long window's cost.
        """
        room = LONGEST_WINDOW_SECONDS * _STATES_PER_SECOND - len(encoded)
        return np.concatenate([encoded, self._silence[:room]])

    def decode(self, encoded: Samples, *, hint: str = "", most_tokens: int) -> Decoding:
        """Greedy. `hint` is taken as the text that came just before the sound."""
        context = [self._previous, *self._tokens(hint)[:_MOST_HINT_TOKENS]] if hint else []
        prompt = context + self._start
        count = min(most_tokens, _MOST_TOKENS)
        (result,) = self._model.generate(
            _batch_of(encoded),
            [prompt],
            beam_size=1,
            # It yields half of max_length at most, and counts the prompt too.
            max_length=max(2 * count, len(prompt) - 1 + count),
            return_logits_vocab=True,
            return_no_speech_prob=not hint,
        )
        tokens = result.sequences_ids[0]
        steps = tuple(map(self._step, tokens, result.logits[0]))
        return Decoding(self._text(tokens), steps, len(tokens) < count, result.no_speech_prob)

    def _step(self, token: int, logits: object) -> DecoderStep:
        scores = np.array(logits).ravel()
        weights = np.exp(scores - scores.max())
        best = np.argpartition(weights, -_RIVALS_KEPT)[-_RIVALS_KEPT:]
        pieces = [self._text([rival]) for rival in best.tolist()]
        shares = (weights[best] / weights.sum()).tolist()
        return DecoderStep(self._text([token]), tuple(zip(pieces, shares, strict=True)))

    def _tokens(self, text: str) -> list[int]:
        """A label that spells out a control token gets none."""
        ids = self._tokenizer.encode(f" {text}", add_special_tokens=False).ids
        return [id_ for id_ in ids if id_ < self._end]

    def _text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode([token for token in tokens if token < self._end]))


def _batch_of(array: Samples) -> object:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array[None]))
