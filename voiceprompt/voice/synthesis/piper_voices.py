"""Where a Piper voice is, and how the named ones reach the cache."""

from importlib.util import find_spec
from pathlib import Path

from voiceprompt.base import places
from voiceprompt.base.errors import Unavailable
from voiceprompt.voice.models.catalog import PIPER_VOICES, Model


def installed(voice: str | None) -> Path:
    """The model file, or Unavailable with the fix. Never downloads."""
    _check_library()
    named = _named(voice)
    own = places.home() / places.expanded(str(voice).strip())
    path = named.folder / f"{named.title}.onnx" if named else own
    for file in (path, Path(f"{path}.json")):
        if file.is_file():
            continue
        if named:
            raise Unavailable(
                f"The Piper voice {named.title} is not downloaded."
                " Run `voiceprompt models download`."
            )
        raise Unavailable(f"{file} is missing. A Piper voice is an .onnx file and its .onnx.json.")
    return path


def download(voice: str | None) -> None:
    _check_library()
    if named := _named(voice):
        from voiceprompt.voice.models.fetching import fetch

        fetch(named)
    installed(voice)


def _named(voice: str | None) -> Model | None:
    """None for a file of the user's own."""
    wanted = (voice or "").strip().casefold()
    if wanted.endswith(".onnx"):
        return None
    for known in PIPER_VOICES:
        if wanted in known.title.casefold():
            return known
    names = ", ".join(known.summary for known in PIPER_VOICES)
    raise Unavailable(
        f'No Piper voice matches "{voice}". Set `voice` to one of {names}, or to an .onnx file.'
    )


def _check_library() -> None:
    if find_spec("piper") is None:
        raise Unavailable(
            'Piper is not installed. Install the `piper` extra, or set synthesizer = "pyttsx3".'
        )
