"""Whisper as a recognizer of replies.

A free decode, which knows nothing of the question, comes first. Where it is unsure, a second
one is hinted with the likely replies. A hint finds its words in almost any sound, so it is
leant on only for replies that approve nothing.
"""

import math
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from statistics import geometric_mean

from rapidfuzz import fuzz

from voiceprompt.dialogue.expected import Expected
from voiceprompt.dialogue.question import Hypothesis
from voiceprompt.voice.audio.samples import RATE, Audio, Samples, normalized
from voiceprompt.voice.recognizers.whisper.model import Decoding, WhisperModel
from voiceprompt.voice.recognizers.whisper.text import (
    first_words,
    is_one_token,
    letters,
    piece_shares,
    without_loop,
    words_of,
)

# Lengths of sound, with its margins, and the tokens that show whether it is a single word.
_GLANCES = ((1.05, 3), (1.5, 5))
_ONE_WORD_SECONDS = 2.5
_SHORT_WINDOW_SECONDS = 2
_LONG_WINDOW_SECONDS = 6
_WIDE_WINDOW_SECONDS = 8
_TOKENS_PER_SECOND = 6

_SURE = 0.9  # a free decode that needs no second opinion
_CERTAIN = 0.999
_WEAK = 0.5
_DOUBTFUL = 0.4
_NO_SPEECH = 0.6
_FAINT = 0.02
_MOST_RIVALS = 6
_MOST_REPLY_WORDS = 7
_SPARE_WORDS = 2

# With this weight, the hinted decode alone can't lift a yes to the shipped threshold.
_HINT_WEIGHT = 0.7
_FAVOURED_HINT_WEIGHT = 0.8
_READ_BACK_WEIGHT = 0.45
_MOST_OVERRULED = 0.1
# The odds of a favoured word against an unexpected one: in a menu, and as the rival of a yes.
_MENU_FAVOUR = 35
_SLIGHT_FAVOUR = 5
# A sound this short holds a click or a scrap of a word, which Whisper completes as it likes.
_SCRAP_SECONDS = 0.58
_SCRAP_TRUST = 0.6
# A mumbled "go ahead" opens like "no", and must be read back rather than taken as a refusal.
_GUESSED_NO_TRUST = 0.7
# Several pieces that make a sensible reply are seldom an accident.
_PHRASE_ODDS = 3
_FREE_TEXT_ODDS = 2
_LEAST_LIKENESS = 60


class WhisperRecognizer:
    def __init__(self, folder: Path) -> None:
        self._model = WhisperModel(folder)

    def recognize(self, audio: Audio, expected: Expected) -> tuple[Hypothesis, ...]:
        found = _Recognition(self._model, audio.at(RATE), expected).shares()
        ranked = sorted(found.items(), key=lambda pair: -pair[1])[:_MOST_RIVALS]
        return tuple(Hypothesis(text, min(share, _CERTAIN)) for text, share in ranked)


