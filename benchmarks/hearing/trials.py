"""Which clip is played to which question, and what the right answer is."""

from dataclasses import dataclass

from benchmarks.hearing.recordings import CONDITIONS, Clip, seed_of
from voiceprompt.dialogue.question import Question
from voiceprompt.prompt.request import parse_prompt
from voiceprompt.routing.policy import Policy

Value = bool | str | None

NUMBERS = ("one", "two", "three", "four", "five")
MENUS = {
    "direction": ("Up", "Down", "Left", "Right"),
    "branch": ("main", "develop", "release/2.4", "feature/authRefactor", "hotfix_login_timeout"),
}
_STRAY_ONE_IN = 5  # of the clips that name no option, those that are played to a menu
_LABELS = {
    "confirm": "Continue with this change?",
    "direction": "Where should the panel go?",
    "branch": "Which branch should I target?",
}


@dataclass(frozen=True)
class Trial:
    group: str  # "yes or no", "other sound", "menu" or "off the menu"
    prompt: str
    clip: Clip
    condition: str
    right: Value  # None where no answer should be taken

    @property
    def key(self) -> str:
        return f"{self.prompt} {self.condition} {self.clip.name}"


def question(prompt: str, policy: Policy) -> Question:
    kind = "singleSelect" if prompt in MENUS else "confirm"
    field = {"id": prompt, "type": kind, "label": _LABELS[prompt], "options": MENUS.get(prompt)}
    request = parse_prompt({"fields": [field]})
    return Question(request, request.fields[0], policy)


def trials(clips: list[Clip], most: int | None = None) -> list[Trial]:
    """A seeded sample of each group in each condition, taken in turns.

    So a run that is stopped early still covers every row.
    """
    groups: dict[tuple[str, str], list[Trial]] = {}
    for clip in sorted(clips, key=lambda clip: seed_of(f"order {clip.name}")):
        for trial in _trials_of(clip):
            groups.setdefault((trial.group, trial.condition), []).append(trial)
    placed = [pair for group in groups.values() for pair in enumerate(group[:most])]
    return [trial for _, trial in sorted(placed, key=lambda pair: pair[0])]


def _trials_of(clip: Clip) -> list[Trial]:
    word = clip.word or ""
    said = {"yes": True, "no": False}.get(word)
    uses: list[tuple[str, str, Value]] = [
        ("other sound" if said is None else "yes or no", "confirm", said)
    ]
    if word.title() in MENUS["direction"]:
        uses.append(("menu", "direction", word.title()))
    elif word in NUMBERS:
        uses.append(("menu", "branch", MENUS["branch"][NUMBERS.index(word)]))
    found = [Trial(g, prompt, clip, c, right) for g, prompt, right in uses for c in CONDITIONS]
    if len(uses) == 1 and seed_of(f"stray {clip.name}") % _STRAY_ONE_IN == 0:
        menu = list(MENUS)[seed_of(clip.name) % len(MENUS)]
        found.append(Trial("off the menu", menu, clip, "clean", None))
    return found
