"""Every reply in `data/` means what its label says."""

import pytest

from tests.support.replies import DATA, describe, holds, labelled_replies, named_questions
from voiceprompt.dialogue.understanding import read

FILES = sorted(path for path in DATA.glob("*.toml") if path.stem != "questions")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_labelled_replies_hold(path):
    replies = list(labelled_replies(path))
    wrong = [
        f"{name}: {said!r} should be {expected!r}, but is {describe(meant)!r}"
        for name, said, expected in replies
        if not holds(expected, meant := read(named_questions()[name], said))
    ]
    assert replies
    assert not wrong, "\n".join(wrong)