class _Recognition:
    """One utterance, decoded no more often than it needs."""

    def __init__(self, model: WhisperModel, audio: Audio, expected: Expected) -> None:
        self._model, self._expected = model, expected
        self._samples, self._seconds = normalized(audio.samples), audio.seconds
        self._hint = " ".join(f"{reply[:1].upper()}{reply[1:]}." for reply in expected.replies)
        self._likely = set(map(letters, expected.replies))
        self._favoured = set(map(letters, expected.favoured))

    def shares(self) -> dict[str, float]:
        """Rival transcripts and their probabilities."""
        trust = _SCRAP_TRUST if self._seconds < _SCRAP_SECONDS else 1
        return {
            text: share if letters(text) in self._favoured else share * trust
            for text, share in self._decoded().items()
        }

    def _decoded(self) -> dict[str, float]:
        glance = self._glance()
        if glance and is_one_token(glance) and (shares := self._one_word(glance, self._short)):
            return shares
        free = self._transcript()
        if not letters(free.text):
            return {}
        brief = self._seconds <= _ONE_WORD_SECONDS
        if brief and is_one_token(free) and (shares := self._one_word(free, self._long)):
            return shares
        return (glance and self._favoured_word(glance, free)) or self._phrase(free)

    @cached_property
    def _short(self) -> Samples:
        return self._model.encode(self._samples, window_seconds=_SHORT_WINDOW_SECONDS)

    @cached_property
    def _long(self) -> Samples:
        window = max(_LONG_WINDOW_SECONDS, self._seconds + 2)
        return self._model.followed_by_silence(
            self._model.encode(self._samples, window_seconds=window)
        )

    def _glance(self) -> Decoding | None:
        """A short window gets the first word as right as a long one does, and no more."""
        tokens = next((count for most, count in _GLANCES if self._seconds <= most), None)
        return self._model.decode(self._short, most_tokens=tokens) if tokens else None

    def _transcript(self, hint: str = "") -> Decoding:
        most_tokens = 3 + round(_TOKENS_PER_SECOND * self._seconds)
        return without_loop(self._model.decode(self._long, hint=hint, most_tokens=most_tokens))

    def _one_word(self, free: Decoding, encoded: Samples) -> dict[str, float]:
        """The first token's rivals, as whole replies. Nothing if a longer name may be meant."""
        unhinted = first_words(free)
        shares = self._completed(unhinted, unhinted)
        sure = any(p >= _SURE and word in self._vocabulary for word, p in shares.items())
        if self._hint and not sure:
            second = self._model.decode(encoded, hint=self._hint, most_tokens=1)
            hinted = self._completed(first_words(second), unhinted)
            best = max(hinted, key=hinted.__getitem__, default="")
            if self._reply_begun_by(best) and shares.get(best, 0) < _WEAK:
                return {}
            shares = self._corroborated(self._pooled(shares, hinted), unhinted)
        mark = "?" if "?" in free.text else ""
        return {
            word if word in self._favoured else word + mark: share
            for word, share in shares.items()
            if share >= _FAINT
        }

    def _corroborated(self, shares: dict[str, float], first: dict[str, float]) -> dict[str, float]:
        """A doubtful yes rises or falls by one more free decode: a wide window errs elsewhere."""
        word = max(shares, key=shares.__getitem__, default="")
        if word not in self._likely - self._favoured or not _DOUBTFUL <= shares[word] < _SURE:
            return shares
        wide = self._model.encode(self._samples, window_seconds=_WIDE_WINDOW_SECONDS)
        free = self._completed(first_words(self._model.decode(wide, most_tokens=1)), first)
        support = free.get(word, 0)
        if support >= max([_DOUBTFUL, *free.values()]):
            rest = {other: share * (1 - support) for other, share in shares.items()}
            return rest | {word: rest[word] + support}
        # A headset takes the hiss off "yes", so a sure "yeah" is no objection.
        if sum(share for other, share in free.items() if other[:2] == word[:2]) >= _SURE:
            return shares
        between = (shares[word] + support) / 2
        return shares | {word: min(shares[word], between, _ceiling(word, free))}

    def _completed(self, words: dict[str, float], free: dict[str, float]) -> dict[str, float]:
        """A word is one token or several: "Conf" counts for "confirm", where that is likelier."""
        shares: dict[str, float] = defaultdict(float)
        for piece, share in words.items():
            reply = self._reply_begun_by(piece)
            whole = len(reply) > len(piece) + 1 and free.get(reply, 0) > free.get(piece, _FAINT)
            shares[reply if whole else piece] += share
        return shares

    def _reply_begun_by(self, piece: str) -> str:
        begun = [reply for reply in self._likely if reply.startswith(piece)]
        return begun[0] if len(begun) == 1 and 1 < len(piece) < len(begun[0]) else ""

    def _favoured_word(self, glance: Decoding, free: Decoding) -> dict[str, float]:
        """Whisper makes a phrase of a word that it can't make out: "and then" for "one"."""
        if not self._favoured or min(piece_shares(free), default=1) >= _WEAK:
            return {}
        shares = self._one_word(glance, self._short)
        opening = words_of(free.text)[0]
        trust = 1 if len(self._favoured) > 1 else _GUESSED_NO_TRUST
        return {
            word: share * trust
            for word, share in shares.items()
            if word in self._favoured and word != opening and share >= _WEAK
        }

    def _pooled(self, free: dict[str, float], hinted: dict[str, float]) -> dict[str, float]:
        others = {
            word: (1 - _HINT_WEIGHT) * free.get(word, 0) + _HINT_WEIGHT * hinted.get(word, 0)
            for word in free | hinted
            if word not in self._favoured
        }
        weight = _FAVOURED_HINT_WEIGHT
        leaning = {
            word: (free.get(word, 0) + 1e-4) ** (1 - weight) * hinted[word] ** weight
            for word in self._favoured & hinted.keys()
        }
        # A favoured word gains on the unexpected ones, and never on another likely reply.
        likely = sum(leaning.values()) + sum(others.get(reply, 0) for reply in self._likely)
        favour = _MENU_FAVOUR if len(self._favoured) > 1 else _SLIGHT_FAVOUR
        total = likely + max(0, 1 - likely) / favour
        favoured = {word: share / total for word, share in leaning.items()}
        room = min(1, (1 - sum(favoured.values())) / (sum(others.values()) or 1))
        return favoured | {w: min(p * room, _ceiling(w, free)) for w, p in others.items()}

    def _phrase(self, free: Decoding) -> dict[str, float]:
        text, share = free.text.strip(), self._confidence(free)
        if not free.ended:  # its end is unknown, and may undo its beginning
            return {text: _FAINT}
        if free.no_speech > _NO_SPEECH and share < _WEAK:
            return {}
        if (share >= _SURE and self._is_sensible(text)) or not self._could_be_likely(text):
            return {text: share}
        hinted = self._transcript(self._hint)
        return self._reconciled(text, share, hinted) if hinted.ended else {text: share}

    def _could_be_likely(self, text: str) -> bool:
        """A hint can't help with a text that is much longer than every likely reply."""
        length = len(words_of(text)) - _SPARE_WORDS
        return any(length <= len(reply.split()) for reply in self._expected.replies)

    def _reconciled(self, text: str, share: float, hinted: Decoding) -> dict[str, float]:
        rival, its_share = hinted.text.strip(), self._confidence(hinted)
        favoured = self._is_favoured(rival)
        if letters(rival) == letters(text):
            either = 1 - (1 - share) * (1 - its_share)
            return {text: either if favoured else (share + its_share) / 2}
        # The hint may mend a name, but not drop a word such as "not".
        mends = favoured and not self._is_sensible(text)
        mends = mends and not set(words_of(rival)) < set(words_of(text))
        alike = fuzz.ratio(letters(rival), letters(text)) >= _LEAST_LIKENESS
        if mends and alike:
            weight = _FAVOURED_HINT_WEIGHT
        elif (mends and share < _SURE) or (alike and self._is_sensible(rival)):
            weight = _READ_BACK_WEIGHT
        else:
            return {text: share}
        return {text: share * (1 - weight * its_share), rival: weight * its_share}

    def _is_favoured(self, text: str) -> bool:
        """People leave out parts of a name: "feature auth" for "feature slash auth"."""
        said = letters(text)
        likeness, nearest = max((fuzz.ratio(said, reply), reply) for reply in self._likely)
        return nearest in self._favoured and likeness >= _LEAST_LIKENESS

    def _confidence(self, decoding: Decoding) -> float:
        if not (shares := piece_shares(decoding)):
            return 0.0
        if len(words_of(decoding.text)) > _MOST_REPLY_WORDS or not self._is_sensible(decoding.text):
            return _raised(geometric_mean(max(share, 1e-6) for share in shares), _FREE_TEXT_ODDS)
        odds = _PHRASE_ODDS if len(shares) > 1 else 1
        return math.prod(_raised(share, odds) for share in shares)

    def _is_sensible(self, text: str) -> bool:
        """Whether every word is one that a reply to this question could use."""
        return self._vocabulary.issuperset(words_of(text))

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(map(letters, self._expected.words))


def _ceiling(word: str, free: dict[str, float]) -> float:
    """A hint may not make "yes" of a clear "guess". It may restore the end that "yeah" lost."""
    rival = max((p for other, p in free.items() if other[:2] != word[:2]), default=0)
    return 1 - rival + _MOST_OVERRULED


def _raised(share: float, odds: float) -> float:
    return odds * share / (odds * share + 1 - share)
