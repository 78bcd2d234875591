"""Puts what was found into the question, the page's text, the topics and the grants."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby, pairwise

from voiceprompt.agents.requests.effects import (
    Effect,
    Findings,
    Phrase,
    Phrasing,
    RiskReason,
    hidden_characters,
    joined,
    named_character,
)
from voiceprompt.agents.requests.grants import Scope
from voiceprompt.agents.requests.other_tools import tool_phrase
from voiceprompt.hub.project import names_of
from voiceprompt.language.speech import unspeakable
from voiceprompt.prompt.presentation import Exhibit, Grant, Presentation, Topic

_MAX_SPOKEN_WORDS = 70
_MAX_REASON_WORDS = 60
_MAX_SAID_LOOKS = 2
_MAX_LINE_CHARS = 200
_MAX_SHOWN_EFFECTS = 20
_MAX_NAMED_CHARACTERS = 8


def present(findings: Findings, reason: str | None, phrasing: Phrasing) -> Presentation:
    effects = list(dict.fromkeys(findings.effects))
    risky = gravest_first(effects)
    plain = [effect for effect in effects if not effect.risk]
    spoken = (_warning(risky, plain, phrasing) if risky else _question(plain, phrasing)).spoken
    if spoken and (
        len(spoken.split()) > _MAX_SPOKEN_WORDS or unspeakable(spoken, phrasing.language)
    ):
        spoken = None
    reasons = dict.fromkeys(_why(each.risk, phrasing).shown for each in risky if each.risk)
    shown = dict.fromkeys(_line(_in_folder(each, phrasing).shown) for each in [*risky, *plain])
    return Presentation(
        spoken=spoken and _capital(spoken),
        summary=_line(findings.summary) or phrasing.language.say(findings.label),
        effects=tuple(filter(None, shown))[:_MAX_SHOWN_EFFECTS],
        warning=" ".join(f"{each}." for each in reasons) or None,
        exhibits=tuple(_made_visible(each, phrasing) for each in findings.exhibits),
        topics=tuple(_topics(findings, plain if not risky else effects, reason, phrasing)),
        grants=tuple(_grants(findings.scope, phrasing)) if findings.scope and not risky else (),
    )


def gravest_first(effects: Sequence[Effect]) -> list[Effect]:
    ranks = {effect: effect.risk.rank for effect in effects if effect.risk}
    return sorted(ranks, key=ranks.__getitem__)


def _question(effects: list[Effect], phrasing: Phrasing) -> Phrase:
    return phrasing.say("request_question", effects=_steps(effects, phrasing))


def _warning(risky: list[Effect], plain: list[Effect], phrasing: Phrasing) -> Phrase:
    sentences = []
    for risk, group in groupby(risky, key=lambda effect: effect.risk):
        assert risk
        steps = [_in_folder(each, phrasing) for each in group if each.phrase != Phrase("", "")]
        why = _why(risk, phrasing)
        sentences.append(
            phrasing.say("request_with", what=why, more=phrasing.listed(steps, "request_and_also"))
            if steps
            else why
        )
    is_only_a_note = all(effect.rule == "sandbox" for effect in risky)
    if said := [effect for effect in plain if is_only_a_note or not effect.only_looks]:
        sentences.append(
            phrasing.say(
                "request_would" if is_only_a_note else "request_also",
                effects=_steps(said, phrasing),
            )
        )
    return phrasing.say("request_risky", sentences=joined(sentences, ". "))


def _why(risk: RiskReason, phrasing: Phrasing) -> Phrase:
    why = phrasing.say(f"risk_{risk.name}")
    return phrasing.say("risk_likely" if risk.is_guess else "risk_certain", why=why)


def _steps(effects: list[Effect], phrasing: Phrasing) -> Phrase:
    """Every step that changes something or reaches a host. If none does, the first that look."""
    effects = list({(each.phrase, each.folder): each for each in effects}.values())
    looks = [each for each in effects if each.only_looks and each.rule not in ("curl", "fetch")]
    if not all(each.only_looks for each in effects):
        effects, looks = [each for each in effects if each not in looks], []
    unsaid = looks[_MAX_SAID_LOOKS - 1 :] if len(looks) > _MAX_SAID_LOOKS else []
    unsaid += [each for each in looks if each.phrase.spoken is None and each not in unsaid]
    said = [each for each in effects if each not in unsaid]
    folders = {each.folder for each in said if each.folder or not each.only_looks}
    shared = folders.pop() if len(folders) == 1 else None
    runs = [
        (folder, [each.phrase for each in run])
        for folder, run in groupby(said, key=lambda each: shared or each.folder)
    ] or [(None, [])]
    if unsaid:
        runs[-1][1].append(
            phrasing.count("does_more_looks", len(unsaid))
            if said
            else phrasing.say("does_only_look")
        )
    # Each folder's steps stand apart, or the last folder would seem to hold for them all.
    steps = [
        _in_folder(
            Effect(phrasing.listed(_with_shared_verbs(phrases)), "", folder=folder), phrasing
        )
        for folder, phrases in runs
    ]
    return reduce(lambda first, then: phrasing.say("request_then", first=first, then=then), steps)


def _with_shared_verbs(phrases: list[Phrase]) -> list[Phrase]:
    """ "Run a, b and c", in place of a verb for each."""
    shorter = phrases[:1]
    for before, each in pairwise(phrases):
        verb, _, rest = (each.spoken or "").partition(" ")
        is_shared = rest and (before.spoken or "").startswith(f"{verb} ")
        shorter.append(replace(each, spoken=rest) if is_shared else each)
    return shorter


def _in_folder(effect: Effect, phrasing: Phrasing) -> Phrase:
    if effect.folder is None:
        return effect.phrase
    return phrasing.say("request_in", what=effect.phrase, folder=effect.folder)


def _topics(
    findings: Findings, effects: list[Effect], reason: str | None, phrasing: Phrasing
) -> Iterator[Topic]:
    say = phrasing.language.say
    exact = findings.details.spoken
    yield Topic(
        kind="details",
        spoken=say("request_details", text=exact) if exact else say("request_unsaid"),
    )
    quoted = phrasing.quoted(" ".join(reason.split()), _MAX_REASON_WORDS) if reason else None
    yield Topic(
        kind="why",
        spoken=say("request_why", text=quoted.spoken) if quoted else say("request_no_why"),
    )
    changing = [each for each in effects if not each.only_looks]
    if findings.changes:
        changes = findings.changes
    elif not changing and not any(each.risk for each in effects):
        changes = say("request_no_changes")
    elif findings.label == "request_edit" or any(each.risk for each in effects):
        changes = say("request_changes_unsaid")
    else:
        steps = phrasing.say("request_would", effects=_steps(changing, phrasing)).spoken
        changes = f"{steps}." if steps else say("request_changes_unsaid")
    yield Topic(kind="changes", spoken=changes)


def _grants(scope: Scope, phrasing: Phrasing) -> Iterator[Grant]:
    """Offered only if all that they allow can be said."""
    name = scope.name or ""
    match scope.kind:
        case "commands":
            what = phrasing.listed(
                [
                    phrasing.say(
                        "grant_prefix" if rule.is_prefix else "grant_exact",
                        command=phrasing.exact(rule.text),
                    )
                    for rule in scope.commands
                ]
            )
        case "edits":
            what = phrasing.say("grant_edits")
        case "file":
            what = phrasing.say("grant_file", name=phrasing.files([scope.summary]))
        case "host":
            what = phrasing.say("grant_host", name=phrasing.exact(name))
        case "tool":
            what = phrasing.say("grant_tool", name=tool_phrase(name, scope.server, phrasing))
    project = phrasing.name(names_of([scope.project])[scope.project])
    project = project if project.spoken else phrasing.say("grant_this_project")
    for kind in ("accept_edits",) if scope.kind == "edits" else ("session", "always"):
        sentence = "grant_always" if kind == "always" else "grant_session"
        read_back = phrasing.say(sentence, what=what, project=project)
        if read_back.spoken:
            yield Grant(
                id=kind, label=_line(read_back.shown).removesuffix("."), spoken=read_back.spoken
            )


def _made_visible(exhibit: Exhibit, phrasing: Phrasing) -> Exhibit:
    """A command's caption also names the letters that may pass for others."""
    caption = exhibit.caption and _visible(exhibit.caption)
    if exhibit.kind == "command":
        letters = re.findall(
            r"(?<=[A-Za-z])[\u0370-\u052f\uff00-\uffef]|[\u0370-\u052f\uff00-\uffef](?=[A-Za-z])",
            exhibit.text,
        )
        if odd := [*hidden_characters(exhibit.text), *dict.fromkeys(letters)]:
            names = ", ".join(map(named_character, odd[:_MAX_NAMED_CHARACTERS]))
            caption = phrasing.language.say("request_odd_characters", names=names)
    return Exhibit(kind=exhibit.kind, text=_visible(exhibit.text), caption=caption)


def _visible(text: str) -> str:
    return text.translate({ord(each): f"⟦U+{ord(each):04X}⟧" for each in hidden_characters(text)})


def _line(text: str) -> str:
    line, more, _ = text.partition("\n")
    return _visible(line[:_MAX_LINE_CHARS]) + (" …" if more or len(line) > _MAX_LINE_CHARS else "")


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
