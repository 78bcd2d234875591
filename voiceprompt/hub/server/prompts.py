"""Takes prompts from callers, keeps track of whose each is, and hands the responses back."""

import asyncio
import logging
import os
import sys
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from voiceprompt.base.errors import BadInput, Unavailable, VoicepromptError
from voiceprompt.base.settings import Settings
from voiceprompt.base.terminal import printable
from voiceprompt.dialogue.machine import Dialogue
from voiceprompt.hub.protocol import Message
from voiceprompt.hub.server import carryover
from voiceprompt.hub.server.open_prompt import Caller, OpenPrompt, Services
from voiceprompt.hub.server.page import HubPage
from voiceprompt.hub.server.scripted import LoadedScript, ScriptReader
from voiceprompt.hub.server.submissions import Claim, Submission
from voiceprompt.hub.server.voice_queue import MUTED, VoiceQueue, chosen_recognizer
from voiceprompt.hub.store.prompts import Entry, Store, Terms, now_ms
from voiceprompt.hub.submission import Ticket
from voiceprompt.prompt.answers import Answer
from voiceprompt.prompt.request import Prompt
from voiceprompt.routing.policy import Policy

log = logging.getLogger(__name__)

CALLER_GONE = "Its caller has gone. What you answer is kept for when it asks again."
RETURN_SECONDS = 20  # for a caller to find the hub again after a restart


