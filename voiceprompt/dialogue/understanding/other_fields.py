"""Options of other fields than the one that is asked: "Tuesday at two", "no, I meant Friday"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from voiceprompt.base.errors import Refused
from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText, prepare
from voiceprompt.dialogue.understanding.interpret import Reading
from voiceprompt.dialogue.understanding.remarks import command_beside_a_remark
from voiceprompt.dialogue.understanding.sentences.choosing import Choosing
from voiceprompt.dialogue.understanding.sentences.mentions import Named
from voiceprompt.dialogue.understanding.sentences.segments import is_readable, segments_of
from voiceprompt.dialogue.understanding.yes_no import SURE_ENOUGH
from voiceprompt.prompt.answers import Answer, MultiSelectAnswer, SingleSelectAnswer
from voiceprompt.prompt.fields import Field, MultiSelect, SingleSelect

_MOST_FIELDS = 8  # nobody answers more in one breath


def in_one_breath(question: Question, reply: ReplyText) -> Interpretation | None:
    """The asked field's answer, with those that the reply gives for later fields."""
    field, later = question.field, _menus(question.later)
    if not (later and _menus([field]) and question.stage in (Stage.ASKING, Stage.READING_BACK)):
        return None
    if not is_readable(reply) or command_beside_a_remark(reply):
        return None
    named = _shared_out(question, reply, [field, *later])
    ahead = tuple((one.id, answer) for one in later if (answer := _answer(one, named[one.id])))
    own = _answer(field, named[field.id]) if named[field.id] else question.proposed
    if not ahead or own is None or not (named[field.id] or question.stage.reads_back):
        return None
    return replace(Reading(question, reply).offer(own, SURE_ENOUGH, check=True), ahead=ahead)


def earlier_field_in(question: Question, reply: ReplyText) -> Interpretation | None:
    """BACK to the first earlier field that gets another option, or that a correction names."""
    earlier = _menus(question.earlier)
    if not earlier or not is_readable(reply):
        return None
    named = _shared_out(question, reply, [*_menus([question.field]), *earlier])
    back = Interpretation(Outcome.BACK, reply.text, SURE_ENOUGH)
    changed = [
        (field, answer)
        for field in reversed(earlier)
        if _corrects(reply) or not field.is_list
        if (answer := _answer(field, [one for one in named[field.id] if one.is_exact]))
        and answer != question.answers.get(field.id)
    ]
    if changed:
        (field, answer), *others = changed
        ahead = tuple((other.id, given) for other, given in others)
        # A list is asked again from what it was, since the reply may only add to it.
        correction = None if field.is_list else answer
        return replace(back, field_id=field.id, correction=correction, ahead=ahead)
    if named.get(question.field.id) or not _corrects(reply):
        return None
    return next((replace(back, field_id=f.id) for f in earlier if _is_named(f, reply)), None)


def _menus(fields: Sequence[Field]) -> Sequence[Field]:
    return [one for one in fields if isinstance(one, SingleSelect | MultiSelect)][:_MOST_FIELDS]


def _corrects(reply: ReplyText) -> bool:
    marks = ("correction", "no", "wait", "back", "but", "yes", "instead", "changing")
    opens = segments_of(reply)[0].opens_with(*marks) is not None
    return opens or reply.has_phrase("second_thought")


def _is_named(field: Field, reply: ReplyText) -> bool:
    """ "Change the day" ends on a word of "Which day?"."""
    topic, last = prepare("", reply.language, "", field).topic, len(reply.words) - 1
    return reply.language.stem_of(reply.said[last]) in topic and any(
        last in reply.language.phrase_ends(("changing",), reply.said, at) for at in range(last)
    )


def _shared_out(
    question: Question, reply: ReplyText, fields: Sequence[Field]
) -> dict[str, list[Named]]:
    """Each word goes to one field: that with the fullest name, or else the first of these."""
    found = [(field, named) for field in fields for named in _wanted(question, reply, field)]
    found.sort(key=lambda pair: (not pair[1].is_exact, -len(pair[1].words.span)))
    shares: dict[str, list[Named]] = {field.id: [] for field in fields}
    taken: set[int] = set()
    for field, named in found:
        if taken.isdisjoint(named.words.span):
            taken.update(named.words.span)
            shares[field.id].append(named)
    return shares


def _wanted(question: Question, reply: ReplyText, field: Field) -> Iterator[Named]:
    if field is question.field:
        choosing = Choosing(question, reply)
    else:
        lead_word = question.policy.dialogue.lead_word
        reply = prepare(reply.text, reply.language, lead_word, field)
        choosing = Choosing(Question(question.prompt, field, question.policy), reply)
    if choosing.stands():
        yield from (one for one in choosing.wanted if one.item.by_name or field is question.field)


def _answer(field: Field, named: Sequence[Named]) -> Answer | None:
    answer: Answer
    if not named:
        return None
    if isinstance(field, SingleSelect):
        ids = set.intersection(*(set(one.item.ids) for one in named))
        if len(ids) != 1:
            return None
        answer = SingleSelectAnswer(selected_id=ids.pop())
    elif all(len(one.item.ids) == 1 for one in named):
        answer = MultiSelectAnswer(selected_ids=tuple({one.item.ids[0] for one in named}))
    else:
        return None
    try:
        return field.accept(answer)
    except Refused:
        return None
