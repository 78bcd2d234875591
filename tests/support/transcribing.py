"""An outside ear for what the speaker played: faster-whisper, with no hint of what to expect."""

from functools import cache

from voiceprompt.voice import recognizers
from voiceprompt.voice.audio.samples import RATE


@cache
def _model():
    from faster_whisper import WhisperModel

    recognizers.download("whisper")
    return WhisperModel(str(recognizers.locate("whisper").folder), compute_type="int8")


def transcribe(audio):
    segments, _ = _model().transcribe(audio.at(RATE).samples, language="en", temperature=0)
    return " ".join(segment.text for segment in segments)
