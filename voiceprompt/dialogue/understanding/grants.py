"""A yes that reaches beyond this one request: "yes, for this session", "always"."""

from collections.abc import Iterator
from dataclasses import replace

from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.subject import grants_offered
from voiceprompt.dialogue.understanding.grammar.parser import Slots, clauses_at, parse
from voiceprompt.dialogue.understanding.grammar.reply import MOST_WORDS, ReplyText, Unclear
from voiceprompt.dialogue.understanding.interpret import Reading
from voiceprompt.prompt.answers import ConfirmAnswer
from voiceprompt.prompt.fields import Confirm

# The grants that each wish may become, best first. None is wider than the wish.
_FITTING = {
    "grant_session": ("session", "accept_edits"),
    "grant_edits": ("accept_edits",),
    "grant_any": ("session", "accept_edits", "always"),
    "grant_always": ("always", "session", "accept_edits"),
    "grant_none": (),
}
MEANINGS = tuple(_FITTING)
_AROUND = ("filler", "but", "correction")
_YES, _NO = ConfirmAnswer(value=True), ConfirmAnswer(value=False)


def wished(question: Question, reply: ReplyText) -> Interpretation | None:
    """The reply's meaning, if it says how far a yes should reach."""
    if not isinstance(question.field, Confirm) or len(reply.words) > MOST_WORDS:
        return None
    for wish, rest in _wishes(reply):
        alone = _adds_nothing(question, rest)
        try:
            meant = None if alone else Reading(question, rest).meaning()
        except Unclear:
            continue
        refuses = meant is not None and (meant.answer == _NO or meant.outcome is Outcome.REJECT)
        if wish == "grant_none" and _proposed_grant(question) and not reply.asks:
            return Reading(_afresh(question), reply).offer(_YES, check=refuses)
        if meant is None or (isinstance(meant.answer, ConfirmAnswer) and meant.answer.value):
            return _yes(question, reply, wish, meant)
        if refuses and _proposed_grant(question) == "always" and wish == "grant_session":
            return _yes(question, reply, wish, None)  # "no, just this session"
        if refuses:
            return meant
    return None


def turned_down(question: Question, meant: Interpretation) -> Interpretation:
    """A plain no to a grant's read-back is about the grant, so the request is asked again."""
    if _proposed_grant(question) and meant.answer == _NO and not meant.note:
        return Interpretation(Outcome.REJECT, meant.heard, meant.confidence)
    return meant


def _yes(
    question: Question, reply: ReplyText, wish: str, meant: Interpretation | None
) -> Interpretation:
    """`meant` is the yes that came with the wish, if one did."""
    if reply.asks or (meant is None and wish == "grant_any"):  # "don't ask again" may be a no
        raise Unclear
    offered = {grant.id for grant in grants_offered(question)}
    grant = next((each for each in _FITTING[wish] if each in offered), None)
    if meant is not None and grant == _proposed_grant(question):
        unmet = grant is None and wish != "grant_none"
        return replace(meant, hint=reply.language.say("hint_only_once") if unmet else "")
    if grant is None and wish != "grant_none":
        raise Unclear(reply.language.say("hint_only_once"))
    answer, firmness = ConfirmAnswer(value=True, grant=grant), meant.confidence if meant else 1.0
    return Reading(_afresh(question), reply).offer(answer, firmness, check=grant is None)


def _adds_nothing(question: Question, rest: ReplyText) -> bool:
    """Whether the words beside a wish at most name the request: "always allow npm test"."""
    language, shown = rest.language, question.field.presentation
    named = set(language.words(shown.summary) if shown else ()) - language.classes["negation"]
    return named.issuperset(rest.said) or bool(parse(_AROUND, Slots(rest)))


def _wishes(reply: ReplyText) -> Iterator[tuple[str, ReplyText]]:
    """Each wish in the reply, longest first, with the reply's other words."""
    slots, words = Slots(reply), reply.words
    found = [clause for at in range(len(words)) for clause in clauses_at(at, MEANINGS, slots)]
    for clause in sorted(found, key=lambda each: each.start - each.end):
        before, after = words[: clause.start], words[clause.end :]
        if before and reply.is_a("binding", clause.start - 1):
            continue  # "yes, but not always"
        runs_on = (
            after and not after[0].pause and not parse(_AROUND, Slots(replace(reply, words=after)))
        )
        if runs_on and clause.end - clause.start == 1 and reply.is_a("limiting", clause.start):
            continue  # "yes, once it works"
        while before and before[-1].text in _joining(reply):
            before = before[:-1]
        after = (after[0]._replace(pause=True), *after[1:]) if before and after else after
        yield clause.meaning, replace(reply, words=before + after)


def _joining(reply: ReplyText) -> frozenset[str]:
    return reply.language.classes["unfinished"]


def _proposed_grant(question: Question) -> str | None:
    return question.proposed.grant if isinstance(question.proposed, ConfirmAnswer) else None


def _afresh(question: Question) -> Question:
    return replace(question, stage=Stage.ASKING, proposed=None)
