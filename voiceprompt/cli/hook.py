"""`voiceprompt hook`: answer a coding agent's permission hook."""

import argparse
import os
import signal
import time

from voiceprompt.agents import FOLDER_OPTIONS
from voiceprompt.agents.hooks import protocol
from voiceprompt.agents.hooks.protocol import Json, Requests
from voiceprompt.base import system
from voiceprompt.base.errors import VoicepromptError
from voiceprompt.base.textfile import parse_json, read_text
from voiceprompt.cli import asking, options
from voiceprompt.cli.output import Exit, print_json, tell
from voiceprompt.dialogue.reasons import GAVE_UP, ReasonCode
from voiceprompt.hub.client.submission import Script
from voiceprompt.hub.client.sync import HubClient
from voiceprompt.hub.operations import News, Result, Said
from voiceprompt.hub.project import project_of

# The agent's own dialog may be held up behind us, so without --timeout the waits are short.
_SECONDS_A_FIELD = 60
_SECONDS_ON_SCREEN = 30
_LOOK_SECONDS = 0.2
_MAX_INPUT_BYTES = 32 * 1024 * 1024  # a whole file comes with a request to write it


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", choices=list(protocol.AGENTS), help="the agent that calls")
    asking.add_arguments(parser)
    for variable, option in FOLDER_OPTIONS.items():
        parser.add_argument(option, metavar="FOLDER", dest=variable, help=f"as {variable}")


def run(args: argparse.Namespace) -> Exit:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ.update({name: path for name in FOLDER_OPTIONS if (path := vars(args)[name])})
    payload = parse_json(read_text("-", max_bytes=_MAX_INPUT_BYTES), "The hook's input")
    call = protocol.read_call(args.agent, payload)
    if call is None:
        return Exit.OK
    requests = protocol.requests_for(call)
    with HubClient.connect() as hub:
        response = _Asking(hub, args, project_of(call.folder)).ask(requests).response
        output = protocol.decision(call, response, lambda: _reason(hub, response, args))
    if output:
        print_json(output)
    return Exit.OK


class _Asking:
    """Unlike `ask`, it leaves as soon as the voice gives up, and opens no browser for that."""

    def __init__(self, hub: HubClient, args: argparse.Namespace, project: str) -> None:
        self._hub, self._args, self._project = hub, args, project
        self._agent_is_there = system.parent_watch()
        self._screen_reasons: set[ReasonCode | None] = set()

    def ask(self, requests: Requests) -> Result:
        first, on_screen = requests
        prompt_id = self._submit(first, self._args.script, open_browser=on_screen is None)
        seconds = self._args.timeout
        deadline = time.monotonic() + (
            _SECONDS_A_FIELD * len(first["fields"]) if seconds is None else seconds
        )
        result = self._wait(prompt_id, deadline, until_screen=True)
        gave_up = seconds is None and self._screen_reasons & GAVE_UP
        if result.is_final or gave_up or not self._may_wait(deadline):
            return self._end(result)
        if on_screen is not None:
            if (result := self._end(result)).status != "withdrawn":
                return result
            script = None if self._args.script is None else ()
            prompt_id = self._submit(on_screen, script, open_browser=True)
        if self._args.no_browser:  # otherwise it stays out of the agent's logs: it can answer
            tell(f"The form is at {self._hub.url()}")
        if seconds is None:
            deadline = time.monotonic() + _SECONDS_ON_SCREEN * len(first["fields"])
        return self._end(self._wait(prompt_id, deadline, until_screen=False))

    def _submit(self, request: Json, script: Script | None, *, open_browser: bool) -> str:
        return self._hub.submit(
            request,
            project=self._project,
            keep=False,
            policy=self._args.policy,
            recognizer=self._args.recognizer,
            script=script,
            open_browser=open_browser and not self._args.no_browser,
            on_news=self._on_news,
        ).prompt_id

    def _on_news(self, news: News) -> None:
        if isinstance(news, Said):
            tell(f"Voice: {news.text}")
        else:
            self._screen_reasons.update([reason.code for reason in news.reasons] or [None])

    def _wait(self, prompt_id: str, deadline: float, *, until_screen: bool) -> Result:
        while True:
            left = max(0.0, deadline - time.monotonic())
            result = self._hub.wait(prompt_id, min(left, _LOOK_SECONDS))
            has_moved = until_screen and self._screen_reasons
            if result.is_final or has_moved or not self._may_wait(deadline):
                return result

    def _may_wait(self, deadline: float) -> bool:
        """An agent that is killed may leave its hook running, with the microphone open."""
        return time.monotonic() < deadline and self._agent_is_there()

    def _end(self, result: Result) -> Result:
        """An answer that came just in time still counts."""
        return result if result.is_final else self._hub.withdraw(result.prompt_id)


def _reason(hub: HubClient, response: Json, args: argparse.Namespace) -> str | None:
    """A no stands even if its reason can't be had."""
    try:
        heard = hub.heard(response["promptId"]).get(protocol.FIELD_ID, "")
        if len(heard.split()) < 2:
            return None
        from voiceprompt.dialogue.understanding import denial_reason

        return denial_reason(heard, options.chosen_policy(args))
    except VoicepromptError:
        return None
