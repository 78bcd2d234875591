"""Reads what Whisper decoded: its words, its loops, and how sure it was of each piece."""

import re
from collections import defaultdict
from dataclasses import replace

from voiceprompt.voice.recognizers.whisper.model import Decoding

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELT = {str(number): word for number, word in enumerate(_NUMBERS.split())}


def letters(text: str) -> str:
    """A text without the case, marks and spaces that its sound does not have."""
    spelt = re.sub(r"[0-9]+", lambda digits: _SPELT.get(digits[0], digits[0]), text.lower())
    return re.sub(r"[\W_]", "", spelt)


def words_of(text: str) -> list[str]:
    return [word for word in map(letters, text.split()) if word]


def is_one_token(decoding: Decoding) -> bool:
    """One short word, once or in a loop, with no sign that another was to follow."""
    pieces = [letters(step.piece) for step in decoding.steps if letters(step.piece)]
    if len(set(pieces)) != 1 or words_of(decoding.text) != pieces:
        return False
    return bool(letters(decoding.steps[0].piece)) and (decoding.ended or len(pieces) > 1)


def first_words(decoding: Decoding) -> dict[str, float]:
    """The probability of each word as the first, however it is written: "Two", "two" or "2"."""
    shares: dict[str, float] = defaultdict(float)
    for piece, share in decoding.steps[0].odds if decoding.steps else ():
        if word := letters(piece):
            shares[word] += share
    return dict(shares)


def without_loop(decoding: Decoding) -> Decoding:
    """The first round of a text that does nothing but repeat itself.

    The last round may be partial only if the token limit cut it: "no, yes, no, yes, no" is no loop.
    """
    places = [at for at, step in enumerate(decoding.steps) if letters(step.piece)]
    pieces = [letters(decoding.steps[at].piece) for at in places]
    for period in range(1, len(pieces) // 2 + 1):
        whole = not (decoding.ended and len(pieces) % period)
        starts_a_word = decoding.steps[places[period]].piece.startswith(" ")
        if whole and starts_a_word and pieces[period:] == pieces[:-period]:
            steps = decoding.steps[: places[period]]
            return replace(decoding, text="".join(s.piece for s in steps), steps=steps, ended=True)
    return decoding


def piece_shares(decoding: Decoding) -> list[float]:
    """For each piece of a word, the probability of it and of other ways to spell the same."""
    pieces = [letters(step.piece) for step in decoding.steps]
    shares = []
    for at, step in enumerate(decoding.steps):
        if pieces[at]:
            rest = "".join(pieces[at:])
            rivals = ((letters(piece), share) for piece, share in step.odds)
            shares.append(sum(p for rival, p in rivals if _spells(rival, pieces[at], rest)))
    return shares


def _spells(rival: str, chosen: str, rest: str) -> bool:
    # A rival shorter than the chosen piece is often another word: "no" for "not".
    return len(rival) >= len(chosen) and rest.startswith(rival)
