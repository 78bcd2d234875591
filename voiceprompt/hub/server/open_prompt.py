"""One open prompt in the hub: its run, its callers, and its row in the store."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from voiceprompt.base.errors import Refused
from voiceprompt.dialogue import actions as do
from voiceprompt.dialogue.events import AskAloud, ScreenEvent
from voiceprompt.dialogue.machine import Dialogue
from voiceprompt.dialogue.reasons import UNSENT_DRAFT, Reason
from voiceprompt.dialogue.view import View
from voiceprompt.hub import paths
from voiceprompt.hub.operations import News, OnScreen, Said
from voiceprompt.hub.project import name_of
from voiceprompt.hub.protocol import Message
from voiceprompt.hub.server.page import HubPage
from voiceprompt.hub.server.scripted import PrivateVoice
from voiceprompt.hub.server.voice_queue import MUTED, ProjectVoice, VoiceQueue
from voiceprompt.hub.store.prompts import Store, Terms
from voiceprompt.orchestrator import Run
from voiceprompt.prompt.answers import Response
from voiceprompt.screen.protocol import Form

CALLER_GONE = "Its caller has gone. What you answer is kept for when it asks again."


class Caller(Protocol):
    pid: int

    def send(self, message: Message) -> None: ...


@dataclass(frozen=True)
class Services:
    """What all prompts share."""

    store: Store
    page: HubPage
    queue: VoiceQueue
    on_step: Callable[["OpenPrompt"], None]


class QueuedForm:
    """A run as the page sees it, where one voice serves many prompts. Implements `Form`."""

    def __init__(self, run: Run, voice: ProjectVoice) -> None:
        self.prompt_id, self.project, self.prompt = run.prompt_id, run.project, run.prompt
        self._run, self._voice = run, voice

    def view(self) -> View:
        """To show a waiting question as being asked would invite a yes that lands on another."""
        view = self._run.view()
        return view if self._voice.has_voice else view.model_copy(update={"asking": None})

    def act(self, event: ScreenEvent) -> None:
        if isinstance(event, AskAloud) and paths.is_muted():
            raise Refused(MUTED)
        self._run.act(event)


class OpenPrompt:
    """It is its own run's `Screen`, so that each prompt has its say about opening a browser."""

    def __init__(self, terms: Terms, dialogue: Dialogue, services: Services) -> None:
        self.terms, self._services = terms, services
        self.callers: dict[Caller, bool] = {}  # and whether each wants news
        self.is_awaiting_caller = False  # after a restart, for a short while
        self.is_silenced_by_mute = False
        self.ended = asyncio.Event()
        self.script = PrivateVoice(lambda text: self._tell(Said(text)))
        self._adding: tuple[int, str | None] | None = None
        self.policy, name = dialogue.policy, name_of(terms.project)
        aloud = ProjectVoice(services.queue, name, dialogue.policy, terms.recognizer)
        self.run = Run(
            dialogue.prompt,
            dialogue.policy,
            voice=self.script if terms.scripted else aloud,
            screen=self,
            project=name or None,
            prompt_id=terms.id,
            dialogue=dialogue,
            save=self._save,
        )
        self._form: Form = self.run if terms.scripted else QueuedForm(self.run, aloud)

    @property
    def is_open(self) -> bool:
        return self.run.view().status == "open"

    @property
    def is_orphan(self) -> bool:
        return not (self.callers or self.is_awaiting_caller)

    async def begin(self, silent_because: str | None, *, pid: int, heir_of: str | None) -> None:
        """Raises Unavailable, with nothing said or shown, if the prompt can't be stored."""
        self._adding = pid, heir_of
        await self.resume(silent_because)

    async def resume(self, silent_because: str | None) -> None:
        """Goes on from the first open field, unless the voice is already at it."""
        self.is_silenced_by_mute = silent_because is not None and paths.is_muted()
        if self.run.view().asking is None:
            await self.run.start(silent_because=silent_because)

    def silence(self) -> None:
        """For a mute, or because its caller has gone."""
        self.is_silenced_by_mute = bool(self.callers)
        self.run.silence(MUTED if self.callers else CALLER_GONE)

    def reasons_for_screen(self) -> list[Reason]:
        reasons = [
            Reason(field.reason_code, field.reason) if field.draft is None else UNSENT_DRAFT
            for field in self.run.view().fields.values()
            if field.draft is not None or (field.channel == "screen" and field.answer is None)
        ]
        return list(dict.fromkeys(reasons))

    def update(self, form: Form) -> None:
        self._services.page.update(self._form)
        self._services.on_step(self)

    async def show(self, form: Form) -> None:
        """A prompt that nobody waits for is there to be found, but calls for no attention."""
        if self.callers and self.is_open:
            page = self._services.page
            self._tell(OnScreen(page.url, self.reasons_for_screen()))
            await page.show(self._form, may_open_browser=self.terms.open_browser)

    def _tell(self, news: News) -> None:
        message = {"news": type(news).__name__, "prompt_id": self.terms.id, **news._asdict()}
        for caller, wants_news in self.callers.items():
            if wants_news:
                caller.send(message)

    def _save(
        self, dialogue: Dialogue, reports: Sequence[do.Report], response: Response | None
    ) -> None:
        store = self._services.store
        if self._adding is None:
            store.save(self.terms.id, dialogue, reports, response)
        else:
            pid, heir_of = self._adding
            store.add(self.terms, dialogue, reports, caller_pid=pid, heir_of=heir_of)
            self._adding = None
