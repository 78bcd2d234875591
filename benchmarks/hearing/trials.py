"""Which clip is played to which question, and what the right answer is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from benchmarks.hearing.recordings import CONDITIONS, SLOTS, Clip, Recordings, seed_of
from voiceprompt.dialogue.question import Question
from voiceprompt.prompt.request import parse_prompt
from voiceprompt.routing.policy import Policy

Value = bool | str | None
# Each field's id, and its options. A confirm has none.
Form = tuple[tuple[str, tuple[str, ...]], ...]

NUMBERS = ("one", "two", "three", "four", "five")
MENUS = {
    "direction": ("Up", "Down", "Left", "Right"),
    "branch": ("main", "develop", "release/2.4", "feature/authRefactor", "hotfix_login_timeout"),
}
CONFIRM: Form = (("confirm", ()),)

_STRAY_ONE_IN = 5  # of the clips that name no option, those that are played to a menu
_LABELS = {
    "confirm": "Continue with this change?",
    "direction": "Where should the panel go?",
    "branch": "Which branch should I target?",
    "drink": "Which drink would you like?",
    "size": "What size?",
    "roast": "Which roast?",
    "shots": "How many shots?",
}


@dataclass(frozen=True)
class Trial:
    group: str
    form: Form
    clip: Clip
    condition: str
    right: Mapping[str, Value]  # for each field that the clip answers

    @property
    def key(self) -> str:
        return f"{'+'.join(name for name, _ in self.form)} {self.condition} {self.clip.name}"

    @property
    def expect(self) -> Value:
        """For the field that is asked. None where no answer should be taken."""
        return self.right.get(self.form[0][0])


def menu(name: str, options: Sequence[str]) -> Form:
    return ((name, tuple(options)),)


def question(form: Form, policy: Policy) -> Question:
    prompt = _prompt(form)
    return Question(prompt, prompt.fields[0], policy, later=prompt.fields[1:])


@cache
def _prompt(form: Form):
    fields = [
        {"id": name, "label": _LABELS[name]}
        | ({"type": "singleSelect", "options": list(options)} if options else {"type": "confirm"})
        for name, options in form
    ]
    return parse_prompt({"fields": fields})


def trials(recordings: Recordings, clips: list[Clip], most: int | None = None) -> list[Trial]:
    """A seeded sample of each group in each condition, taken in turns.

    So a run that is stopped early still covers every row.
    """
    groups: dict[tuple[str, str], list[Trial]] = {}
    for clip in sorted(clips, key=lambda clip: seed_of(f"order {clip.name}")):
        for group, form, right in _uses(recordings, clip):
            for condition in CONDITIONS:
                trial = Trial(group, form, clip, condition, right)
                groups.setdefault((group, condition), []).append(trial)
    placed = [pair for group in groups.values() for pair in enumerate(group[:most])]
    return [trial for _, trial in sorted(placed, key=lambda pair: pair[0])]


def _uses(recordings: Recordings, clip: Clip) -> list[tuple[str, Form, dict[str, Value]]]:
    if clip.kind in ("near", "phrases", "names"):
        return [("near word", CONFIRM, {})] if clip.kind == "near" else []
    word = clip.word or ""
    if word in ("yes", "no"):
        uses = [("yes or no", CONFIRM, {"confirm": word == "yes"})]
    else:
        uses = [("other sound", CONFIRM, {})]
    menus = {name: menu(name, options) for name, options in MENUS.items()}
    if word.title() in MENUS["direction"]:
        uses.append(("menu", menus["direction"], {"direction": word.title()}))
    elif word in NUMBERS:
        uses.append(("menu", menus["branch"], {"branch": MENUS["branch"][NUMBERS.index(word)]}))
    elif seed_of(f"stray {clip.name}") % _STRAY_ONE_IN == 0:
        uses.append(("off the menu", list(menus.values())[seed_of(clip.name) % len(menus)], {}))
    if order := recordings.orders.get(clip.name):
        form = tuple((slot, tuple(recordings.values_of(slot))) for slot in SLOTS)
        uses.append(("drink", form[:1], {"drink": order["drink"]}))
        uses.append(("order", form, {slot: value for slot, value in order.items() if value}))
    return uses
