"""Keys under which written words and heard words meet, however each was spelt or divided."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import jellyfish

from voiceprompt.language import Language
from voiceprompt.language.numbers import digit_runs
from voiceprompt.language.speech import heard_words
from voiceprompt.language.words import Word

VARIANT = 0.04  # the cost of a homophone, another ending or another way to say a name
GUESS = 1.5  # the cost of a word that only resembles the written one
_MOST_JOINED = 6
_SHORTEST_CLIPPING = 4


Key = tuple[int, str, float]  # where the words end, their key, and what matching on it costs


def written_keys(parts: Sequence[str], start: int, language: Language) -> Iterator[Key]:
    """The keys of a label's or a draft's words from `start`: "hot fix" is also "hotfix"."""
    joined = ""
    for end in range(start + 1, min(start + _MOST_JOINED, len(parts)) + 1):
        if joined[-1:].isdecimal() and parts[end - 1].isdecimal():
            break
        joined += parts[end - 1]
        yield end, joined, 0.0
        if end - start <= 2:
            yield from ((end, key, VARIANT) for key in _variants(joined, language))
        for rank, form in enumerate(language.pronunciations.get(joined, ())):
            yield end, "".join(heard_words(form, language)), VARIANT if rank else 0.0
        for form in language.file.mishearings.get(joined, ()):
            yield end, "".join(heard_words(form, language)), GUESS


def heard_keys(words: Sequence[Word], start: int, language: Language) -> list[Key]:
    runs = [(start, ""), *digit_runs(words, start, language)]
    keys = [(end, digits, 0.0) for end, digits in runs[1:]]
    pieces = [later[len(earlier) :] for (_, earlier), (_, later) in pairwise(runs)]
    for count in range(2, len(runs)):  # "three eleven" is 3.11, and "eight oh five" 8:05
        first, *rest = pieces[:count]
        dotted = {".".join([first, *rest]), f"{first}.{''.join(rest)}"}
        keys += [(runs[count][0], key, VARIANT) for key in sorted(dotted)]
    joined = ""
    for end, word in enumerate(words[start : start + _MOST_JOINED], start + 1):
        text = str(language.file.numbers.get(word.text, word.text))
        if joined and (word.pause or (joined[-1].isdecimal() and text.isdecimal())):
            break
        joined += text
        keys.append((end, joined, 0.0))
        if end - start <= 2:
            keys += [(end, key, 0.0) for key in _variants(joined, language)]
    return keys


def _variants(word: str, language: Language) -> tuple[str, str]:
    return sound_key(word, language), stem_key(word, language)


def sound_key(word: str, language: Language) -> str:
    return f"~{language.sound_of(word)}"


def stem_key(word: str, language: Language) -> str:
    return f"^{language.stem_of(word)}"


def resembles(heard: str, written: str) -> bool:
    """Whether a recognizer might well have written one word for the other."""
    if len(heard) >= _SHORTEST_CLIPPING and written.startswith(heard):
        return True  # "docker" for Dockerfile
    longest = max(len(heard), len(written))
    if min(len(heard), len(written)) < 3 or abs(len(heard) - len(written)) > 2:
        return False
    distance = jellyfish.damerau_levenshtein_distance(heard, written)
    if distance == 1:
        return longest >= 4
    if distance == 2 and longest >= 7 and heard[0] == written[0]:
        return True
    if distance > longest / 2 or not (heard + written).isascii():
        return False
    return jellyfish.metaphone(heard) == jellyfish.metaphone(written)
