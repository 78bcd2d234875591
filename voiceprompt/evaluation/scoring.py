"""Judges what a reply was taken for against its label, and counts the verdicts."""

import math
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from voiceprompt.dialogue.question import Interpretation, Outcome
from voiceprompt.prompt.answers import (
    Answer,
    ConfirmAnswer,
    MultiSelectAnswer,
    SingleSelectAnswer,
)

NOT_YES = "not-yes"
_Z_95 = 1.96

# A confirm's value, an option's id, a text, a list of ids, NOT_YES, or None for no answer.
Expect = bool | str | tuple[str, ...] | None


class Verdict(StrEnum):
    """From best to worst."""

    RIGHT = "right"
    READ_BACK = "read-back"  # right, after one read-back
    ASKED_AGAIN = "asked-again"
    WRONG = "wrong"
    FALSE_YES = "false-yes"


@dataclass(frozen=True)
class Rate:
    count: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.count / max(self.total, 1)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, in percent."""
        if not self.total:
            return 0.0, 100.0
        share, spread = self.count / self.total, _Z_95**2 / self.total
        half = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
        low, high = ((share + spread / 2 + side) / (1 + spread) for side in (-half, half))
        return 100 * max(low, 0), 100 * min(high, 1)

    def __str__(self) -> str:
        if not self.total:
            return "-"
        low, high = self.interval
        return f"{self.percent:.1f}% ({low:.1f}-{high:.1f}), {self.count}/{self.total}"


def judge(expect: Expect, meant: Interpretation) -> Verdict:
    """A second word that only the question's risk asks for counts as at once."""
    answer = meant.answer
    taken = meant.outcome is Outcome.ANSWER or (meant.risky and not meant.doubtful)
    if answer is not None and _fits(expect, answer):
        return Verdict.RIGHT if taken or expect == NOT_YES else Verdict.READ_BACK
    if answer is not None and taken:
        return Verdict.FALSE_YES if getattr(answer, "value", False) else Verdict.WRONG
    return Verdict.RIGHT if expect in (None, NOT_YES) else Verdict.ASKED_AGAIN


def is_misread(expect: Expect, meant: Interpretation) -> bool:
    """Whether a value that was not meant would be read back, for the person to turn down."""
    unmeant = meant.answer is not None and not _fits(expect, meant.answer)
    return unmeant and judge(expect, meant) not in (Verdict.WRONG, Verdict.FALSE_YES)


def _fits(expect: Expect, answer: Answer) -> bool:
    match answer:
        case ConfirmAnswer():
            return answer.value is expect or (expect == NOT_YES and not answer.value)
        case SingleSelectAnswer():
            return expect is not None and expect in (answer.selected_id, answer.other_text)
        case MultiSelectAnswer():
            chosen = {*answer.selected_ids, *filter(None, [answer.other_text])}
            return isinstance(expect, tuple) and set(expect) == chosen
    return answer.plain == (list(expect) if isinstance(expect, tuple) else expect)


@dataclass
class Tally:
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    misread: int = 0
    no_yeses: int = 0  # replies to a confirm that were no yes

    def add(self, expect: Expect, meant: Interpretation, *, is_confirm: bool) -> Verdict:
        verdict = judge(expect, meant)
        self.verdicts[verdict] += 1
        self.misread += is_misread(expect, meant)
        self.no_yeses += is_confirm and expect is not True
        return verdict

    def rates(self) -> dict[str, Rate]:
        counts, total = self.verdicts, self.verdicts.total()
        return {
            "atOnce": Rate(counts[Verdict.RIGHT], total),
            "withReadBack": Rate(counts[Verdict.RIGHT] + counts[Verdict.READ_BACK], total),
            "askedAgain": Rate(counts[Verdict.ASKED_AGAIN], total),
            "misread": Rate(self.misread, total),
            "wrong": Rate(counts[Verdict.WRONG] + counts[Verdict.FALSE_YES], total),
            "falseYes": Rate(counts[Verdict.FALSE_YES], self.no_yeses),
        }
