"""Gives each field of a prompt its channel, with the rule and the reason."""

from voiceprompt.base.errors import Unavailable
from voiceprompt.prompt.answers import Channel, Wire
from voiceprompt.prompt.request import Prompt
from voiceprompt.routing.facts import Facts, facts_of
from voiceprompt.routing.policy import Policy
from voiceprompt.routing.rules import checks


class Route(Wire):
    channel: Channel
    rule: str
    reason: str


def route_prompt(prompt: Prompt, policy: Policy, *, has_screen: bool = True) -> dict[str, Route]:
    """Raises Unavailable if a field needs a screen and there is none."""
    all_facts = facts_of(prompt, policy)
    routes = {facts.field.id: _route_field(facts, policy) for facts in all_facts}
    deferred = [facts for facts in all_facts if routes[facts.field.id].channel == "screen"]
    if not deferred:
        return routes
    if not has_screen:
        return routes | {f.field.id: _spoken_anyway(f, routes[f.field.id]) for f in deferred}
    if policy.mode == "whole-prompt":
        reason = whole_prompt_reason(deferred[0].field.label)
        along = Route(channel="screen", rule="whole-prompt", reason=reason)
        return {name: along if own.channel == "voice" else own for name, own in routes.items()}
    return routes


def whole_prompt_reason(label: str) -> str:
    return f"{label!r} needs the screen, and the policy keeps a prompt together."


def _route_field(facts: Facts, policy: Policy) -> Route:
    for rule in policy.rules:
        if not all(check.held for check in checks(rule, facts)):
            continue
        if rule.channel == "voice" and facts.unspeakable:
            # No rule can have a person approve what they were not told.
            return Route(channel="screen", rule="unspeakable", reason=_sentence(facts.unspeakable))
        reason = rule.reason or _sentence(
            " and ".join(dict.fromkeys(check.found for check in checks(rule, facts)))
            or "the rule takes every field"
        )
        return Route(channel=rule.channel, rule=rule.name, reason=reason)
    return Route(channel="screen", rule="no-match", reason="No rule of the policy matches it.")


def _spoken_anyway(facts: Facts, route: Route) -> Route:
    if facts.policy.dialogue.without_screen == "refuse":
        why = f'{route.reason} Shorten it, or set without_screen = "speak" in the policy.'
    elif facts.unspeakable:
        why = f"{_sentence(facts.unspeakable)} Reword it."
    else:
        reason = "There is no screen, so the policy has it spoken."
        return Route(channel="voice", rule="no-screen", reason=reason)
    raise Unavailable(f"There is no screen, and the field {facts.field.id!r} needs one. {why}")


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
