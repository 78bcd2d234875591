"""The language that a policy asks for."""

from voiceprompt.language import Language, load
from voiceprompt.routing.policy import Policy


def language_of(policy: Policy) -> Language:
    return load(policy.dialogue.language, policy.phrases)
