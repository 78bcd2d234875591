"""A language as data: what people say, what we say, and how written text sounds."""

from voiceprompt.language.lexicon import Language
from voiceprompt.language.loading import load

__all__ = ["Language", "load"]
