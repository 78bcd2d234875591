"""A telephone's keys as a reply."""

from voiceprompt.base.errors import Refused
from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.prompt.answers import Answer, ConfirmAnswer, MultiSelectAnswer, SingleSelectAnswer
from voiceprompt.prompt.fields import Choice, Confirm, MultiSelect, SingleSelect
from voiceprompt.routing.risk import is_risky_answer

KEYS = "0123456789*#ABCD"
YES, NO, OPERATOR, STAR, END = "1", "2", "0", "*", "#"
SURE = "9"  # the second word: a key that a bounce or a slip of YES can't give

_ONE_DIGIT_CHOICES = 9


def pressed(question: Question, keys: str) -> Interpretation:
    """What all the keys of one turn mean."""
    typed = keys.removesuffix(END)
    if typed == STAR:
        return Interpretation(Outcome.REPEAT, keys, 1.0)
    try:
        if question.stage.reads_back:
            return _verdict(question, keys, typed)
        answer, doubtful = _value(question, typed)
        return _offer(question, keys, answer, doubtful=doubtful)
    except Refused:
        return Interpretation(Outcome.UNCLEAR, keys)


def is_complete(question: Question, keys: str) -> bool:
    """Whether no further key could belong to this reply."""
    field = question.field
    if keys.endswith(END) or keys in (STAR, OPERATOR) or question.stage.reads_back:
        return True
    if isinstance(field, SingleSelect):
        return not keys.isdecimal() or int(keys) * 10 > len(field.choices)
    return not isinstance(field, MultiSelect)


def advice(question: Question) -> str:
    """The sentence that names this turn's keys, if it takes any."""
    field, say = question.field, question.policy.language.say
    if question.stage is Stage.CONFIRMING_RISK:
        return say("keys_risk", sure=SURE, no=NO)
    if question.stage.reads_back or isinstance(field, Confirm):
        return say("keys_confirm", yes=YES, no=NO)
    if isinstance(field, MultiSelect):
        return say("keys_multi_long" if len(field.choices) > _ONE_DIGIT_CHOICES else "keys_multi")
    return say("keys_select") if isinstance(field, SingleSelect) else ""


def _verdict(question: Question, keys: str, typed: str) -> Interpretation:
    is_last_step = question.stage is Stage.CONFIRMING_RISK
    if typed == NO and is_last_step and isinstance(question.field, Confirm):
        return _offer(question, keys, ConfirmAnswer(value=False))
    if typed == NO:
        return Interpretation(Outcome.REJECT, keys, 1.0)
    if typed == SURE and is_last_step:
        return Interpretation(Outcome.ANSWER, keys, 1.0, question.field.accept(question.proposed))
    return _offer(question, keys, question.proposed if typed == YES and not is_last_step else None)


def _value(question: Question, typed: str) -> tuple[Answer | None, bool]:
    """The answer, and whether it must be read back."""
    field = question.field
    if isinstance(field, Confirm) and typed in (YES, NO):
        return ConfirmAnswer(value=typed == YES), False
    numbered = {str(number): choice for number, choice in enumerate(field.choices, 1)}
    if isinstance(field, SingleSelect) and (choice := numbered.get(typed)):
        return SingleSelectAnswer(selected_id=choice.id), _names_another(question, typed, choice)
    numbers = list(typed) if len(numbered) <= _ONE_DIGIT_CHOICES else typed.split(STAR)
    if isinstance(field, MultiSelect) and numbers and numbered.keys() >= set(numbers):
        chosen = tuple(choice.id for number, choice in numbered.items() if number in numbers)
        return MultiSelectAnswer(selected_ids=chosen), True
    return None, False


def _names_another(question: Question, number: str, choice: Choice) -> bool:
    """Of "2 replicas" and "4 replicas", the key 2 may mean either."""
    words = question.policy.language.words
    return any(number in words(other.label) for other in question.field.choices if other != choice)


def _offer(
    question: Question, keys: str, given: Answer | None, *, doubtful: bool = False
) -> Interpretation:
    if given is None:
        return Interpretation(Outcome.UNCLEAR, keys)
    answer = question.field.accept(given)
    risky = is_risky_answer(answer, question.field, question.policy, question.prompt)
    outcome = Outcome.CHECK if doubtful or risky else Outcome.ANSWER
    return Interpretation(outcome, keys, 1.0, answer, risky, doubtful=doubtful)
