"""A sentence model's suggestions, which reach the dialogue as data on what was heard.

Importing this loads no engine.
"""

import logging
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from voiceprompt.dialogue.question import Heard, Question
from voiceprompt.dialogue.understanding import needs_a_suggestion
from voiceprompt.voice.models.catalog import SENTENCE_ENCODER

if TYPE_CHECKING:
    from voiceprompt.voice.suggesting.suggester import Suggester

log = logging.getLogger(__name__)


def with_suggestions(question: Question, heard: Heard) -> Heard:
    """`heard`, with the model's guess at a likeliest text that was not understood without it.

    Blocks, at first while the model loads. Changes nothing if the model is not downloaded.
    """
    is_fitted = question.policy.language.file.is_english
    if not (is_fitted and heard.text and SENTENCE_ENCODER.is_downloaded):
        return heard
    if not needs_a_suggestion(question, heard.text):
        return heard
    best, *rivals = heard.hypotheses
    suggester = _loaded(SENTENCE_ENCODER.folder)
    suggested = suggester.suggest(question.field, best.text) if suggester else None
    return replace(heard, hypotheses=(replace(best, suggested=suggested), *rivals))


def download(*, again: bool = False) -> None:
    """Fetches the model if it is missing, and says so on standard error."""
    if again or not SENTENCE_ENCODER.is_downloaded:
        from voiceprompt.voice.models.fetching import fetch

        fetch(SENTENCE_ENCODER, again=again)


@cache
def _loaded(folder: Path) -> "Suggester | None":
    from voiceprompt.voice.suggesting.encoder import SentenceEncoder
    from voiceprompt.voice.suggesting.suggester import Fitted, Suggester

    try:
        encoder = SentenceEncoder(folder)
    except Exception as error:  # the engine and the tokenizer raise plain Exception
        fix = "Run `voiceprompt models download --again`."
        log.warning("The model in %s can't be loaded: %s. %s", folder, error, fix)
        return None
    return Suggester(encoder, Fitted.shipped())
