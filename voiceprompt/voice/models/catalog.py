"""The models that can be downloaded, each pinned by its checksum."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from voiceprompt.base import places

Engine = Literal["whisper", "vosk"]

# Part of each folder's name, so that a release that stores models otherwise starts afresh.
_LAYOUT_VERSION = 1
_WHISPER_TOKENIZER = "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"
_VOSK_ARCHIVE = "vosk-model-small-en-us-0.15.zip"


@dataclass(frozen=True)
class Source:
    """One file. `addresses` are tried in order; one that is only a path is on Hugging Face."""

    name: str
    sha256: str
    addresses: tuple[str, ...]

    def urls(self) -> list[str]:
        hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        return [address if "://" in address else f"{hub}/{address}" for address in self.addresses]


@dataclass(frozen=True)
class Model:
    engine: Engine
    title: str
    summary: str
    download_mb: int
    sources: tuple[Source, ...]

    @property
    def folder(self) -> Path:
        return places.model_cache() / f"{self.title}.v{_LAYOUT_VERSION}"


def _whisper(
    size: str, summary: str, mb: int, *, revision: str, config: str, weights: str
) -> Model:
    sums = {
        "config.json": config,
        "tokenizer.json": _WHISPER_TOKENIZER,
        "model.safetensors": weights,
    }
    place = f"openai/whisper-{size}/resolve/{revision}"
    sources = tuple(Source(name, sha256, (f"{place}/{name}",)) for name, sha256 in sums.items())
    return Model("whisper", f"whisper-{size}", summary, mb, sources)


MODELS = {
    "whisper": _whisper(
        "base",
        "The default: its error rates are measured",
        293,
        revision="e37978b90ca9030d5170a5c07aadb050351a65bb",
        config="a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
        weights="07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    ),
    "whisper-small": _whisper(
        "small",
        "Larger and slower, for much dictation",
        970,
        revision="973afd24965f72e36ca33b3055d56a652f456b4d",
        config="e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
        weights="1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    ),
    "vosk": Model(
        "vosk",
        _VOSK_ARCHIVE.removesuffix(".zip"),
        "The light choice: its English accuracy is not measured",
        41,
        (
            Source(
                _VOSK_ARCHIVE,
                "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
                (
                    f"rhasspy/vosk-models/resolve/main/en/{_VOSK_ARCHIVE}",
                    f"https://alphacephei.com/vosk/models/{_VOSK_ARCHIVE}",
                ),
            ),
        ),
    ),
}
