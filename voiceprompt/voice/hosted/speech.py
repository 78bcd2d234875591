"""Speaking through a host's own voice, and knowing that voice when it comes back."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from rapidfuzz import fuzz

from voiceprompt.base.errors import BadInput, Unavailable
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.question import Heard, Question, Stage, Turn
from voiceprompt.language.speech import heard_words, spoken

# Says the text and returns when the sound has ended, with False if it was cut short.
Speak = Callable[[str], Awaitable[object]]

UNCLEAR = Heard(sound=True)

_SENTENCE_END = re.compile(r"(?<=[.?!。？！])\s+")
_ALIKE_PERCENT = 85  # an echo is seldom transcribed letter for letter
_MOST_OF_A_SENTENCE = 0.75
_WORDS_TO_NUMBER = 2
_ECHOES_KEPT = 3
_SLOWEST_START_SECONDS = 20
_SLOWEST_CHARS_A_SECOND = 4


class HostSpeech:
    def __init__(self, speak: Speak) -> None:
        if not callable(speak):
            raise BadInput(f"speak is an async function, not {type(speak).__name__}.")
        self._speak = speak
        self._latest: deque[str] = deque(maxlen=_ECHOES_KEPT)

    def lately(self, turn: Turn) -> str:
        """What may come back through the microphone in this turn."""
        # Someone who dictates may well repeat a sentence of the draft that was just read out.
        return turn.text if turn.question.stage is Stage.DICTATING else " ".join(self._latest)

    async def say(self, text: str) -> bool:
        """True if all of it was played."""
        if not text:
            return True
        self._latest.append(text)
        return await self._play(text)

    @asynccontextmanager
    async def saying_more(self, text: str) -> AsyncIterator[asyncio.Task[bool]]:
        """Goes on from what was just said, until it is over or the block is left."""
        self._latest[-1] += f" {text}"
        saying = asyncio.create_task(self._play(text))
        try:
            yield saying
        finally:
            saying.cancel()
            await asyncio.gather(saying, return_exceptions=True)

    async def _play(self, text: str) -> bool:
        try:
            async with asyncio.timeout(
                _SLOWEST_START_SECONDS + len(text) / _SLOWEST_CHARS_A_SECOND
            ):
                return await self._speak(text) is not False
        except TimeoutError:
            raise Unavailable("The host's voice did not finish speaking.") from None


def question_and_list(turn: Turn) -> tuple[str, str]:
    """What must be heard whole, and the choices after it, over which a reply may come."""
    question, choices = turn.text[: turn.must_hear_chars], turn.text[turn.must_hear_chars :]
    if turn.question.field.choices and question.strip():
        return question.strip(), choices.strip()
    return turn.text, ""


def is_part_of(transcript: str, said: str, question: Question) -> bool:
    """Whether we said these words. That alone is no echo, since replies quote their question."""
    heard, ours = _plain(transcript, question), _plain(said, question)
    if len(heard) > len(ours):
        return fuzz.ratio(heard, ours) >= _ALIKE_PERCENT
    return bool(heard.strip()) and fuzz.partial_ratio(heard, ours) >= _ALIKE_PERCENT


def credence(transcript: str, said: str, question: Question) -> float:
    """How far to believe that a transcript is the person's: 0 for our own words come back."""
    heard = _plain(transcript, question)
    if not _is_echo(heard, said, question):
        return 1.0
    if _quotes_an_entry(heard, question):
        return _either(question)
    return 0.0


def credence_over_list(quote: str, said: str, question: Question, *, is_begun: bool) -> float:
    """The same for words of ours, heard while we list the choices. Only a name may be a reply."""
    is_name = understand(question, Heard.from_text(quote)).answer is not None
    return _either(question) if is_begun or (is_name and credence(quote, said, question)) else 0.0


def _either(question: Question) -> float:
    """It may be the person's or an echo, so it is read back."""
    needed = question.policy.confidence
    return (needed.read_back + needed.choice) / 2


def _quotes_an_entry(heard: str, question: Question) -> bool:
    """As in "option two, nightly"."""
    return (
        question.stage is Stage.ASKING
        and bool(question.field.choices)
        and any(
            heard.endswith(name) and len(heard.split()) <= len(name.split()) + _WORDS_TO_NUMBER
            for name in _names(question)
        )
    )


def _is_echo(heard: str, said: str, question: Question) -> bool:
    """Whether this is most of a sentence of ours, or more, whenever it came.

    It must be word for word: one word more, such as "don't", makes it the person's.
    """
    if len(heard.split()) < 2 or heard not in _plain(said, question) or heard in _names(question):
        return False
    sentences = [_plain(sentence, question) for sentence in _SENTENCE_END.split(said)]
    return any(
        (sentence.strip() and sentence in heard)
        or (heard in sentence and len(heard) >= _MOST_OF_A_SENTENCE * len(sentence))
        for sentence in sentences
    )


def _names(question: Question) -> set[str]:
    """The replies that a question spells out."""
    field, language = question.field, question.policy.language
    labels = [choice.label for choice in field.choices]
    if field.type == "confirm":
        labels += [field.confirm_label, field.deny_label]
    return {_plain(spoken(label, language), question) for label in labels}


def _plain(text: str, question: Question) -> str:
    # The outer spaces keep "no" from being found in "notes".
    return f" {' '.join(heard_words(text, question.policy.language))} "
