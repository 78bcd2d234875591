"""A reply that is about the field before: "no, I meant develop"."""

from dataclasses import replace

from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.understanding.fields import dispatch
from voiceprompt.dialogue.understanding.grammar.parser import Slots, clauses_at
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText, Unclear, prepare
from voiceprompt.dialogue.understanding.interpret import Reading

_MARKS = ("correction", "no", "wait", "back")


def looks_back(reply: ReplyText) -> bool:
    """ "I meant yes" fits the next confirm as well as the last one, and is about the last."""
    slots, at = Slots(reply), 0
    while not reply.language.phrase_ends(("looking_back",), reply.said, at):
        ends = [clause.end for clause in clauses_at(at, (*_MARKS, "filler"), slots)]
        if not ends:
            return False
        at = max(ends)
    return True


def correction_in(question: Question, reply: ReplyText) -> Interpretation | None:
    """BACK, with the earlier field's new answer where the reply gives the whole of one."""
    if question.previous is None or question.stage is not Stage.ASKING:
        return None
    earlier = Question(
        question.prompt, question.previous, question.policy, previous=question.previous
    )
    reply = prepare(reply.text, reply.language, question.policy.dialogue.lead_word, earlier.field)
    try:
        clauses, _ = dispatch.parse_for(earlier, reply)
    except Unclear:
        return None
    meanings = [clause.meaning for clause in clauses if clause.meaning != "filler"]
    own = [clause for clause in clauses if clause.meaning in dispatch.own_meanings(earlier.field)]
    if "correction" not in meanings and not (own and meanings[0] in _MARKS):
        return None
    if back := [clause for clause in clauses if clause.meaning == "back"]:
        reply = replace(reply, words=reply.words[back[-1].end :])  # "go back, I meant develop"
    try:
        meant = Reading(earlier, reply).meaning()
    except Unclear:
        return None
    if meant.answer is None:
        return None
    # A change such as "drop the last one" needs the earlier value, so that field is asked again.
    if any(clause.meaning not in dispatch.WHOLE for clause in own):
        return Interpretation(Outcome.BACK, reply.text, meant.confidence)
    return Interpretation(
        Outcome.BACK, reply.text, meant.confidence, risky=meant.risky, correction=meant.answer
    )
