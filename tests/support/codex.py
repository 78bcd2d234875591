"""Runs the real Codex against a scripted model, with a person who answers on the page.

`python -m tests.support.codex` reads {"calls", "answers"} and prints what came of them. Start it
under OFFLINE, so that nothing in it can reach more than loopback.
"""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

from rigs.agents import terminal
from rigs.agents.model import ScriptedModel, ToolCall
from rigs.agents.offline import bring_loopback_up
from rigs.polling import until
from tests.support.agents import open_forms, page
from voiceprompt.hub.client import launch


def outputs_in(request):
    return [item["output"] for item in request["input"] if item["type"] == "function_call_output"]


class Editor:
    """Drives `codex app-server`, as an editor does. Its own dialog declines everything."""

    def __init__(self, process):
        self._process = process
        self.dialogs = []

    def call(self, method, **params):
        self._send(id=method, method=method, params=params)
        reply = self.read_until(lambda message: message.get("id") == method)
        assert "result" in reply, reply
        return reply["result"]

    def read_until(self, is_wanted):
        while not is_wanted(message := json.loads(self._process.stdout.readline())):
            if "id" in message and "method" in message:
                self.dialogs.append(message["params"].get("command", message["method"]))
                self._send(id=message["id"], result={"decision": "decline"})
        return message

    def trust_hooks(self):
        """What the person does in /hooks."""
        (found,) = self.call("hooks/list")["data"]
        trusted = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in found["hooks"]}
        self.call(
            "config/value/write", keyPath="hooks.state", value=trusted, mergeStrategy="upsert"
        )

    def _send(self, **message):
        print(json.dumps(message), file=self._process.stdin, flush=True)


def answer(tab, answers, forms):
    """None cancels."""
    for each in answers:
        form = until(lambda: next(iter(open_forms(tab)), None), seconds=120)
        forms.append(form)
        if each is None:
            tab.act(form["id"], "cancel")
        else:
            tab.submit(form["id"], each)


def run(calls, answers):
    model, forms = ScriptedModel(ToolCall(**call) for call in calls), []
    tab = page()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command, variables = terminal.codex(model.url)
    with subprocess.Popen([*command, "app-server"], env=os.environ | variables, **pipes) as codex:
        editor = Editor(codex)
        editor.call("initialize", clientInfo={"name": "test", "version": "1"})
        editor.trust_hooks()
        thread = editor.call("thread/start", cwd=str(Path.cwd()))["thread"]["id"]
        # A turn does not wait long for a server that is still starting.
        editor.read_until(lambda message: message.get("params", {}).get("status") == "ready")
        threading.Thread(target=answer, args=(tab, answers, forms), daemon=True).start()
        editor.call("turn/start", threadId=thread, input=[{"type": "text", "text": "Begin."}])
        editor.read_until(lambda message: message.get("method") == "turn/completed")
    return {
        "tools": model.requests[0]["tools"],
        "outputs": outputs_in(model.requests[-1]),
        "forms": forms,
        "dialogs": editor.dialogs,
        "page_token": tab.url.split("/")[3],
    }


if __name__ == "__main__":
    bring_loopback_up()
    try:
        print(json.dumps(run(**json.load(sys.stdin))))
    finally:
        launch.stop_hub()
