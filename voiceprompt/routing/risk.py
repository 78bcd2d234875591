"""Decides whether an approval is risky, since callers forget to say so."""

import re
import unicodedata
from functools import lru_cache

from voiceprompt.prompt.answers import (
    OTHER_ID,
    Answer,
    ConfirmAnswer,
    EditTextAnswer,
    MultiSelectAnswer,
    ReorderAnswer,
    SingleSelectAnswer,
)
from voiceprompt.prompt.fields import Confirm, Field
from voiceprompt.prompt.request import Prompt
from voiceprompt.routing.policy import Policy

_GAP = r"(?: \w+){0,3} ?"  # "shut down" is also "shutdown" and "shut the cluster down"
_IRREGULAR = {"pay": "paid", "overwrite": "overwrote|overwritten", "tear": "tore|torn"}


def is_risky(field: Field, policy: Policy, prompt: Prompt | None = None) -> bool:
    """Whether a yes to this confirm, or any answer to another field, needs a second word."""
    texts = [field.label, field.description]
    if not isinstance(field, Confirm):
        return bool(field.choices) and _names_a_risk(texts, policy)
    # "Go on?" under the title "Delete the database" is as risky as its title.
    texts += [field.confirm_label, *([prompt.title, prompt.intro] if prompt else [])]
    if shown := field.presentation:
        # Our own code has judged it: `grep delete` deletes nothing. The user's words still count.
        texts += [shown.spoken, *(each.text for each in shown.exhibits if each.kind == "command")]
        return field.risky or _holds_any(texts, _added_words(policy))
    return field.risky or _names_a_risk(texts, policy)


def risky_choices(field: Field, policy: Policy) -> frozenset[str]:
    """The ids of the options or items that are risky in themselves."""
    return frozenset(
        choice.id
        for choice in field.choices
        if _names_a_risk([choice.label, choice.description], policy)
    )


def is_risky_answer(
    answer: Answer, field: Field, policy: Policy, prompt: Prompt | None = None
) -> bool:
    """Whether this answer needs a second word. A no, or choosing nothing, never does."""
    match answer:
        case ConfirmAnswer():
            return answer.value and (bool(answer.grant) or is_risky(field, policy, prompt))
        case EditTextAnswer():
            return False
        case SingleSelectAnswer():
            chosen = {answer.selected_id}
        case MultiSelectAnswer():
            chosen = {*answer.selected_ids, *([OTHER_ID] if answer.other_text else [])}
        case ReorderAnswer():
            chosen = set(answer.ordered_ids)
        case _:
            return True
    return bool(chosen) and (
        is_risky(field, policy, prompt) or bool(chosen & risky_choices(field, policy))
    )


def _names_a_risk(texts: list[str | None], policy: Policy) -> bool:
    """In a language with no risk words, any text may."""
    language, replaced = policy.language, policy.risk.words
    english = language.english_risk_words
    own = tuple(word for word in language.file.risk_words if word not in english)
    words = (english if replaced is None else replaced) + own + policy.risk.extra_words
    return not language.file.risk_words or _holds_any(texts, words)


def _added_words(policy: Policy) -> tuple[str, ...]:
    english = policy.language.english_risk_words
    listed = tuple(word for word in policy.risk.words or () if word not in english)
    return listed + policy.risk.extra_words


def _holds_any(texts: list[str | None], words: tuple[str, ...]) -> bool:
    pattern = _pattern(words)
    return pattern is not None and any(_holds(text, pattern) for text in texts if text)


@lru_cache(maxsize=256)
def _holds(text: str, pattern: re.Pattern[str]) -> bool:
    return pattern.search(_words(text)) is not None


def _words(text: str) -> str:
    if not text.isascii():  # wide letters, and marks that can't be seen, hide no word
        letters = unicodedata.normalize("NFKC", text)
        text = "".join(letter for letter in letters if unicodedata.category(letter) != "Cf")
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return " ".join(re.findall(r"[^\W_]+", parted.casefold()))


@lru_cache(maxsize=32)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str] | None:
    forms = [_forms(word) for word in words if _words(word)]
    return re.compile("|".join(forms)) if forms else None


def _forms(word: str) -> str:
    """A star at either end stands for any letters: "borr*"."""
    first, *rest = _words(word).split()
    form = _GAP.join([_inflected(first), *rest])
    return ("" if word[0] == "*" else r"\b") + form + ("" if word[-1] == "*" else r"\b")


def _inflected(word: str) -> str:
    """Matches "deletes", "deleting" and "deletion" for "delete", and "dropped" for "drop"."""
    if word.endswith("e"):
        regular = f"{word[:-1]}(?:e|es|ed|ing|ion|ions|al|ely|y)"
    else:
        regular = f"{word}(?:s|es|ly|{word[-1]}?(?:ed|ing))?"
    return f"(?:{regular}|{_IRREGULAR.get(word, word)})"
