"""A transcript made ready for reading."""

from dataclasses import dataclass

from voiceprompt.language import Language
from voiceprompt.language.words import Word

MOST_WORDS = 80  # no reply but a dictation is longer


class Unclear(Exception):
    """The reply gives no answer. `hint` is a sentence that says why, or is empty."""

    def __init__(self, hint: str = "") -> None:
        self.hint = hint


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    words: tuple[Word, ...]  # without hesitations and the lead word
    start: int  # where in `text` the reply begins, after any lead word
    language: Language

    @property
    def said(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)

    @property
    def asks(self) -> bool:
        return any(mark in self.text for mark in "?？¿")

    def is_a(self, word_class: str, at: int) -> bool:
        return self.words[at].text in self.language.classes[word_class]


def prepare(
    text: str, language: Language, lead_word: str = "", kept: frozenset[str] = frozenset()
) -> Reply:
    """Raises Unclear if the lead word is missing. A hesitation in `kept` is a word of a label."""
    hesitations = language.classes["hesitation"] - kept
    words: list[Word] = []
    paused = False
    for word in language.split(text):
        if word.text in hesitations:
            paused = paused or word.pause
        else:
            words.append(word._replace(pause=True) if paused else word)
            paused = False
    start = 0
    if lead := language.words(lead_word):
        count = _lead_length(words, lead, language)
        start, words = words[count - 1].end, words[count:]
    return Reply(text, tuple(words), start, language)


def _lead_length(words: list[Word], lead: tuple[str, ...], language: Language) -> int:
    """How many words the lead takes up: "voiceprompt" may be written "voice prompt"."""
    sound = language.sound_of("".join(lead))
    for count in range(1, min(len(lead) + 1, len(words)) + 1):
        if language.sound_of("".join(word.text for word in words[:count])) == sound:
            return count
    raise Unclear(language.say("hint_lead_word", word=" ".join(lead)))
