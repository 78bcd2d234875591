"""Language files of each version open with their meaning. Never edit the samples."""

from pathlib import Path

import pytest

from tests.support.replies import asking, describe, policy_with
from voiceprompt.dialogue.understanding import read
from voiceprompt.language import load

HERE = Path(__file__).parent
SPANISH_1, SPANISH_2 = str(HERE / "language-v1.toml"), str(HERE / "language-v2.toml")
ENGLISH_1 = str(HERE / "language-v1-english.toml")


def meaning(label, said, language, **risk):
    policy = policy_with(dialogue={"language": language}, risk=risk)
    return describe(read(asking({"type": "confirm", "label": label}, policy), said))


def test_a_copy_of_the_first_english_file_keeps_its_risk_words():
    assert meaning("Run the tests?", "yes", ENGLISH_1) == "answer yes"
    assert meaning("Delete the logs?", "yes", ENGLISH_1) == "risky yes"


@pytest.mark.parametrize("risk", [{}, {"extra_words": ["deploy"]}, {"words": ["delete"]}])
def test_with_no_risk_words_of_its_own_every_approval_is_risky(risk):
    assert meaning("¿Borrar la base de datos?", "sí", SPANISH_1, **risk) == "risky yes"
    assert meaning("¿Borrar la base de datos?", "no", SPANISH_1, **risk) == "answer no"


def test_version_1_takes_its_risk_words_from_the_policy():
    assert meaning("¿Borrar todo?", "sí", SPANISH_1, extra_words=["borrar"]) == "risky yes"
    assert meaning("¿Seguimos?", "sí", SPANISH_1, extra_words=["borrar"]) == "answer yes"


def test_version_2_has_its_own_risk_words_beside_the_english_ones():
    assert meaning("¿Seguimos?", "sí", SPANISH_2) == "answer yes"
    assert meaning("¿Lo borramos?", "sí", SPANISH_2) == "risky yes"
    assert meaning("¿Lo borramos?", "sí", SPANISH_2, words=["delete"]) == "risky yes"
    assert meaning("¿Ejecuto rm?", "sí", SPANISH_2) == "risky yes"


def test_a_language_carries_its_code_and_its_marks():
    assert [load(name).code for name in ("en", SPANISH_1, SPANISH_2)] == ["en", "en", "es"]
    marks = load(SPANISH_2).file.marks
    assert (marks["/"], marks["~"]) == ("barra", "tilde")
