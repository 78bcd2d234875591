"""A no in a sentence: with a reason, with a correction, or a correction alone."""

from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.grammar.parser import Clause, Slots, clauses_at
from voiceprompt.dialogue.understanding.grammar.values import values_in
from voiceprompt.dialogue.understanding.sentences.restating import QuestionWords
from voiceprompt.dialogue.understanding.sentences.segments import Segment
from voiceprompt.dialogue.understanding.yes_no import DOUBTFUL, Side, Stance
from voiceprompt.prompt.answers import ConfirmAnswer

_WITH_A_REASON = 0.8
_NEAR_A_NO = 4  # words
_BEFORE_A_NO = ("filler", "correction", "wait", "loose_yes", "hedge", "but")
_LIKE_A_NO = ("idle", "faint_yes", "assent", *yes_no.COMMANDS)  # "no problem", "never mind"
_GOING_AHEAD = ("yes", "carry_on")


def refusal_in(segments: list[Segment], slots: Slots, asked: QuestionWords) -> Stance | None:
    for index, segment in enumerate(segments):
        if (end := _end_of_no(segment, slots, asked, is_first=not index)) is not None:
            after = [segment.cut(end), *segments[index + 1 :]]
            is_bare = end - segment.start == 1 and not index
            stands = not _is_taken_back([one for one in after if one.span], slots, is_bare=is_bare)
            return Stance(Side.NO, _WITH_A_REASON, says_more=True) if stands else None
    return None


def correction_in(segments: list[Segment], slots: Slots, asked: QuestionWords) -> Stance | None:
    """A reply with no yes and no no, which wants something else."""
    if any(_agrees(segment, slots) for segment in segments):
        return None
    corrects = _corrects(segments, asked)
    whole = segments[0].cut(0, len(slots.reply.words))
    is_marked = any(s.opens_with("correction", "instead") is not None for s in segments)
    changes = any(s.has("another", "correcting") and _is_an_order(s) for s in segments)
    changes &= not whole.asks or whole.has_phrase("it") or bool(asked.values)
    if corrects and (is_marked or changes or asked.has_other_value(whole)):
        return Stance(Side.NO, _WITH_A_REASON, says_more=True)
    is_a_question = all(s.asks and s.opens_with("request") is None for s in segments)
    is_suggested = slots.reply.suggested == ConfirmAnswer(value=False)
    if not is_a_question and (corrects or is_suggested):
        return Stance(Side.NO, DOUBTFUL, says_more=True, is_guess=True)
    return None


def _end_of_no(
    segment: Segment, slots: Slots, asked: QuestionWords, *, is_first: bool
) -> int | None:
    at = segment.start
    while at < segment.end:
        meanings = (*_LIKE_A_NO, *yes_no.NO, *_BEFORE_A_NO)
        found = [
            c for c in clauses_at(at, meanings, slots) if c.end <= segment.end and slots.allows(c)
        ]
        if not found:
            break
        clause = max(found, key=lambda clause: (clause.end, -clause.cost))
        if clause.meaning in yes_no.NO:
            refuses = _refuses(clause, segment.cut(clause.end), asked, is_first=is_first)
            return clause.end if refuses else None
        if clause.meaning == "idle":
            return None
        if clause.meaning not in _BEFORE_A_NO:
            break
        at = clause.end
    rest = segment.cut(at)
    declines = rest.opens_with("declining") is not None
    declines |= rest.has_phrase("putting_off") and not rest.has_phrase("moment")
    if rest.asks:
        return None
    if is_first and rest.opens_with("not_there") is not None:
        return segment.end
    if rest.has("untrue"):
        declines = rest.opens_with("about_it") is not None and not rest.has("negation")
    return segment.end if declines and _only_puts_off(rest, asked) else None


