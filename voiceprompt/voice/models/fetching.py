"""Downloads a model into the cache. The only part of voiceprompt that reaches the network.

A model is built beside its folder and moved in once it is whole, so an interruption leaves
either no model or a good one. The next try keeps the files that had arrived.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from huggingface_hub import hf_hub_download

from voiceprompt.base.errors import Unavailable
from voiceprompt.voice.models import encoder_conversion, whisper_conversion
from voiceprompt.voice.models.catalog import Model, ModelKind


def fetch(model: Model, *, again: bool = False) -> None:
    """Does nothing if the model is there, unless `again`."""
    if model.is_downloaded and not again:
        return
    try:
        model.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{model.folder}.lock"):
            if again or not model.is_downloaded:
                _install(model)
    except OSError as error:
        raise Unavailable(
            f"{model.title} can't be saved in {model.folder.parent}: {error.strerror or error}. "
            "Make room there, or set VOICEPROMPT_CACHE to another folder."
        ) from None


def _unpack(source: Path, target: Path) -> None:
    (archive,) = source.glob("*.zip")
    shutil.unpack_archive(archive, source)
    _move_files(source / archive.stem, target)


def _move_files(source: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for file in [path for path in source.rglob("*") if path.is_file()]:
        (moved := target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        file.replace(moved)


# Each takes the folder that holds the downloaded files, and an empty one for the model.
_BUILDERS: dict[ModelKind, Callable[[Path, Path], None]] = {
    "whisper": whisper_conversion.convert,
    "encoder": encoder_conversion.convert,
    "vosk": _unpack,
    "piper": _move_files,
}


def _install(model: Model) -> None:
    work = model.folder.with_name(f"{model.title}.partial")
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    host = urlsplit(endpoint).hostname
    # Not logged: whoever embeds us must not be able to miss that the network is in use.
    sys.stderr.write(
        f"Downloading {model.title} ({model.download_mb} MB) from {host} to {model.folder}.\n"
    )
    files = [_download(model, path, endpoint, work / "files") for path in model.files]
    shutil.rmtree(built := work / "built", ignore_errors=True)
    built.mkdir()
    _BUILDERS[model.kind](Path(os.path.commonpath([file.parent for file in files])), built)
    if model.kind == "piper":  # the folder holds other voices
        _move_files(built, model.folder)
    else:
        shutil.rmtree(model.folder, ignore_errors=True)
        built.rename(model.folder)
    shutil.rmtree(work, ignore_errors=True)


def _download(model: Model, path: str, endpoint: str, folder: Path) -> Path:
    """The library retries, and goes on where a broken connection stopped."""
    try:
        hf_hub_download(
            model.repository,
            path,
            revision=model.revision,
            local_dir=folder,
            endpoint=endpoint,
            token=False,
        )
    except Exception as error:  # its HTTP client's errors pass through, and share no base with ours
        if isinstance(error, OSError) and error.errno:
            raise
        fault = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
    else:
        with (folder / path).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == model.files[path]:
                return folder / path
        (folder / path).unlink()
        fault = "it has the wrong checksum"
    raise Unavailable(
        f"{path} of {model.title} can't be downloaded: {fault}. Check the network and try "
        "again, or give a model that you have with `voiceprompt models use NAME FOLDER`."
    )
