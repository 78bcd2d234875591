"""A reply that is about the field before: "no, I meant develop"."""

from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.understanding import fields
from voiceprompt.dialogue.understanding.reading import Reading
from voiceprompt.dialogue.understanding.reply import Reply, Unclear
from voiceprompt.prompt.fields import Confirm

_MARKS = ("correction", "no", "wait")


def correction_in(question: Question, reply: Reply) -> Interpretation | None:
    """BACK, with the earlier field's new answer where the reply gives the whole of one."""
    if question.previous is None or question.stage is not Stage.ASKING:
        return None
    earlier = Question(
        question.prompt, question.previous, question.policy, previous=question.previous
    )
    clauses, _ = fields.parse_for(earlier, reply)
    meanings = [clause.meaning for clause in clauses]
    own = [clause for clause in clauses if clause.meaning in fields.own_meanings(earlier.field)]
    if "correction" not in meanings:
        # To a confirm, "no, staging" corrects, but "no, use staging" refuses with a reason.
        bare = own and not (
            isinstance(question.field, Confirm)
            and reply.language.phrase_ends(("reason_lead",), reply.said, own[0].start)
        )
        if not bare or meanings[0] not in _MARKS:
            return None
    try:
        meant = Reading(earlier, reply).meaning()
    except Unclear:
        return None
    if meant.answer is None:
        return None
    # A change such as "drop the last one" needs the earlier value, so that field is asked again.
    if any(clause.meaning not in fields.WHOLE for clause in own):
        return Interpretation(Outcome.BACK, reply.text, meant.confidence)
    return Interpretation(
        Outcome.BACK, reply.text, meant.confidence, risky=meant.risky, correction=meant.answer
    )
