"""Questions to read replies against, and a short notation for what a reply should mean."""

import tomllib
from dataclasses import replace
from functools import cache

from rigs.samples import ROOT
from voiceprompt.dialogue.question import Outcome, Question, Stage
from voiceprompt.dialogue.understanding import read
from voiceprompt.prompt.request import parse_prompt
from voiceprompt.routing.loading import policy_from

DATA = ROOT / "tests" / "dialogue" / "understanding" / "data"
REPLY_FILES = sorted(path for path in DATA.glob("*.toml") if path.stem != "questions")


def policy_with(**tables):
    return policy_from({"version": 1, **tables}, source="test", name="test")


POLICY = policy_with()


def asking(field, policy=POLICY, **prompt):
    prompt = parse_prompt({"fields": [{"id": "field", "label": "Which?"} | field], **prompt})
    return Question(prompt, prompt.fields[0], policy)


@cache
def named_questions():
    """Each question of `questions.toml`. `after` is a first reply, whose read-back is the stage."""
    questions = {}
    for name, entry in tomllib.loads((DATA / "questions.toml").read_text("utf-8")).items():
        question = questions[entry["like"]] if "like" in entry else asking(entry)
        if "after" in entry:
            first = read(question, entry["after"])
            stage = Stage.CONFIRMING_RISK if first.risky else Stage.READING_BACK
            question = replace(question, stage=stage, proposed=first.answer)
        if "stage" in entry:
            question = replace(question, stage=Stage(entry["stage"]))
        if "previous" in entry:
            question = replace(question, previous=questions[entry["previous"]].field)
        questions[name] = question
    return questions


def labelled_replies(path):
    for name, groups in tomllib.loads(path.read_text("utf-8")).items():
        for expected, replies in groups.items():
            yield from ((name, said, expected) for said in replies)


def every_labelled_reply():
    for path in REPLY_FILES:
        for name, said, label in labelled_replies(path):
            yield named_questions()[name], said, label


def value_of(answer):
    data = answer.to_dict()
    value = data.get("otherText", list(data.values())[1])
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(value) or "nothing" if isinstance(value, list) else value


def describe(meant):
    answer = meant.answer or meant.correction
    outcome = "risky" if meant.risky and meant.outcome is Outcome.CHECK else meant.outcome.value
    return f"{outcome} {value_of(answer)}" if answer else outcome


def holds(expected, meant):
    """Whether the meaning fits its label: an outcome with its value, or one of four looser ones.

    `is X` is an answer or a check of X, and `none` is neither. `not yes` is anything but a yes,
    read back or not, and `not taken` is anything but an answer that counts at once.
    """
    found = describe(meant)
    if expected == "none":
        return meant.answer is None and meant.correction is None
    if expected == "not taken":
        return meant.outcome is not Outcome.ANSWER
    if expected == "not yes":
        return meant.answer is None or value_of(meant.answer) != "yes"
    if expected.startswith("is "):
        return found in (f"{outcome} {expected[3:]}" for outcome in ("answer", "check", "risky"))
    return found == expected
