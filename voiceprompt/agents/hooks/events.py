"""What an agent tells its hook, and what the person decides, in the same terms for every agent."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, get_args

from voiceprompt.agents import Json
from voiceprompt.agents.requests import tools


class AgentSession(NamedTuple):
    agent: str
    id: str | None
    folder: str
    subagent: str | None = None
    name: str | None = None  # tells it from another in the same project


@dataclass(frozen=True, kw_only=True)
class _Asking:
    session: AgentSession
    call: str | None = None  # tells it from the session's other calls
    blocks: bool = True  # the agent shows no dialog of its own until the hook has ended


@dataclass(frozen=True, kw_only=True)
class PermissionAsked(_Asking):
    request: tools.ToolRequest
    runs_alone: bool = False  # the agent makes no later request while this one is open


class AgentOption(NamedTuple):
    label: str
    description: str | None = None
    preview: str | None = None


class AgentQuestion(NamedTuple):
    text: str
    options: list[AgentOption]
    takes_several: bool = False
    takes_own_words: bool = True


@dataclass(frozen=True, kw_only=True)
class QuestionsAsked(_Asking):
    questions: list[AgentQuestion]


@dataclass(frozen=True, kw_only=True)
class PlanProposed(_Asking):
    markdown: str
    can_accept_edits: bool = False


@dataclass(frozen=True, kw_only=True)
class TurnEnded(_Asking):
    markdown: str
    was_continued: bool = False  # a hook began this turn, not the keyboard
    most_continuations: int | None = None  # in a row


@dataclass(frozen=True, kw_only=True)
class MovedOn:
    """The agent no longer waits for this call or, with none, for anything."""

    session: AgentSession
    call: str | None = None


@dataclass(frozen=True, kw_only=True)
class SessionEnded:
    session: AgentSession


AskingEvent = PermissionAsked | QuestionsAsked | PlanProposed | TurnEnded
HookEvent = AskingEvent | MovedOn | SessionEnded


@dataclass(frozen=True)
class Allowed:
    grant: str | None = None  # a wider yes that the agent itself is to keep
    scope: Json | None = None  # what that covers


@dataclass(frozen=True)
class Denied:
    message: str  # for the model


@dataclass(frozen=True)
class Chosen:
    answers: list[list[str]]  # for each question, labels and the person's own words


@dataclass(frozen=True)
class Instructed:
    text: str


Decision = Allowed | Denied | Chosen | Instructed

_BY_NAME = {kind.__name__: kind for kind in (*get_args(HookEvent), *get_args(Decision))}
_READERS: Json = {
    "session": AgentSession._make,
    "request": tools.from_json,
    "questions": lambda questions: [
        AgentQuestion(text, list(map(AgentOption._make, options)), *rest)
        for text, options, *rest in questions
    ],
}


def to_json(message: HookEvent | Decision) -> Json:
    data = {"type": type(message).__name__, **asdict(message)}
    if isinstance(message, PermissionAsked):
        data["request"] = tools.to_json(message.request)
    return data


def from_json(data: Json) -> Any:
    """The reverse of `to_json`."""
    read = {key: _READERS[key](value) if key in _READERS else value for key, value in data.items()}
    return _BY_NAME[read.pop("type")](**read)
