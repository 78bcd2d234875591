"""What each agent sends to a hook, and what it takes back."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from voiceprompt.agents import SERVER_NAME
from voiceprompt.agents.hooks import questions
from voiceprompt.agents.hooks.transcript import patch_may_apply_elsewhere
from voiceprompt.agents.requests.permission import PermissionQuestion, question_for
from voiceprompt.base.errors import BadInput

Json = dict[str, Any]

AGENTS = {"claude-code": "Claude Code", "codex": "Codex"}
FIELD_ID = "allow"

_PERMISSION, _BEFORE_USE = "PermissionRequest", "PreToolUse"
# The agent's own dialog has more to choose for these, or a yes would outlast the one use.
_NOT_YES_OR_NO = (questions.TOOL, "ExitPlanMode", "request_permissions")


class Call(NamedTuple):
    agent: str
    event: str
    tool: str
    given: Json
    folder: Path
    transcript: Path | None


class Requests(NamedTuple):
    first: Json
    on_screen: Json | None = None  # takes its place if it leaves the voice


def read_call(agent: str, payload: object) -> Call | None:
    """None for a call that is not ours to decide."""
    if not isinstance(payload, dict):
        raise BadInput("The hook's input should be a JSON object.")
    event = payload.get("hook_event_name", _PERMISSION)
    if event != _PERMISSION and (agent, event) != ("claude-code", _BEFORE_USE):
        return None
    tool, given, cwd = (payload.get(key) for key in ("tool_name", "tool_input", "cwd"))
    if not (tool and isinstance(tool, str) and isinstance(given, dict)):
        raise BadInput("The hook's input should have a tool_name and a tool_input.")
    if tool.startswith(f"mcp__{SERVER_NAME}__") or tool.endswith("PromptForUserInput"):
        return None  # asking whether we may ask would be a question for every question
    if tool in _NOT_YES_OR_NO and (event, tool) != (_BEFORE_USE, questions.TOOL):
        return None
    folder = Path(cwd if isinstance(cwd, str) else "").absolute()
    log = payload.get("transcript_path")
    return Call(agent, event, tool, given, folder, Path(log) if isinstance(log, str) else None)


def requests_for(call: Call) -> Requests:
    title = AGENTS[call.agent]
    if call.tool == questions.TOOL:
        return Requests({"title": title, "fields": questions.fields_for(call.given)})
    question = question_for(call.tool, call.given, call.folder)
    if call.tool == "apply_patch" and patch_may_apply_elsewhere(call.transcript):
        question = question._replace(
            spoken=None, risky=True, warning="These names may be in any folder: Codex does not say."
        )
    shown = _confirm(title, question.heading, question, question.exact)
    if question.spoken is None:
        return Requests(shown)
    return Requests(_confirm(title, question.spoken, question), shown)


def decision(
    call: Call, response: Mapping[str, Any], reason: Callable[[], str | None]
) -> Json | None:
    """None unless the person answered. `reason` is called only after a spoken no."""
    answers = response.get("answers")
    if answers is None:
        return None
    if call.tool == questions.TOOL:
        updated = questions.answered(call.given, answers)
        return _output(call, permissionDecision="allow", updatedInput=updated)
    if answers[FIELD_ID]["value"] is True:
        return _verdict(call, "allow", None)
    why = reason() if response["channels"][FIELD_ID] == "voice" else None
    said = f"The user said no, and added (a word may be misheard): {why}"
    return _verdict(call, "deny", said if why else "The user said no.")


def _confirm(
    title: str, label: str, question: PermissionQuestion, exact: str | None = None
) -> Json:
    description = "\n".join(filter(None, (question.warning, exact))) or None
    field = {"type": "confirm", "id": FIELD_ID, "label": label, "description": description}
    return {"title": title, "fields": [field | {"risky": question.risky}]}


def _verdict(call: Call, behavior: str, message: str | None) -> Json:
    """It holds for this one use. Codex refuses any key beyond these."""
    if call.event == _PERMISSION:
        return _output(
            call, decision={"behavior": behavior} | ({"message": message} if message else {})
        )
    reason = message or "The user said yes."
    return _output(call, permissionDecision=behavior, permissionDecisionReason=reason)


def _output(call: Call, **keys: Any) -> Json:
    return {"hookSpecificOutput": {"hookEventName": call.event, **keys}}
