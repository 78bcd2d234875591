"""Where a Piper voice is, and how the named ones reach the cache."""

import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from voiceprompt.base import places
from voiceprompt.base.errors import Unavailable

_REPOSITORY = "rhasspy/piper-voices/resolve/787e2bde51f316fdd6727dbe37b765f37c766413"


@dataclass(frozen=True)
class _Voice:
    speaker: str
    model_sha256: str
    config_sha256: str

    @property
    def name(self) -> str:
        return f"en_US-{self.speaker}-medium"

    @property
    def path(self) -> Path:
        return places.model_cache() / "piper.v1" / f"{self.name}.onnx"


_VOICES = (
    _Voice(
        "ljspeech",
        "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    ),
    _Voice(
        "john",
        "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
        "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
    ),
)


def installed(voice: str | None) -> Path:
    """The model file, or Unavailable with the fix. Never downloads."""
    _check_library()
    named = _named(voice)
    path = named.path if named else places.home() / places.expanded(str(voice).strip())
    for file in (path, Path(f"{path}.json")):
        if file.is_file():
            continue
        if named:
            raise Unavailable(
                f"The Piper voice {named.name} is not downloaded."
                " Run `voiceprompt models download`."
            )
        raise Unavailable(f"{file} is missing. A Piper voice is an .onnx file and its .onnx.json.")
    return path


def download(voice: str | None) -> None:
    _check_library()
    if (named := _named(voice)) and not (named.path.exists() and _config(named).exists()):
        try:
            _fetch(named)
        except OSError as error:
            raise Unavailable(
                f"{named.name} can't be saved in {named.path.parent}: {error.strerror or error}."
                " Make room there, or set VOICEPROMPT_CACHE to another folder."
            ) from None
    installed(voice)


def _fetch(voice: _Voice) -> None:
    from filelock import FileLock

    from voiceprompt.voice.models.catalog import Source
    from voiceprompt.voice.models.fetching import download_file

    voice.path.parent.mkdir(parents=True, exist_ok=True)
    # Not logged: whoever embeds us must not be able to miss that the network is in use.
    sys.stderr.write(f"Downloading {voice.name} (64 MB) from Hugging Face to {voice.path}.\n")
    files = {_config(voice): voice.config_sha256, voice.path: voice.model_sha256}
    with FileLock(f"{voice.path}.lock"):
        for target, sha256 in files.items():
            if not target.exists():
                address = f"{_REPOSITORY}/en/en_US/{voice.speaker}/medium/{target.name}"
                partial = Path(f"{target}.partial")
                download_file(Source(target.name, sha256, (address,)), partial)
                partial.replace(target)


def _config(voice: _Voice) -> Path:
    return Path(f"{voice.path}.json")


def _named(voice: str | None) -> _Voice | None:
    """None for a file of the user's own."""
    wanted = (voice or "").strip().casefold()
    if wanted.endswith(".onnx"):
        return None
    for known in _VOICES:
        if wanted in known.name.casefold():
            return known
    names = ", ".join(known.speaker for known in _VOICES)
    raise Unavailable(
        f'No Piper voice matches "{voice}". Set `voice` to one of {names}, or to an .onnx file.'
    )


def _check_library() -> None:
    if find_spec("piper") is None:
        raise Unavailable(
            'Piper is not installed. Install the `piper` extra, or set synthesizer = "pyttsx3".'
        )
