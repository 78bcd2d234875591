"""Has pytest collect `*.scenario.toml` files, and gives the `voice_scenario` fixture.

pytest loads this in every project, so the rest of voiceprompt is imported only once it is used.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from voiceprompt.base.terminal import printable
from voiceprompt.replay import SUFFIX

if TYPE_CHECKING:
    from voiceprompt.replay.conversation import Conversation
    from voiceprompt.replay.runner import Result, Runner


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
        return ScenarioFile.from_parent(parent, path=file_path)
    return None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.name[: -len(SUFFIX)])


class ScenarioItem(pytest.Item):
    """The file is read when it runs, so that a bad one fails alone and not the collection."""

    def runtest(self) -> None:
        _require_passed(_outcome(self.config, lambda runner: runner.run_file(self.path)))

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

        def run(runner: "Runner") -> "Result":
            # The test's own assertions may be all that it expects.
            name, folder = request.node.name, request.path.parent
            return runner.run(
                runner.loader.build(data, name=name, folder=folder, must_expect=False)
            )

        result = _outcome(request.config, run)
        _require_passed(result)
        assert result.conversation is not None
        request.node.add_report_section("call", "conversation", _describe(result))
        return result.conversation

    return play


def _outcome(config: pytest.Config, run: Callable[["Runner"], "Result"]) -> "Result":
    from voiceprompt.base.errors import VoicepromptError
    from voiceprompt.replay.runner import Options, Result, Runner

    chosen = config.getoption
    try:
        return run(Runner(Options(chosen("voiceprompt_policy"), chosen("voiceprompt_recognizer"))))
    except VoicepromptError as error:
        return Result("", "invalid", [str(error)])


def _require_passed(result: "Result") -> None:
    __tracebackhide__ = True
    if result.verdict != "passed":
        # pytest's one-line summary shows the first line.
        lead = f"{result.problems[0]}\n\n" if result.conversation else ""
        pytest.fail(printable(lead) + _describe(result), pytrace=False)


def _describe(result: "Result") -> str:
    from voiceprompt.replay.text_report import describe

    return printable(describe(result))
