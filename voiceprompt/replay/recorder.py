"""Watches a live run, and notes what the person does as a scenario's turns."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

from voiceprompt.dialogue import actions as do
from voiceprompt.dialogue import events as on
from voiceprompt.dialogue.question import Heard, Turn
from voiceprompt.dialogue.view import View
from voiceprompt.orchestrator.speaking import reason_for
from voiceprompt.prompt.request import Prompt
from voiceprompt.screen.protocol import Form, Screen
from voiceprompt.voice.audio.samples import Audio
from voiceprompt.voice.protocol import Voice

Keys = dict[str, Any]


class Recorder:
    """Give a run `voice(...)`, `screen(...)` and `on_event`, and give the voice `on_audio`."""

    def __init__(self) -> None:
        self.turns: list[Keys] = []  # `audio` holds the sound itself, until it is saved
        self.routes: dict[str, str] = {}
        self._reply: Keys = {}

    def voice(self, voice: Voice) -> Voice:
        return _WatchedVoice(voice, self._on_heard, self._on_fault)

    def screen(self, screen: Screen) -> Screen:
        return _WatchedScreen(screen, self._on_act)

    def on_audio(self, turn: Turn, audio: Audio) -> None:
        self._reply = {"audio": audio} if len(audio.samples) else {}

    def on_event(self, report: do.Report) -> None:
        if isinstance(report, do.Routed):
            self.routes.setdefault(report.field_id, report.route.channel)
        elif isinstance(report, do.Replied):
            meant = report.interpretation
            expect: Keys = {"field": report.field_id, "outcome": meant.outcome.value}
            if meant.answer:
                expect["answer"] = meant.answer.plain
            self.turns.append((self._reply or {"silence": True}) | {"expect": expect})
            self._reply = {}

    def _on_heard(self, heard: Heard) -> None:
        if heard.early and self._reply:
            self._reply["early"] = True

    def _on_fault(self, reason: str) -> None:
        self.turns.append({"voice_fails": reason})

    def _on_act(self, event: on.ScreenEvent) -> None:
        turn = _turn_for(event)
        last = self.turns[-1] if self.turns else {}
        if "edit" in turn and turn["edit"].keys() == last.get("edit", {}).keys():
            self.turns.pop()  # typing gives an edit for every pause
        if turn != (self.turns[-1] if self.turns else None):
            self.turns.append(turn)


def _turn_for(event: on.ScreenEvent) -> Keys:
    match event:
        case on.Touch(field_id):
            return {"touch": field_id}
        case on.Edit(field_id, draft):
            return {"edit": {field_id: draft.plain}} if draft else {"revert": field_id}
        case on.Submit(_, answers):
            return {"submit": {name: answer.plain for name, answer in answers.items()}}
        case on.Cancel():
            return {"cancel": True}
        case on.AskAloud():
            return {"ask_aloud": True}


@dataclass(frozen=True)
class _WatchedVoice:
    voice: Voice
    on_heard: Callable[[Heard], None]
    on_fault: Callable[[str], None]

    async def problem(self) -> str | None:
        return await self.voice.problem()

    def floor(self) -> AbstractAsyncContextManager[None]:
        return self.voice.floor()

    async def say(self, text: str) -> None:
        await self.voice.say(text)

    async def acknowledge(self) -> None:
        await self.voice.acknowledge()

    async def ask(self, turn: Turn) -> Heard:
        try:
            heard = await self.voice.ask(turn)
        except Exception as error:
            self.on_fault(reason_for(error))
            raise
        self.on_heard(heard)
        return heard


@dataclass(frozen=True)
class _WatchedScreen:
    screen: Screen
    on_act: Callable[[on.ScreenEvent], None]

    def update(self, form: Form) -> None:
        self.screen.update(_WatchedForm(form, self.on_act))

    async def show(self, form: Form) -> None:
        await self.screen.show(_WatchedForm(form, self.on_act))


@dataclass(frozen=True)
class _WatchedForm:
    form: Form
    on_act: Callable[[on.ScreenEvent], None]

    @property
    def prompt_id(self) -> str:
        return self.form.prompt_id

    @property
    def project(self) -> str | None:
        return self.form.project

    @property
    def prompt(self) -> Prompt:
        return self.form.prompt

    def view(self) -> View:
        return self.form.view()

    def act(self, event: on.ScreenEvent) -> None:
        self.form.act(event)
        self.on_act(event)
