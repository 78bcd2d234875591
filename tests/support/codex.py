"""Runs the real Codex against a scripted model, with a person who answers on the page.

`python -m tests.support.codex` reads {"calls", "answers"} and prints what came of them. Start it
under OFFLINE, so that nothing in it can reach more than loopback.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from rigs.polling import until
from tests.support.agents import NPM_CLIENTS, open_forms, page
from voiceprompt.hub.client import launch

CODEX = NPM_CLIENTS / "node_modules/.bin/codex"
OFFLINE = ["unshare", "--map-root-user", "--net"]
PORT = 8000  # the network is ours alone
CONFIG = f"""model = "mock"
model_provider = "mock"
approval_policy = "on-request"

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:{PORT}/v1"
env_key = "MOCK_KEY"
"""
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


class Model(BaseHTTPRequestHandler):
    """The Responses API. It makes the next of `server.calls`, and then says that it is done."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        done = len(outputs_in(request))
        item = {"type": "message", "role": "assistant", "content": []}
        if done < len(self.server.calls):
            call = self.server.calls[done]
            item = call | {"type": "function_call", "call_id": f"call{done}"}
            item["arguments"] = json.dumps(call["arguments"])
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in (
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"response{done}"}},
        ):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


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
    model = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    model.calls, model.requests, forms = calls, [], []
    threading.Thread(target=model.serve_forever, daemon=True).start()
    tab = page()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"MOCK_KEY": "dummy"}
    with subprocess.Popen([CODEX, "app-server"], env=environment, **pipes) as codex:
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


def bring_loopback_up():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


if __name__ == "__main__":
    bring_loopback_up()
    try:
        print(json.dumps(run(**json.load(sys.stdin))))
    finally:
        launch.stop_hub()
