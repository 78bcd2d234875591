"""What the tests of the agents' doors share."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from rigs.hub import Tab
from rigs.polling import until
from tests.support.command import COMMAND
from voiceprompt.hub import paths
from voiceprompt.hub.client.sync import HubClient

NPM_CLIENTS = Path(__file__).parents[1] / "agents/clients"
ASK, WAIT = "PromptForUserInput", "WaitForUserInput"
CONFIRM = {"fields": [{"type": "confirm", "id": "go", "label": "Start the build?"}]}
YES = {"go": {"type": "confirm", "value": True}}
# No test of a door should sound on a developer's own speaker.
SILENT_SERVE = ["serve", "--policy", "screen-only", "--no-browser"]


def page():
    with HubClient.connect() as hub:
        return Tab(hub.url())


def open_forms(tab):
    return [form for form in tab.forms().values() if form["view"]["status"] == "open"]


def only_open_form(tab):
    (form,) = until(lambda: open_forms(tab))
    return form


def permission(tool, cwd="/work/shop", event="PermissionRequest", **given):
    call = {"hook_event_name": event, "cwd": str(cwd), "tool_name": tool, "tool_input": given}
    return {"session_id": "1", "permission_mode": "default", **call}


@contextmanager
def running(*args, stdin=None):
    """A command in the background. With `stdin`, that is its whole input, as JSON."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *args], text=True, **pipes) as process:
        try:
            if stdin is not None:
                process.stdin.write(json.dumps(stdin))
                process.stdin.close()
            yield process
        finally:
            process.kill()


@contextmanager
def http_server(*options):
    """Its address and its token."""
    with running(*SILENT_SERVE, "--http", "--port", "0", *options) as server:
        url = server.stdout.readline().strip()
        assert url, server.stderr.read()
        yield url, paths.path("serve-token").read_text()
