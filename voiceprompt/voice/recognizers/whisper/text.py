"""Reads what Whisper decoded: its words, its loops, and how sure it was of each piece."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from rapidfuzz import fuzz

from voiceprompt.voice.recognizers.whisper.model import Decoding

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELT = {str(number): word for number, word in enumerate(_NUMBERS.split())}
_LEAST_LIKENESS = 75  # percent: more than "little" is like "latte". The decoder judges the result.
_SHORTEST_MENDED = 5  # letters. A shorter name is that like too many words.


@lru_cache(maxsize=16_384)
def letters(text: str) -> str:
    """A text without the case, marks and spaces that its sound does not have."""
    spelt = re.sub(r"[0-9]+", lambda digits: _SPELT.get(digits[0], digits[0]), text.lower())
    return re.sub(r"[\W_]", "", spelt)


def words_of(text: str) -> list[str]:
    return [word for word in map(letters, text.split()) if word]


def is_number(text: str) -> bool:
    return text in _SPELT.values()


def with_names(text: str, names: tuple[str, ...]) -> str:
    """The text with each run of words that is much like a name replaced by it."""
    words = re.findall(r"[^\s-]+", text)
    keys = list(map(letters, words))
    matches = sorted(
        # Of "coffee" and "iced coffee", "ice coffee" is nearer to the one that explains more of it.
        (-likeness * len(letters(name)) ** 0.5, start, end, name, likeness)
        for name in names
        if len(letters(name)) >= _SHORTEST_MENDED
        for start in range(len(words))
        for end in range(start + 1, min(start + len(name.split()) + 2, len(words)) + 1)
        if (likeness := fuzz.ratio("".join(keys[start:end]), letters(name))) >= _LEAST_LIKENESS
    )
    used: set[int] = set()
    mended = list(words)
    for _, start, end, name, likeness in matches:
        if used.isdisjoint(range(start, end)):
            used.update(range(start, end))
            if likeness < 100:
                mended[start:end] = [name] + [""] * (end - start - 1)
    return text if mended == words else " ".join(filter(None, mended))


def first_words(decoding: Decoding) -> dict[str, float]:
    """The probability of each word as the first, however it is written: "Two", "two" or "2"."""
    shares: dict[str, float] = defaultdict(float)
    for piece, share in decoding.steps[0].odds:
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
            return replace(decoding, steps=decoding.steps[: places[period]], ended=True)
    return decoding


def piece_shares(decoding: Decoding) -> list[float]:
    """For each piece of a word, the probability of it and of other ways to spell the same."""
    pieces = [letters(step.piece) for step in decoding.steps]
    shares = []
    for at, step in enumerate(decoding.steps):
        if chosen := pieces[at]:
            rest = "".join(pieces[at:])
            rivals = ((letters(piece), share) for piece, share in step.odds)
            # A rival shorter than the chosen piece is often another word: "no" for "not".
            shares.append(sum(p for r, p in rivals if len(r) >= len(chosen) and rest.startswith(r)))
    return shares


def ending_share(decoding: Decoding, pieces: int) -> float:
    """The probability that only marks, or a loop, follow the first `pieces` pieces of words."""
    places = [at for at, step in enumerate(decoding.steps) if letters(step.piece)][:pieces]
    harmless, share = ("", letters(decoding.steps[0].piece)), 1.0
    for step in decoding.steps[places[-1] + 1 if places else 0 :]:
        share *= sum(p for piece, p in step.odds if letters(piece) in harmless)
        if letters(step.piece):
            return share if letters(step.piece) not in harmless else 0.0  # "yes, yes, no"
    return share if decoding.ended else 0.0
