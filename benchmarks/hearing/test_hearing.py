"""The benchmark's counting, and its path from a folder to a table. Nothing here is timed."""

# ruff: noqa: F811

import math
import shutil

from benchmarks.hearing.accuracy import FALSE_YES, FIRST_TRY, Transcripts
from benchmarks.hearing.recordings import CONDITIONS, Recordings
from benchmarks.hearing.systems import Voiceprompt
from benchmarks.hearing.trials import trials
from rigs.models import whisper  # noqa: F401
from rigs.samples import FIXTURES
from voiceprompt.evaluation.scoring import Rate
from voiceprompt.routing.loading import load_policy


def test_a_mislabelled_yes_counts_as_a_false_one_and_is_kept(whisper, tmp_path):
    (tmp_path / "words").mkdir()
    for name in "ab":
        shutil.copy(FIXTURES / "audio" / "yes.flac", tmp_path / "words" / f"{name}.flac")
    labels = "path\ttext\tspeaker\r\nwords/a.flac\tyes\tx\r\nwords/b.flac\tno\ty\r\n"
    (tmp_path / "labels.tsv").write_bytes(labels.encode("utf-8-sig"))
    recordings, ours = Recordings(tmp_path), Voiceprompt(whisper, load_policy("default"))
    played = trials(recordings, recordings.clips)
    assert {trial.condition for trial in played} == set(CONDITIONS)

    Transcripts(tmp_path / "kept").collect(ours, played, recordings, until=math.inf)
    judged = Transcripts(tmp_path / "kept").judged(ours, played)
    assert FALSE_YES.rate(judged, "clean") == Rate(1, 1)
    assert FIRST_TRY.rate(judged, "clean") == Rate(1, 2)
