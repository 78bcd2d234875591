"""The real Vosk engine, with its Korean model and espeak-ng's Korean voice."""

# ruff: noqa: F811

import io
import subprocess

import numpy as np
import pytest
import soundfile

from rigs.models import vosk_korean  # noqa: F401
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.expected import expected
from voiceprompt.dialogue.question import Outcome, Question
from voiceprompt.prompt.request import parse_prompt
from voiceprompt.routing.loading import load_policy
from voiceprompt.voice.audio.samples import RATE, Audio
from voiceprompt.voice.listening import hear_clip
from voiceprompt.voice.recognizers.vosk import takes_grammar


def asking(**field):
    prompt = parse_prompt({"fields": [{"id": "f", "label": "Go?", **field}]})
    return Question(prompt, prompt.fields[0], load_policy("default"))


# Few of espeak-ng's Korean words are clear enough for a free decode, so these stand in as labels.
CONFIRM = asking(type="confirm", confirmLabel="아래", denyLabel="오후")
MENU = asking(type="singleSelect", options=["아래", "오후", "조사", "좋아요", "zzqxv"])


def korean(text):
    command = ["espeak-ng", "-v", "ko", "-s", "150", "--stdout", text]
    wave = subprocess.run(command, check=True, capture_output=True).stdout
    return Audio(*soundfile.read(io.BytesIO(wave), dtype="float32"))


def meaning(recognizer, question, audio):
    return understand(question, hear_clip(question, recognizer, audio))


@pytest.mark.parametrize(("text", "value"), [("아래", True), ("오후", False)])
def test_a_confirm_is_answered(vosk_korean, text, value):
    meant = meaning(vosk_korean, CONFIRM, korean(text))
    assert (meant.outcome, meant.answer.value) == (Outcome.ANSWER, value)


@pytest.mark.parametrize("label", ["아래", "조사"])
def test_an_option_is_chosen(vosk_korean, label):
    meant = meaning(vosk_korean, MENU, korean(label))
    assert (meant.outcome, meant.answer.selected_id) == (Outcome.ANSWER, label)


def test_what_only_the_grammar_hears_is_read_back(vosk_korean):
    meant = meaning(vosk_korean, MENU, korean("좋아요"))
    assert (meant.outcome, meant.answer.selected_id) == (Outcome.CHECK, "좋아요")


@pytest.mark.parametrize("text", ["오늘 날씨가 정말 춥습니다", "책상 아래 있어요", "아이", "하나"])
def test_other_speech_is_not_forced_onto_a_yes(vosk_korean, text):
    assert meaning(vosk_korean, CONFIRM, korean(text)).outcome is not Outcome.ANSWER


def test_silence_has_no_words(vosk_korean):
    silence = Audio(np.zeros(RATE, np.float32), RATE)
    assert vosk_korean.recognize(silence, expected(CONFIRM)) == ()
    assert meaning(vosk_korean, CONFIRM, silence).outcome is Outcome.SILENCE


def test_the_grammar_has_an_unknown_word_and_only_words_that_the_model_knows(vosk_korean):
    grammar = vosk_korean.grammar(expected(MENU))
    assert {"조사", "<UNK>"} <= set(grammar)
    assert "zzqxv" in expected(MENU).words
    assert "zzqxv" not in grammar


@pytest.mark.parametrize(
    ("graph", "takes"), [("graph/HCLr.fst", True), ("graph/HCLG.fst", False), ("HCLG.fst", False)]
)
def test_a_model_with_a_ready_made_graph_takes_no_grammar(tmp_path, graph, takes):
    (tmp_path / "graph").mkdir()
    (tmp_path / graph).touch()
    assert takes_grammar(tmp_path) is takes


@pytest.mark.parametrize(("lead", "taken"), [(0.1, False), (8, True)])
def test_a_model_that_ignores_a_grammar_does_not_agree_with_itself(
    vosk_korean, monkeypatch, lead, taken
):
    """No large model can be installed, so a decode that ignores its grammar stands in for one."""
    monkeypatch.setattr(vosk_korean, "_takes_grammar", False)
    monkeypatch.setattr(vosk_korean, "_decode", lambda *_: {"아래": lead, "아이": 0})
    assert (meaning(vosk_korean, CONFIRM, korean("아래")).outcome is Outcome.ANSWER) is taken
