"""Has pytest collect `*.scenario.toml` files, and gives the `voice_scenario` fixture.

pytest loads this in every project, so the rest of voiceprompt is imported only once it is used.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from voiceprompt.base.errors import VoicepromptError
from voiceprompt.base.terminal import printable
from voiceprompt.replay import SUFFIX

if TYPE_CHECKING:
    from voiceprompt.replay.conversation import Conversation
    from voiceprompt.replay.runner import Runner, ScenarioResult

_RUNNER: pytest.StashKey["Runner"] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("voiceprompt")
    group.addoption(
        "--voiceprompt-policy", metavar="NAME_OR_FILE", help="replace every scenario's policy"
    )
    group.addoption(
        "--voiceprompt-recognizer", metavar="NAME", help="the recognizer for scenarios' clips"
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name.lower().endswith(SUFFIX) and not file_path.name.startswith("."):
        return ScenarioCollector.from_parent(parent, path=file_path)
    return None


class ScenarioCollector(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.name[: -len(SUFFIX)])


class ScenarioItem(pytest.Item):
    """The file is read when it runs, so that a bad one fails alone and not the collection."""

    def runtest(self) -> None:
        stash = self.config.stash
        try:
            if _RUNNER not in stash:
                stash[_RUNNER] = _new_runner(self.config)
        except VoicepromptError as error:
            raise _failure(str(error)) from None
        _require_passed(stash[_RUNNER].run_file(self.path))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name


@pytest.fixture
def voice_scenario(request: pytest.FixtureRequest) -> Callable[..., "Conversation"]:
    """Plays a scenario given by the keys of a scenario file, and returns what happened."""

    def play(prompt: Any, **keys: Any) -> "Conversation":
        __tracebackhide__ = True
        from voiceprompt.prompt.request import Prompt
        from voiceprompt.replay.format import VERSION
        from voiceprompt.routing.policy import Policy

        data = {"version": VERSION, "prompt": prompt, **keys}
        for key, value in data.items():
            if isinstance(value, Prompt | Policy):
                data[key] = value.model_dump(mode="json", exclude_none=True)
        try:
            runner = _new_runner(request.config)  # a test may rewrite its files between plays
            # The test's own assertions may be all that it expects.
            scenario = runner.loader.build(
                data, name=request.node.name, folder=request.path.parent, must_expect=False
            )
            result = runner.run(scenario)
        except VoicepromptError as error:
            raise _failure(str(error)) from None
        _require_passed(result)
        assert result.conversation is not None
        request.node.add_report_section("call", "conversation", _describe(result))
        return result.conversation

    return play


def _new_runner(config: pytest.Config) -> "Runner":
    from voiceprompt.replay.runner import ReplayOptions, Runner

    chosen = config.getoption
    return Runner(ReplayOptions(chosen("voiceprompt_policy"), chosen("voiceprompt_recognizer")))


def _require_passed(result: "ScenarioResult") -> None:
    __tracebackhide__ = True
    if result.verdict != "passed":
        # pytest's one-line summary shows the first line.
        lead = f"{result.problems[0]}\n\n" if result.conversation else ""
        raise _failure(lead + _describe(result))


def _failure(text: str) -> BaseException:
    return pytest.fail.Exception(printable(text), pytrace=False)


def _describe(result: "ScenarioResult") -> str:
    from voiceprompt.replay.text_report import describe

    return printable(describe(result))
