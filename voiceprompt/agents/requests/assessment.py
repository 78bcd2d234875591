"""The one assessment of a tool request: what it would do, how risky that is, and by which rule."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voiceprompt.agents.requests import tools
from voiceprompt.agents.requests.grants import CommandRule, Scope
from voiceprompt.agents.requests.permission import question_for
from voiceprompt.hub.project import project_of
from voiceprompt.prompt.presentation import Exhibit, Grant, Presentation
from voiceprompt.routing.policy import Policy


@dataclass(frozen=True)
class Assessment:
    label: str  # the question on the page
    risky: bool  # it has weighed the policy's risk words too
    rule: str  # names what decided that, for the log
    presentation: Presentation
    scope: Scope | None  # what the presentation's grants would allow


def assess(request: tools.ToolRequest, policy: Policy) -> Assessment:
    """It may read the files that the request names, so call it off the event loop."""
    tool, given = _as_call(request)
    question = question_for(tool, given, Path(request.folder))
    text = "\n".join(map(str, given.values()))
    scope = None
    if isinstance(request, tools.ShellCommand) and question.spoken and not question.risky:
        rule = CommandRule(text=request.command, is_prefix=False)
        project = project_of(request.folder)
        scope = Scope(kind="commands", project=project, commands=(rule,), summary=request.command)
    presentation = Presentation(
        spoken=question.spoken and " ".join(filter(None, (question.spoken, question.warning))),
        summary=text.partition("\n")[0][:80] or tool,
        warning=question.warning,
        exhibits=(Exhibit(kind="command" if tool == "Bash" else "code", text=text),),
        grants=tuple(
            Grant(id=each, label=each, spoken=f"From now on: {question.spoken}")
            for each in ("session", "always")
            if scope
        ),
    )
    name = "unlisted" if question.risky else "listed"
    return Assessment(question.heading, question.risky, name, presentation, scope)


def covers(scope: Scope, request: tools.ToolRequest, policy: Policy) -> bool:
    """Whether a grant of `scope` allows this later request. It never allows a risky one."""
    return assess(request, policy).scope == scope


def _as_call(request: tools.ToolRequest) -> tuple[str, dict[str, Any]]:
    match request:
        case tools.ShellCommand():
            unsandboxed = {"dangerouslyDisableSandbox": True} if request.unsandboxed else {}
            host = request.network_host
            reaching = {"description": f"network-access {host}"} if host else {}
            return "Bash", {"command": request.command, **unsandboxed, **reaching}
        case tools.FileEdit() | tools.CellEdit():
            return "Edit", {"file_path": request.path}
        case tools.FileWrite():
            return "Write", {"file_path": request.path, "content": request.content}
        case tools.FilePatch():
            return "apply_patch", {"command": request.text}
        case tools.FileRead():
            return "Read", {"file_path": request.path}
        case tools.WebFetch():
            return "WebFetch", {"url": request.url}
        case tools.OtherTool():
            prefix = f"mcp__{request.server}__" if request.server else ""
            return prefix + request.name, request.arguments
