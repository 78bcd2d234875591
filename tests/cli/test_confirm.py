import pytest

from rigs.hub import kill_hub
from rigs.polling import until
from tests.support.asking import one_hub, shared_home, waiting  # noqa: F401
from tests.support.command import voiceprompt
from voiceprompt.hub import paths


@pytest.mark.parametrize(
    ("args", "replies", "status"),
    [
        (["Run the tests?"], ["yes"], 0),
        (["Run the tests?"], ["no"], 1),
        (["Run the tests?"], ["cancel"], 1),
        (["Run the tests?"], ["yesterday", "yes"], 0),
        (["Run the tests?"], [""], 3),
        (["Run the tests?"], ["yes, if they are quick"], 3),
        (["Run the tests?", "--policy", "screen-only"], ["yes"], 3),
        (["Run the tests?", "--risky"], ["yes", "confirm"], 0),
        (["Run the tests?", "--risky"], ["yes", "yes"], 3),
        (["Delete the bucket?"], ["yes"], 3),
        ([" "], ["yes"], 2),
    ],
)
def test_the_status_is_the_answer_and_nothing_is_printed(args, replies, status):
    said = [f"--say={reply}" for reply in replies]
    timeout = 0.2 if status == 3 else 60
    done = voiceprompt("confirm", *args, *said, "--timeout", timeout, "--no-browser")
    assert (done.returncode, done.stdout) == (status, "")


def test_the_question_may_be_piped():
    done = voiceprompt("confirm", "-", "--say", "yes", stdin="Tag the build?\n")
    assert done.returncode == 0 and "Tag the build?" in done.stderr


def test_a_reply_on_the_command_line_answers_no_other_command():
    with waiting("confirm", "Go on?", "--say", "") as (process, tab, prompt_id):
        assert voiceprompt("confirm", "Go on?", "--say", "yes", "--say", "yes").returncode == 0
        tab.answer(prompt_id, confirm=False)
        assert process.wait(30) == 1


def test_it_outlives_a_killed_hub():
    with waiting("confirm", "Go on?", "--policy", "screen-only") as (process, tab, prompt_id):
        first = paths.read_address()
        kill_hub()
        until(lambda: paths.read_address() not in (None, first))
        tab.answer(prompt_id, confirm=True)
        assert process.wait(30) == 0


@pytest.mark.parametrize("words", ["-h", "--help", "Run df -h now?", "Go? --help", "--version"])
def test_a_question_that_holds_an_option_is_no_yes(words):
    assert voiceprompt("confirm", *words.split()).returncode == 2


@pytest.mark.parametrize(("words", "status"), [("confirm", 0), ("policy diff", 0), ("policy x", 2)])
def test_help_has_a_command_of_its_own(words, status):
    done = voiceprompt("help", *words.split())
    assert done.returncode == status
    assert done.stdout.startswith(f"usage: voiceprompt {words}") is (status == 0)
