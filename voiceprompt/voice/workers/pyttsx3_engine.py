"""The system's own voice. Runs as a worker: pyttsx3 prints, can hang, and needs a main thread."""

import array
import tempfile
import wave
from pathlib import Path
from typing import Any

from voiceprompt.base import system
from voiceprompt.base.errors import Unavailable
from voiceprompt.voice.local import install_hints
from voiceprompt.voice.workers.serving import Render, serve

_USES_ESPEAK = system.NAME == "Linux"


def start(voice: str | None, words_a_minute: int) -> Render:
    try:
        import pyttsx3

        engine = pyttsx3.init()
    except Exception as error:
        raise Unavailable(
            f"The system's voice can't start ({error}). {install_hints.system_voice()}"
        ) from None
    if voice:
        engine.setProperty("voice", _find_voice(engine, voice))
    engine.setProperty("rate", words_a_minute)

    def render(text: str) -> tuple[int, bytes]:
        with tempfile.TemporaryDirectory(prefix="voiceprompt") as folder:
            path = Path(folder, "sentence.wav")
            engine.proxy.setBusy(True)  # an idle proxy would end the loop before it starts
            engine.save_to_file(text, str(path))
            if _USES_ESPEAK:
                # This loop ends itself. runAndWait also sends a stop, which can cut the sentence.
                engine.proxy.startLoop(True)
            else:
                engine.runAndWait()
            return _read(path)

    return render


def _find_voice(engine: Any, wanted: str) -> str:
    voices, key = engine.getProperty("voices"), wanted.strip().casefold()
    exact = [v for v in voices if key in (v.name.casefold(), v.id.casefold().rpartition("/")[2])]
    found = exact or [v for v in voices if key in f"{v.name} {v.id}".casefold()]
    if not found:
        names = sorted((v.name for v in voices), key=lambda name: "English" not in name)[:8]
        raise Unavailable(
            f'No voice matches "{wanted}". In the settings, set `voice` to part of a name such'
            f" as: {'; '.join(names)}."
        )
    # pyttsx3 puts espeak's ids in lower case, where espeak itself does not.
    return str(found[0].id.rpartition("/")[2] if _USES_ESPEAK else found[0].id)


def _read(path: Path) -> tuple[int, bytes]:
    if _USES_ESPEAK:  # without numpy, the worker starts in half the time
        with wave.open(str(path)) as file:
            whole = array.array("h", file.readframes(file.getnframes()))
            return file.getframerate(), array.array("f", [n / 32768 for n in whole]).tobytes()
    from voiceprompt.voice.audio.files import read_clip

    audio = read_clip(path)  # macOS writes AIFF, whatever the name
    return audio.rate, audio.samples.tobytes()


if __name__ == "__main__":
    serve(start)
