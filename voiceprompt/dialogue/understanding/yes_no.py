"""The replies that need no knowledge of the field: commands, yes and no."""

from collections.abc import Sequence, Set
from enum import Enum, auto
from typing import NamedTuple

from voiceprompt.dialogue.question import Outcome
from voiceprompt.dialogue.understanding.grammar.parser import Clause
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText

COMMANDS = {
    "cancel": Outcome.CANCEL,
    "screen": Outcome.SCREEN,
    "back": Outcome.BACK,
    "help": Outcome.HELP,
    "repeat": Outcome.REPEAT,
    "wait": Outcome.WAIT,
}
# How firm each kind of yes is. One below SURE_ENOUGH is read back.
YES = {"yes": 1.0, "carry_on": 1.0, "faint_yes": 0.6, "loose_yes": 0.9, "approval": 0.9}
NO = ("no_label", "no", "stop")
SURE_ENOUGH = 0.7
DOUBTFUL = 0.6
PADDING = ("filler", "request", "correction", "hedge", "assent", "but")
MEANINGS = ("idle", *COMMANDS, *YES, *NO, *PADDING)

_MOST_REPEATS = 6  # more is a recognizer in a loop
_AFTER_A_YES = 0.8  # the firmness of "yeah, no"


class Side(Enum):
    YES = auto()
    NO = auto()


class Stance(NamedTuple):
    side: Side
    firmness: float
    says_more: bool = False  # the reply's words go to the caller
    is_guess: bool = False  # only a model supports it


def is_coherent(clauses: Sequence[Clause], reply: ReplyText) -> bool:
    """False for a reply that was cut off, and for "don't cancel" and its like."""
    if not clauses or any(clause.meaning == "idle" for clause in clauses):
        return False
    last = clauses[-1]
    if (
        last.meaning in PADDING
        and last.end - last.start == 1
        and reply.is_a("unfinished", last.start)
    ):
        return False
    return not any(
        clause.meaning == "no"
        and reply.is_a("binding", clause.end - 1)
        and _is_negated(clauses[at + 1 :], reply)
        for at, clause in enumerate(clauses)
    )


def _is_negated(clauses: Sequence[Clause], reply: ReplyText) -> bool:
    """Whether a "don't" before these clauses bears on one of them."""
    for clause in clauses:
        if reply.words[clause.start].pause or reply.is_a("negation", clause.start):
            return False
        if clause.meaning != "filler":
            return True
    return False


def command_in(clauses: Sequence[Clause]) -> Outcome | None:
    """The command among these clauses. An answer after a "wait" ends the wait."""
    meanings = [clause.meaning for clause in clauses]
    for name, outcome in COMMANDS.items():
        if name in meanings:
            later = meanings[len(meanings) - meanings[::-1].index(name) :]
            if not any(meaning in YES or meaning in NO for meaning in later):
                return outcome
    return None


def stance_of(clauses: Sequence[Clause], reply: ReplyText) -> Stance | None:
    """Whether the reply, taken whole, is a yes or a no."""
    meanings = [clause.meaning for clause in clauses]
    sided = [at for at, meaning in enumerate(meanings) if meaning in YES or meaning in NO]
    if not sided:
        return None
    if meanings[sided[-1]] in NO:
        return _no(meanings, sided[-1])
    if reply.asks or len(sided) > _MOST_REPEATS or _promises_more(clauses[-1], reply):
        return None
    return _yes(meanings, sided[-1])


def unless_declining(yes: Stance, meanings: Set[str], reply: ReplyText) -> Stance | None:
    """To an offer, "that's fine for now" is a polite no, and "that's fine, thanks" may be."""
    if not meanings.isdisjoint(("yes", "carry_on")):
        return yes
    if reply.has_phrase("for_now"):
        return None
    if "loose_yes" not in meanings and reply.has_phrase("lukewarm"):
        return None if yes.says_more else yes._replace(firmness=min(yes.firmness, DOUBTFUL))
    return yes


def _promises_more(last: Clause, reply: ReplyText) -> bool:
    ends = reply.language.phrase_ends(("lead_in",), reply.said, last.start)
    return last.meaning == "filler" and last.end in ends


def _no(meanings: list[str], last: int) -> Stance | None:
    if "assent" in meanings[last:] or "but" in meanings[last:]:
        return None
    yeses = [at for at, meaning in enumerate(meanings) if meaning in YES]
    if not yeses:
        return Stance(Side.NO, DOUBTFUL if "hedge" in meanings else 1.0)
    # A bare "yes, no" may be our own "yes or no" with a word lost.
    if meanings[yeses[-1]] == "yes" and {"filler"}.issuperset(meanings[yeses[-1] + 1 : last]):
        return None
    return Stance(Side.NO, _AFTER_A_YES)


def _yes(meanings: list[str], last: int) -> Stance | None:
    if "request" in meanings or "but" in meanings:
        return None
    if "correction" in meanings[last:]:  # "yes... actually"
        return None
    turns = [at for at, meaning in enumerate(meanings) if meaning in NO or meaning in COMMANDS]
    since = meanings[turns[-1] if turns else 0 :]
    if any(meanings[at] != "wait" for at in turns) and not (
        since[0] == "wait" or "correction" in since
    ):
        return None
    firmness = max(YES.get(meaning, 0.0) for meaning in since)
    if turns or "hedge" in meanings:
        firmness = min(firmness, DOUBTFUL)
    return Stance(Side.YES, firmness)
