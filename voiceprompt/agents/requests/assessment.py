"""The one assessment of a tool request: what it would do, how risky that is, and by which rule."""

import json
import logging
from dataclasses import dataclass

from voiceprompt.agents.requests import tools
from voiceprompt.agents.requests.edits import edit_findings
from voiceprompt.agents.requests.effects import Effect, Findings, Phrase, Phrasing, RiskReason
from voiceprompt.agents.requests.grants import Scope
from voiceprompt.agents.requests.other_tools import fetch_findings, read_findings, tool_findings
from voiceprompt.agents.requests.paths import ProjectFiles
from voiceprompt.agents.requests.shell import command_findings
from voiceprompt.agents.requests.wording import gravest_first, present
from voiceprompt.prompt.fields import Confirm
from voiceprompt.prompt.presentation import Exhibit, Presentation
from voiceprompt.routing.policy import Policy
from voiceprompt.routing.risk import is_risky

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Assessment:
    label: str  # the question on the page
    risky: bool  # it has weighed the policy's risk words too
    rule: str  # names what decided that, for the log
    presentation: Presentation
    scope: Scope | None  # what the presentation's grants would allow


def assess(request: tools.ToolRequest, policy: Policy) -> Assessment:
    """It may read the files that the request names, so call it off the event loop."""
    phrasing = Phrasing(policy.language)
    try:
        findings = _findings(request, phrasing, policy)
    except Exception:  # whatever we fail to judge is the person's to judge, on the page
        _log.exception("Could not assess a request")
        findings = _unjudged(request)
    label = policy.language.say(findings.label)
    reason = request.reason if isinstance(request, tools.ShellCommand) else None
    presentation = present(findings, reason, phrasing)
    risks = gravest_first(findings.effects)
    if risks and risks[0].risk:
        return Assessment(label, True, f"{risks[0].rule}: {risks[0].risk.name}", presentation, None)
    if is_risky(Confirm(id="allow", label=label, presentation=presentation), policy):
        warning = policy.language.say("risk_certain", why=policy.language.say("risk_marked"))
        spoken = presentation.spoken and f"{warning}. {presentation.spoken}"
        changed = {"spoken": spoken, "warning": f"{warning}.", "grants": ()}
        marked = presentation.model_copy(update=changed)
        return Assessment(label, True, "policy: risk words", marked, None)
    rule = ", ".join(dict.fromkeys(effect.rule for effect in findings.effects))
    return Assessment(
        label, False, rule, presentation, findings.scope if presentation.grants else None
    )


def covers(scope: Scope, request: tools.ToolRequest, policy: Policy) -> bool:
    """Whether a grant of `scope` allows this later request. It never allows a risky one."""
    needed = assess(request, policy).scope
    return needed is not None and scope.includes(needed)


def _findings(request: tools.ToolRequest, phrasing: Phrasing, policy: Policy) -> Findings:
    files = ProjectFiles(request.folder)
    match request:
        case tools.ShellCommand():
            return command_findings(request, files, phrasing, policy.permissions)
        case tools.FileRead():
            return read_findings(request, files, phrasing)
        case tools.WebFetch():
            return fetch_findings(request, files, phrasing)
        case tools.OtherTool():
            return tool_findings(request, files, phrasing, policy.permissions)
    return edit_findings(request, files, phrasing)


def _unjudged(request: tools.ToolRequest) -> Findings:
    unsaid = Phrase("", None)
    effect = Effect(unsaid, "fault", RiskReason("not_understood"))
    exhibit = Exhibit(kind="code", text=json.dumps(request._asdict(), indent=2))
    return Findings("request_tool", type(request).__name__, [effect], [exhibit], unsaid)