class OpenPrompts:
    def __init__(
        self, store: Store, page: HubPage, room: VoiceQueue, settings: Callable[[], Settings]
    ) -> None:
        self._store, self._page, self._room, self._settings = store, page, room, settings
        self._services = Services(store, page, room, self._on_step)
        self._scripts = ScriptReader()
        self._tasks: set[asyncio.Task[None]] = set()
        self._grace: asyncio.TimerHandle | None = None
        self.cases: dict[str, OpenPrompt] = {}  # the open ones, oldest first
        self.stepped_at = time.monotonic()

    async def restore(self) -> None:
        """Puts what was open back on the screen, silent until its caller returns."""
        for entry in self._store.still_open():
            try:
                case = OpenPrompt(
                    entry.terms, Dialogue.from_json(entry.dialogue or ""), self._services
                )
            except VoicepromptError as error:
                log.warning("Prompt %s can't go on: %s", entry.terms.id, error)
                with _logged():
                    self._store.abandon(entry)
                continue
            self.cases[entry.terms.id] = case
            case.is_awaiting_caller = _may_be_alive(entry.caller_pid)
            case.silence(CALLER_GONE)
            if case.is_orphan:
                self._orphaned(case)
        self._grace = asyncio.get_running_loop().call_later(RETURN_SECONDS, self._give_up_waiting)

    async def close(self) -> None:
        """Stops every voice and timer. What is open stays so in the store, for the next hub."""
        if self._grace is not None:
            self._grace.cancel()
        for task in self._tasks:
            task.cancel()
        closing = [case.run.close(0) for case in self.cases.values()]
        await asyncio.gather(*closing, *self._tasks, return_exceptions=True)

    async def submit(self, caller: Caller, order: Submission) -> Ticket:
        prompt, policy, terms = order.read()
        script = await self._script_of(order, terms)
        problem = await self.why_silent(terms, policy)
        # Nothing below gives way to another task, so two sendings of one order make one prompt.
        if terms.id in self.cases or self._store.find(terms.id):
            await self.attach(caller, order)
            case = self.cases.get(terms.id)
            return _ticket(terms, policy, case, problem, filled_in=False)
        heir_of, drafts = self._inheritance(terms, prompt, policy)
        case = OpenPrompt(terms, Dialogue(prompt, policy, drafts=drafts), self._services)
        case.script.play(script)
        case.callers[caller] = order.wants_news
        await case.begin(problem, pid=caller.pid, heir_of=heir_of)
        self.cases[terms.id] = case
        if earlier := self.cases.get(heir_of or ""):
            earlier.run.withdraw()
        return _ticket(terms, policy, case, problem, filled_in=bool(drafts))

    async def attach(self, caller: Caller, claim: Claim) -> bool:
        """Makes a prompt this caller's, and speaks again if it had none. False if it is over."""
        case = self.cases.get(claim.prompt_id)
        if case is not None and (resuming := self._claim(case, caller, claim)):
            await asyncio.shield(resuming)
        return case is not None

    def set_muted(self, muted: bool) -> None:
        for case in list(self.cases.values()):
            if muted and not case.terms.scripted:
                case.silence(MUTED if case.callers else CALLER_GONE)
            elif case.silent_because == MUTED:
                self._spawn(self._resume(case))

    def release(self, caller: Caller) -> None:
        """The caller's connection has closed."""
        for case in list(self.cases.values()):
            if case.callers.pop(caller, None) is not None and case.is_orphan:
                self._orphaned(case)

    async def wait(self, caller: Caller, prompt_id: str, seconds: float | None) -> Message:
        if case := self.cases.get(prompt_id):
            if case.terms.keep and caller not in case.callers:
                self._claim(case, caller, Claim(prompt_id=prompt_id, script=None, wants_news=False))
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await case.ended.wait()
            if case.is_open:
                return {"pending": True, "promptId": prompt_id}
        return self._hand_over(self._entry(prompt_id))

    def withdraw(self, prompt_id: str) -> Message:
        """An answer that came first is returned. An agent that cancels will not read it."""
        if case := self.cases.get(prompt_id):
            case.run.withdraw()
        entry = self._entry(prompt_id)
        return _outcome(entry) if entry.terms.keep else self._hand_over(entry)

    def heard(self, prompt_id: str) -> dict[str, str]:
        """A reply that the screen then overruled is no reason for the answer, so it is left out."""
        fields = self._entry(prompt_id).view.fields
        return {
            name: f.heard for name, f in fields.items() if f.heard and f.answered_by != "screen"
        }

    def tidy(self) -> None:
        too_old = now_ms() - carryover.KEPT_MS
        for case in list(self.cases.values()):
            if case.is_orphan and case.terms.asked_at < too_old:
                case.run.withdraw()
        with _logged():
            self._store.prune(self._settings().history_days)

    async def why_silent(self, terms: Terms, policy: Policy) -> str | None:
        if terms.scripted or all(rule.channel == "screen" for rule in policy.rules):
            return None  # it needs no device, so none is looked for
        return await self._room.problem(terms.recognizer)

    def _claim(self, case: OpenPrompt, caller: Caller, claim: Claim) -> asyncio.Task[None] | None:
        had_caller = bool(case.callers)
        case.callers[caller], case.is_awaiting_caller = claim.wants_news, False
        if had_caller:
            return None
        with _logged():
            self._store.set_caller(claim.prompt_id, caller.pid)
        return self._spawn(self._resume(case, claim))

    async def _resume(self, case: OpenPrompt, claim: Claim | None = None) -> None:
        with _logged():
            if claim is not None and case.terms.scripted:
                script = await self._script_of(claim, case.terms)
                case.script.play(script.after(self._store.events(claim.prompt_id)))
            problem = await self.why_silent(case.terms, case.policy)
            if case.callers:
                await case.resume(problem)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _hand_over(self, entry: Entry) -> Message:
        if entry.response is not None and not entry.collected:
            with _logged():
                self._store.mark_collected(entry.terms.id)
            self._page.server.inbox.refresh()
        return _outcome(entry)

    def _entry(self, prompt_id: str) -> Entry:
        if entry := self._store.find(printable(prompt_id)):
            return entry
        raise BadInput(
            f"There is no prompt with the id {prompt_id[:80]!r}, or it has expired. Ask again."
        )

    async def _script_of(self, claim: Claim, terms: Terms) -> LoadedScript:
        recognizer = chosen_recognizer(terms.recognizer, self._settings())
        return await self._scripts.read(claim.script or (), recognizer)

    def _inheritance(
        self, terms: Terms, prompt: Prompt, policy: Policy
    ) -> tuple[str | None, dict[str, Answer]]:
        """The latest like prompt that nobody will collect, and what the person had put in it."""
        for prompt_id in self._store.unspent(terms.likeness, since=now_ms() - carryover.KEPT_MS):
            case = self.cases.get(prompt_id)
            if case is None or case.is_orphan:
                drafts = carryover.leftovers_of(self._entry(prompt_id))
                if drafts and terms.scripted:
                    drafts = carryover.only_on_screen(drafts, prompt, policy)
                if drafts or case is not None:
                    return prompt_id, drafts
        return None, {}

    def _orphaned(self, case: OpenPrompt) -> None:
        if not case.terms.keep:
            case.run.withdraw()
            return
        case.silence(CALLER_GONE)
        with _logged():
            self._store.set_caller(case.terms.id, None)

    def _give_up_waiting(self) -> None:
        for case in list(self.cases.values()):
            if case.is_awaiting_caller:
                case.is_awaiting_caller = False
                self._orphaned(case)

    def _on_step(self, case: OpenPrompt) -> None:
        self.stepped_at = time.monotonic()
        if not case.is_open:
            self._spawn(self._finish(case))

    async def _finish(self, case: OpenPrompt) -> None:
        if case.terms.scripted:
            await case.run.close()  # at once, and its last words then come before the response
        del self.cases[case.terms.id]
        case.ended.set()
        await case.run.close()


@contextmanager
def _logged() -> Iterator[None]:
    """For housekeeping, whose failure must not cost anyone an answer."""
    try:
        yield
    except Unavailable as error:
        log.warning("%s", error)


def _outcome(entry: Entry) -> Message:
    return entry.response or {"pending": True, "promptId": entry.terms.id, "withdrawn": True}


def _ticket(
    terms: Terms, policy: Policy, case: OpenPrompt | None, problem: str | None, *, filled_in: bool
) -> Ticket:
    needs_screen = case is not None and bool(case.reasons_for_screen())
    return Ticket(terms.id, needs_screen, problem, filled_in, policy.timeouts.prompt_seconds)


def _may_be_alive(pid: int | None) -> bool:
    if not pid or sys.platform == "win32":  # where any signal would end the process
        return bool(pid)
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
