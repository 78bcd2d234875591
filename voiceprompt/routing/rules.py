"""Tries a rule's tests on a field, and says what each one found."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from voiceprompt.routing.facts import Facts
from voiceprompt.routing.policy import Rule


@dataclass(frozen=True)
class Check:
    key: str  # the rule's key, such as "min_items"
    held: bool
    found: str


def checks(rule: Rule, facts: Facts) -> Iterator[Check]:
    """The rule's tests, cheapest first, so that a caller can stop at the first that fails."""
    field = facts.field
    if rule.type is not None:
        yield Check("type", field.type in rule.type, f"its type is {field.type}")
    if rule.id is not None:
        held = any(fnmatchcase(field.id.lower(), pattern.lower()) for pattern in rule.id)
        yield Check("id", held, f"its id is {field.id!r}")
    for fact, found in (
        ("items", "it has {:,} choices"),
        ("chars", "its text has {:,} characters"),
        ("seconds", "it takes about {:.1f} seconds to say"),
    ):
        least, most = getattr(rule, f"min_{fact}"), getattr(rule, f"max_{fact}")
        if least is not None:
            value = getattr(facts, fact)
            yield Check(f"min_{fact}", value >= least, found.format(value))
        if most is not None:
            value = getattr(facts, fact)
            yield Check(f"max_{fact}", value <= most, found.format(value))
    if rule.risky is not None:
        found = "it is risky" if facts.risky else "it is not risky"
        yield Check("risky", facts.risky == rule.risky, found)
    if rule.speakable is not None:
        why_not = facts.unspeakable
        yield Check("speakable", (why_not is None) == rule.speakable, why_not or "it can be said")
    if rule.sounds_alike is not None:
        pair = facts.alike
        found = "{!r} and {!r} sound alike".format(*pair) if pair else "no two choices sound alike"
        yield Check("sounds_alike", bool(pair) == rule.sounds_alike, found)
