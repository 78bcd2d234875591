"""What each caller is called, for the eye and the ear, so that no two can be confused."""

import itertools
import time
from collections.abc import Iterable
from dataclasses import dataclass

from voiceprompt.base.terminal import printable
from voiceprompt.hub.project import names_of, sound_of
from voiceprompt.language import Language

SESSION_SECONDS = 30 * 60  # one that has been quiet for so long needs no telling apart
_MOST_WORDS, _MOST_CHARS = 6, 60


@dataclass
class _AgentSession:
    project: str
    number: int
    name: str
    seen_at: float


class CallerNames:
    def __init__(self, projects: Iterable[str]) -> None:
        self._projects = names_of(projects)
        self._sessions: dict[str, _AgentSession] = {}

    def meet(self, project: str, session_id: str | None, session_name: str | None) -> bool:
        """True if this caller is new, so that the names of others may have changed."""
        if is_new := project not in self._projects:
            self._projects = names_of([*self._projects, project])
        if session_id is None:
            return is_new
        taken = {other.number for other in self._others(project, session_id)}
        known = self._sessions.get(session_id)
        numbers = itertools.chain([known.number] if known else [], itertools.count(1))
        number = next(each for each in numbers if each not in taken)
        name = " ".join(printable(session_name or "").split()[:_MOST_WORDS])[:_MOST_CHARS]
        self._sessions[session_id] = _AgentSession(project, number, name, time.monotonic())
        return is_new or known is None

    def forget(self, session_id: str) -> None:
        """The session has ended."""
        self._sessions.pop(session_id, None)

    def of_project(self, project: str) -> str:
        """It may be empty."""
        return self._projects.get(project, "")

    def of_caller(self, project: str, session_id: str | None, language: Language) -> str:
        """The project, and the session too while the project has another."""
        own, others = self._sessions.get(session_id or ""), self._others(project, session_id)
        if own is None or not others:
            return self.of_project(project)
        is_distinct = sound_of(own.name) not in {"", *(sound_of(other.name) for other in others)}
        session = own.name if is_distinct else own.number
        return language.say("project_session", project=self.of_project(project), session=session)

    def _others(self, project: str, session_id: str | None) -> list[_AgentSession]:
        since = time.monotonic() - SESSION_SECONDS
        return [
            session
            for other_id, session in self._sessions.items()
            if other_id != session_id and session.project == project and session.seen_at > since
        ]
