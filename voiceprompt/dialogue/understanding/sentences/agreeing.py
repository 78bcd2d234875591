"""A yes in a sentence: one that restates the question, or goes on with a question or a detail."""

from enum import Enum, auto

from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.grammar.parser import Clause, Slots, clauses_at
from voiceprompt.dialogue.understanding.grammar.values import values_in
from voiceprompt.dialogue.understanding.sentences.restating import QuestionWords
from voiceprompt.dialogue.understanding.sentences.segments import Segment
from voiceprompt.dialogue.understanding.yes_no import DOUBTFUL, YES, Side, Stance
from voiceprompt.prompt.answers import ConfirmAnswer

_RESTATED = 0.9
_SHORTEST_QUESTION = 3  # "okay, now what?" asks nothing about this
_AGREEING = (*YES, "assent", "filler", "joiner")
_AGAINST = ("idle", *yes_no.NO, *yes_no.COMMANDS, "correction", "hedge", "but")
_VETOES = ("negation", "limiting", "another", "disliking", "correcting")


class _Adds(Enum):
    NAME = auto()  # a name for what the question called "it"
    DETAIL = auto()
    QUESTION = auto()
    TALK = auto()


class Agreement:
    """What each segment of a reply gives towards a yes."""

    def __init__(self, segments: list[Segment], slots: Slots, asked: QuestionWords) -> None:
        self._slots, self._reply, self._asked = slots, slots.reply, asked
        self._yeses: set[str] = set()  # the meanings that agree
        self._assents = self._requests = self._states = False
        self._adds: set[_Adds] = set()
        self._is_vetoed = not all(map(self._read, segments))

    def stance(self) -> Stance | None:
        opens_idly = self._reply.language.phrase_ends(("idle",), self._reply.said, 0)
        found = None if self._is_vetoed or opens_idly else self._stance()
        return found and yes_no.unless_declining(found, self._yeses, self._reply)

    def _stance(self) -> Stance | None:
        if self._adds <= {_Adds.NAME} and (self._yeses or self._requests):
            firmness = max(YES[meaning] for meaning in self._yeses or ["yes"])
            firmness = _RESTATED if self._requests else min(firmness, _RESTATED)
            return Stance(Side.YES, firmness, says_more=bool(self._adds))
        has_a_point = not self._adds.isdisjoint((_Adds.DETAIL, _Adds.QUESTION))
        if has_a_point and (self._yeses or self._assents):
            return Stance(Side.YES, DOUBTFUL, says_more=True)
        is_suggested = self._states and self._reply.suggested == ConfirmAnswer(value=True)
        if is_suggested or (has_a_point and self._requests):
            return Stance(Side.YES, DOUBTFUL, says_more=bool(self._adds), is_guess=True)
        return None

    def _read(self, segment: Segment) -> bool:
        """False at a veto."""
        lead = self._lead(segment)
        rest = segment.cut(lead[-1].end if lead else segment.start)
        if segment.asks and not self._only_requests(segment):
            is_whole = len(segment.span) >= _SHORTEST_QUESTION or _Adds.QUESTION in self._adds
            self._adds.add(_Adds.QUESTION if is_whole else _Adds.TALK)
            return not self._may_undo(segment)
        if _Adds.QUESTION in self._adds and rest.span:
            return not self._may_undo(segment)
        if any(clause.meaning in _AGAINST for clause in lead) or self._vetoes(segment, rest):
            return False
        self._take(lead, segment, rest)
        return True

    def _lead(self, segment: Segment) -> list[Clause]:
        """The phrases that a segment opens with. A command counts only if it is all."""
        lead, at = list[Clause](), segment.start
        while at < segment.end:
            found = [
                clause
                for clause in clauses_at(at, (*_AGAINST, *_AGREEING), self._slots)
                if clause.end <= segment.end and self._slots.allows(clause)
                if clause.meaning not in (*yes_no.COMMANDS, "idle") or clause.end == segment.end
                if "action" not in clause.slots or clause.end == segment.end
            ]
            if not found:
                break
            lead.append(max(found, key=lambda clause: (clause.end, -clause.cost)))
            at = lead[-1].end
        return lead

    def _only_requests(self, segment: Segment) -> bool:
        """ "Yes, can you book it?" asks nothing."""
        end = segment.opens_with("request")
        if end is None or not self._yeses or segment.has_phrase("inquiry"):
            return False
        return self._acts(segment.cut(end))

    def _may_undo(self, segment: Segment) -> bool:
        """In a question, "when", "or not" and "tell me if" set no condition."""
        reply = self._reply
        vetoes = any(
            reply.is_a(name, at)
            and not reply.is_a("inquiring", at)
            and not self._follows("either_way", at)
            for at in segment.span
            for name in _VETOES
        )
        is_condition = segment.has_phrase("condition") and not reply.has_phrase("inquiry")
        turns = segment.opens_with("no", "stop", "wait", "cancel", "hedge") is not None
        return vetoes or is_condition or turns or segment.has_phrase("putting_off")

    def _follows(self, meaning: str, at: int) -> bool:
        """Whether this word is the second of such a phrase."""
        return at > 0 and bool(
            self._reply.language.phrase_ends((meaning,), self._reply.said, at - 1)
        )

    def _vetoes(self, segment: Segment, rest: Segment) -> bool:
        vetoes = any(
            self._reply.is_a(name, at) and not self._is_harmless(at, rest)
            for at in rest.span
            for name in _VETOES
        )
        denies = any(next(clauses_at(at, ("no_label",), self._slots), None) for at in rest.span)
        # "Back it up first" puts the yes off, and "March first" doesn't.
        comes_first = segment.has("before_all") and not self._has_value(segment)
        puts_off = comes_first or segment.has_phrase("putting_off")
        contradicts = bool(rest.span) and self._asked.is_contradicted(segment)
        return vetoes or denies or puts_off or contradicts

    def _is_harmless(self, at: int, rest: Segment) -> bool:
        """ "For tomorrow" is a detail, and "until the 9th" too, where "tomorrow" alone puts off."""
        reply = self._reply
        if reply.is_a("spanning", at) or reply.is_a("counting", at):
            return self._has_value(rest.cut(at, min(at + 3, rest.end)))
        if reply.is_a("negation", at) or reply.is_a("another", at):
            return False
        return self._follows("dated", at) or (
            self._asked.has(reply.said[at]) and not reply.is_a("limiting", at)
        )

    def _take(self, lead: list[Clause], segment: Segment, rest: Segment) -> None:
        meanings = {clause.meaning for clause in lead}
        is_first = not self._adds  # in "I told her, yes" the yes is not to us
        # "That suits me well" is a yes, and "I'm fine" is not.
        praises = rest.has("praise") and segment.opens_with("about_it") is not None
        bids = segment.opens_with("bidding") is not None and self._asked.is_asked_for(segment)
        adds = self._added_by(segment, rest, has_a_yes=bool((self._yeses | meanings) & YES.keys()))
        if praises and adds is None:
            meanings.add("approval")
        if is_first:
            self._yeses |= meanings & YES.keys()
            self._assents |= "assent" in meanings and not rest.span
            self._requests |= bids and not self._asked.undoes
        self._states |= bool(rest.span) or not meanings <= {"filler", "joiner"}
        self._adds |= {adds} if adds else set()

    def _added_by(self, segment: Segment, rest: Segment, *, has_a_yes: bool) -> _Adds | None:
        if not rest.span:
            return None
        if new := self._asked.new_words(rest):
            if has_a_yes and self._asked.is_only_named(new, segment):
                return _Adds.NAME
            return _Adds.DETAIL if self._is_detail(rest, segment) else _Adds.TALK
        if segment.opens_with("softening") == segment.until("thanks").end:
            return _Adds.TALK  # "yeah, I'm fine"
        is_cut_off = self._reply.is_a("dangling", rest.end - 1)
        # Plain words alone are talk as well: "yeah, me too".
        likes = segment.has("liking") and segment.opens_with("speaker") is not None
        is_about_it = likes or self._acts(segment) or rest.has("praise")
        is_about_it |= has_a_yes and segment.opens_with("about_it") is not None
        is_about_it |= any(map(self._asked.is_about, rest.said)) or segment.has_phrase("thanks")
        return None if is_about_it and not is_cut_off else _Adds.TALK

    def _acts(self, segment: Segment) -> bool:
        does = segment.has("doing") and not self._asked.undoes
        return does or any(map(self._asked.asks_to, segment.said))

    def _has_value(self, segment: Segment) -> bool:
        return segment.has_phrase("dated") or any(
            value.start in segment.span and value.certain and not segment.has_phrase("placing")
            for value in values_in(self._reply).all
        )

    def _is_detail(self, rest: Segment, segment: Segment) -> bool:
        """Whether new words bear on what was asked, and are not talk with someone else."""
        reply, asked = self._reply, self._asked
        acts = any(map(asked.asks_to, segment.said if self._yeses else rest.said)) or any(
            asked.is_about(word)
            or (
                (reply.is_a("doing", at) or reply.is_a("verb", at))
                and rest.cut(at + 1).opens_with("object") is not None
            )
            for at, word in zip(rest.span, rest.said, strict=True)
        )
        is_place = rest.opens_with("pointing") is not None and not reply.is_a(
            "dangling", rest.end - 1
        )
        is_order = reply.is_a("verb", rest.start) and reply.is_a("and", max(rest.start - 1, 0))
        # "Sure, because that went so well" is no yes.
        is_reason = "yes" in self._yeses and rest.opens_with("because") is not None
        is_marked = is_place or is_order or is_reason or segment.has_phrase("detail")
        return acts or is_marked or self._has_value(rest)