def _refuses(no: Clause, rest: Segment, asked: QuestionWords, *, is_first: bool) -> bool:
    """A plain no refuses whatever follows it, but "I can't" refuses only what was asked."""
    reply, is_one_word = rest.reply, no.end - no.start == 1
    if rest.span and reply.is_a("binding", no.end - 1) and reply.is_a("untrue", no.end):
        return False  # "that is not false"
    is_plain_no = reply.language.phrase_ends(("plain_no",), reply.said, no.start)
    if not rest.span:
        return is_first or not is_one_word or bool(is_plain_no)
    if "action" in no.slots:
        return True
    if reply.language.phrase_ends(("not_a_reason",), reply.said, no.end):
        return False
    if is_plain_no:
        return is_first or not is_one_word or _only_puts_off(rest, asked)
    if is_one_word and not reply.is_a("binding", no.start):
        leads = reply.is_a("verb", no.end) or rest.opens_with("reason_lead") is not None
        return leads and not rest.has("liking")
    names_it = any(asked.asks_to(word) or asked.is_about(word) for word in rest.said[:_NEAR_A_NO])
    return _only_puts_off(rest.until("but", "because"), asked) or names_it


def _only_puts_off(rest: Segment, asked: QuestionWords) -> bool:
    """ "Not for the time being" has no more than that."""
    reply = rest.reply
    return all(reply.is_a("vague", at) or reply.is_a("untrue", at) for at in asked.new_words(rest))


def _is_taken_back(after: list[Segment], slots: Slots, *, is_bare: bool) -> bool:
    """ "No, go ahead", "no, it's fine" and "no, I wasn't talking to you" refuse nothing."""
    if not after:
        return False
    reply, first = slots.reply, after[0]
    if len(reply.said) in reply.language.phrase_ends(("softening",), reply.said, first.start):
        return False
    idioms = reply.language.phrase_ends(("not_a_reason",), reply.said, first.start)
    if any(end == len(reply.said) or end > first.start + 1 for end in idioms):
        return True
    for segment in after:
        for clause in clauses_at(_after_padding(segment), tuple(yes_no.YES), slots):
            ends_on_it = is_bare and clause.end == len(reply.words) and segment is first
            ends_on_it &= not segment.has_phrase("for_now")
            goes_ahead = clause.meaning in _GOING_AHEAD and "action" not in clause.slots
            # "No, do it differently" is a no.
            goes_ahead &= clause.end == segment.end or reply.is_a("and", clause.end)
            if slots.allows(clause) and (
                goes_ahead or (ends_on_it and "action" not in clause.slots)
            ):
                return True
    return False


def _after_padding(segment: Segment) -> int:
    return segment.opens_with("correction") or segment.start


def _agrees(segment: Segment, slots: Slots) -> bool:
    return any(
        "action" not in clause.slots
        and slots.allows(clause)
        and (clause.meaning != "assent" or clause.end == segment.end)
        for start in {segment.start, _after_padding(segment)}
        for clause in clauses_at(start, (*yes_no.YES, "assent"), slots)
    )


def _corrects(segments: list[Segment], asked: QuestionWords) -> bool:
    """ "Actually, play it in the kitchen" and "make that three" want something else."""
    reply = segments[0].reply
    whole = segments[0].cut(0, len(reply.words))
    if all(reply.is_a("correcting", at) for at in asked.new_words(whole)):
        return False
    bids = [segment for segment in segments if _is_an_order(segment)]
    has_value = bool(values_in(reply).all) or whole.has_phrase("dated")
    is_about_it = whole.has_phrase("it") or any(map(asked.is_about, whole.said))
    if whole.has_phrase("second_thought") or segments[0].opens_with("correction") is not None:
        return bool(bids) or has_value or is_about_it
    if whole.has("correcting") and bids:
        return is_about_it or (has_value and bool(asked.values))
    about_it = [
        s for s in segments if s.opens_with("about_it") is not None or s.has_phrase("should")
    ]
    return any(
        asked.has_other_value(segment) or (is_about_it and asked.is_contradicted(segment))
        for segment in (*bids, *about_it)
        if not segment.has("negation") or segment.has_phrase("pointing")
    )


def _is_an_order(segment: Segment) -> bool:
    if segment.opens_with("wanting") is not None:
        return not segment.has_phrase("inquiry")
    start = segment.opens_with("request", "filler", "correction") or segment.start
    first = segment.reply.said[min(start, segment.end - 1)]
    classes = segment.reply.language.classes
    is_verb = any(first in classes[name] for name in ("verb", "doing", "correcting"))
    return is_verb and len(segment.span) > 2
