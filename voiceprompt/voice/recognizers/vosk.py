"""Vosk as a recognizer of replies: a grammar's result, checked against a free decode."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import vosk
from rapidfuzz import fuzz

from voiceprompt.base import system
from voiceprompt.dialogue.expected import Expected
from voiceprompt.dialogue.question import Hypothesis
from voiceprompt.voice.audio.samples import RATE, Audio, normalized

_UNKNOWN_WORDS = ("[unk]", "<UNK>", "<unk>")
_RIVALS = 8
# How many times likelier a free transcript becomes when the grammar heard the same.
_AGREEMENT_ODDS = 20.0
_AGREED = 0.99
# With one decode's word alone, a reply is read back at best.
_FREE_ONLY = 0.55
_GRAMMAR_ONLY = 0.35
# The grammar's word alone counts if it is spelt much like the free one, or scores almost as well.
_LEAST_LIKENESS = 60
_MOST_SCORE_LOST = 3.0


class VoskRecognizer:
    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-2)
        self._model = vosk.Model(system.path_for_c_library(folder))
        self._takes_grammar = takes_grammar(folder)
        self._unknown = [word for word in _UNKNOWN_WORDS if self._knows(word)]

    def grammar(self, expected: Expected) -> list[str]:
        """Only words that the model knows, and a path for every other sound."""
        replies = [reply.lower() for reply in expected.replies]
        words = sorted(word.lower() for word in expected.words)
        known = [p for p in replies + words if p.split() and all(map(self._knows, p.split()))]
        return [*dict.fromkeys(known), *self._unknown]

    def recognize(self, audio: Audio, expected: Expected) -> tuple[Hypothesis, ...]:
        sound = (normalized(audio.at(RATE).samples) * 32767).astype(np.int16).tobytes()
        free = self._decode(sound, None, _RIVALS)
        if not free or not max(free, key=free.__getitem__):
            return ()
        if not self._takes_grammar and not expected.dictation:
            return _unchecked(free)
        grammar = self.grammar(expected) if self._takes_grammar else []
        fits = self._decode(sound, grammar, 1) if grammar else {}
        fitted, score = next(iter(fits.items()), ("", -math.inf))
        return _weighed(free, fitted, score, dictation=expected.dictation)

    def _knows(self, word: str) -> bool:
        return word.isprintable() and bool(self._model.vosk_model_find_word(word) >= 0)

    def _decode(self, sound: bytes, grammar: list[str] | None, rivals: int) -> dict[str, float]:
        """Transcripts with their log scores."""
        limit = [json.dumps(grammar, ensure_ascii=False)] if grammar else []
        decoder = vosk.KaldiRecognizer(self._model, RATE, *limit)
        decoder.SetMaxAlternatives(rivals)
        # In one piece, so that Vosk's own end of turn can't split the utterance.
        decoder.AcceptWaveform(sound)
        result: dict[str, Any] = json.loads(decoder.FinalResult())
        scores: dict[str, float] = {}
        for rival in result.get("alternatives", []):
            scores.setdefault(" ".join(rival["text"].split()), rival["confidence"])
        return scores


def takes_grammar(folder: Path) -> bool:
    """A model with a ready-made graph, as the large ones have, ignores a grammar silently."""
    return not any((place / "HCLG.fst").exists() for place in (folder, folder / "graph"))


def _unchecked(free: dict[str, float]) -> tuple[Hypothesis, ...]:
    """With no second decode to agree, the doubt of the first counts twice."""
    top = max(free.values())
    odds = {text: math.exp(score - top) for text, score in free.items()}
    total = sum(odds.values())
    ranked = sorted(filter(None, odds), key=odds.__getitem__, reverse=True)
    return tuple(Hypothesis(text, _AGREED * (odds[text] / total) ** 2) for text in ranked)


def _weighed(
    free: dict[str, float], fitted: str, fit: float, *, dictation: bool
) -> tuple[Hypothesis, ...]:
    """A grammar alone forces any sound onto its nearest word, with full confidence."""
    top = max(free.values())
    odds = {text: math.exp(score - top) for text, score in free.items()}
    if fitted and fitted in odds:
        odds[fitted] *= _AGREEMENT_ODDS
    total = sum(odds.values())
    shares = {
        text: weight / total * (_AGREED if text == fitted else _FREE_ONLY)
        for text, weight in odds.items()
        if text
    }
    best = max(shares, key=shares.__getitem__)
    known = fitted and not any(word in fitted for word in _UNKNOWN_WORDS)
    near = fit >= top - _MOST_SCORE_LOST or fuzz.ratio(fitted, best) >= _LEAST_LIKENESS
    if best != fitted and not dictation and known and near:
        shares = {text: share * _GRAMMAR_ONLY for text, share in shares.items()}
        shares[fitted] = shares.get(fitted, 0) + _GRAMMAR_ONLY
    elif best != fitted and dictation:
        # Free text has many near rivals, which differ in a word and are all read back anyway.
        shares = {best: _FREE_ONLY}
    ranked = sorted(shares.items(), key=lambda pair: -pair[1])
    return tuple(Hypothesis(text, share) for text, share in ranked)
