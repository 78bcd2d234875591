"""Whisper as a recognizer of replies: fitted weights turn its evidence into probabilities."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from voiceprompt.dialogue.expected import Expected
from voiceprompt.dialogue.question import Hypothesis
from voiceprompt.voice.audio.samples import RATE, Audio
from voiceprompt.voice.recognizers.whisper.evidence import VIEWS, Candidate, candidates
from voiceprompt.voice.recognizers.whisper.model import WhisperModel

WEIGHTS = Path(__file__).parent / "weights"

_MOST_GAIN = 2
# A short sound with no likelier text is a click or a breath, and the reply may still come.
_FAINTEST_WORD, _LONGEST_CLICK_SECONDS = 0.15, 1.8  # with its margins
_CERTAIN = 0.999  # 1 is for a typed reply, which no threshold applies to


class WhisperRecognizer:
    def __init__(self, folder: Path, title: str = "") -> None:
        """`title` names the model's weights, if it has any."""
        self._model = WhisperModel(folder)
        record = WEIGHTS / f"{title}.json"
        self._weights = json.loads(record.read_bytes()) if record.exists() else None

    def recognize(self, audio: Audio, expected: Expected) -> tuple[Hypothesis, ...]:
        weights = self._weights if expected.language == "en" else None  # they were fitted on it
        found = candidates(self._model, audio.at(RATE), expected, is_fitted=bool(weights))
        return hypotheses(found, weights)


def hypotheses(found: list[Candidate], weights: dict[str, Any] | None) -> tuple[Hypothesis, ...]:
    if not found:
        return ()
    shares = _fitted(found, weights) if weights else _cautious(found)
    ranked = sorted(zip(shares, found, strict=True), key=lambda pair: -pair[0])
    if shares[-1] > 1 / 2:  # likelier than not, it holds no words
        return ()
    is_short = found[0].features["seconds"] <= math.log(_LONGEST_CLICK_SECONDS)
    if weights and is_short and max(shares[:-1]) < _FAINTEST_WORD:
        return ()
    return tuple(Hypothesis(c.text, _CERTAIN * share) for share, c in ranked if c.text)


def _fitted(found: list[Candidate], weights: dict[str, Any]) -> list[float]:
    """One hidden layer gives each candidate's odds against "none of these"."""
    rows = [[1, *(c.features[name] for name in weights["features"])] for c in found]
    hidden = np.tanh(np.einsum("cf,hf->ch", rows, weights["hidden"]))
    odds = np.exp(np.einsum("ch,h->c", hidden, weights["output"])) * [c.whole for c in found]
    return [min(float(p), _ceiling(c)) for p, c in zip(odds / (1 + odds.sum()), found, strict=True)]


def _ceiling(candidate: Candidate) -> float:
    """The weights may doubt a yes as they like, but not make one of what Whisper barely heard."""
    features = candidate.features
    if features["stray_consent"]:  # too few are recorded to fit on, so both decodes must vouch
        return math.exp(features["first_score"] + features["second_score"])
    if features["consents"]:
        return _MOST_GAIN * math.exp(max(features[f"{view}_score"] for view in VIEWS))
    return 1


def _cautious(found: list[Candidate]) -> list[float]:
    """A reply gets the least that any decode gives it. Free text is judged by its mean token."""
    shares = []
    for candidate in found[:-1]:
        kind = "score" if candidate.features["all_words_known"] else "mean"
        least = min(candidate.features[f"{view}_{kind}"] for view in VIEWS)
        least += candidate.features["second_ending"]
        shares.append(math.exp(least) * candidate.whole)
    shares = [share / max(1, sum(shares)) for share in shares]
    return [*shares, min(found[-1].features["second_no_speech"], 1 - sum(shares))]
