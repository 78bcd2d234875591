"""Downloads a model into the cache. The only part of voiceprompt that reaches the network.

A model's folder appears by one rename once it is whole, so an interruption at any point
leaves either no model or a good one, and the next try goes on where this one stopped.
"""

import hashlib
import shutil
import sys
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import requests
from filelock import FileLock, Timeout
from tqdm import tqdm

from voiceprompt.base.errors import Unavailable
from voiceprompt.voice.models.catalog import Model, Source
from voiceprompt.voice.models.layout import missing_file
from voiceprompt.voice.models.whisper_conversion import convert

_CHUNK_BYTES = 256 * 1024
_CONNECT_AND_READ_SECONDS = (20, 300)


def fetch(model: Model, *, again: bool = False) -> None:
    """Does nothing if the model is there, unless `again`."""
    if not again and not missing_file(model.engine, model.folder):
        return
    try:
        model.folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{model.folder}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            _announce(f"Waiting for another download of {model.title}.")
            lock.acquire()
        try:
            if again or missing_file(model.engine, model.folder):
                _install(model)
        finally:
            lock.release()
    except OSError as error:
        raise Unavailable(
            f"{model.title} can't be saved in {model.folder.parent}: {error.strerror or error}. "
            "Make room there, or set VOICEPROMPT_CACHE to another folder."
        ) from None


def _install(model: Model) -> None:
    work = Path(f"{model.folder}.partial")
    built = work / "built"
    shutil.rmtree(built, ignore_errors=True)
    built.mkdir(parents=True)
    host = urlsplit(model.sources[0].urls()[0]).hostname
    _announce(f"Downloading {model.title} ({model.download_mb} MB) from {host} to {model.folder}.")
    for source in model.sources:
        download_file(source, work / source.name)
    _announce(f"Preparing {model.title}.")
    if model.engine == "whisper":
        convert(work, built)
    else:
        with zipfile.ZipFile(work / model.sources[0].name) as archive:
            archive.extractall(built)
        built /= model.title
    shutil.rmtree(model.folder, ignore_errors=True)
    built.rename(model.folder)
    shutil.rmtree(work, ignore_errors=True)


def download_file(source: Source, target: Path) -> None:
    """Goes on from what `target` already holds, and returns once its checksum is right."""
    if target.exists() and _sha256(target) == source.sha256:
        return
    faults: list[str] = []
    for url in source.urls():
        host = urlsplit(url).hostname
        if faults:
            _announce(f"Trying {host} instead.")
        try:
            _receive_checked(url, source, target)
            return
        except requests.HTTPError as error:
            faults.append(f"{host} answered {getattr(error.response, 'status_code', 'an error')}")
        except requests.RequestException as error:
            faults.append(f"the connection to {host} failed ({type(error).__name__})")
        except _WrongChecksum:
            faults.append(f"the file from {host} has the wrong checksum")
    raise Unavailable(
        f"{source.name} can't be downloaded: {'; '.join(faults)}. Check the network and try "
        "again, or give a model that you have with `voiceprompt models use NAME FOLDER`."
    )


class _WrongChecksum(Exception):
    pass


def _receive_checked(url: str, source: Source, target: Path) -> None:
    # If the part that was left from before is the fault, a fresh start mends it.
    for _ in range(2 if target.exists() else 1):
        _receive(url, target)
        if _sha256(target) == source.sha256:
            return
        target.unlink()
    raise _WrongChecksum


def _receive(url: str, target: Path) -> None:
    have = target.stat().st_size if target.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(
        url, headers=headers, stream=True, timeout=_CONNECT_AND_READ_SECONDS
    ) as response:
        if have and response.status_code == requests.codes.range_not_satisfiable:
            return
        response.raise_for_status()
        if response.status_code != requests.codes.partial_content:
            have = 0
        length = response.headers.get("Content-Length")
        with (
            target.open("ab" if have else "wb") as file,
            tqdm(
                desc=target.name,
                initial=have,
                total=have + int(length) if length else None,
                unit="B",
                unit_scale=True,
                mininterval=0.1 if sys.stderr.isatty() else 5,
            ) as progress,
        ):
            for chunk in response.iter_content(_CHUNK_BYTES):
                file.write(chunk)
                progress.update(len(chunk))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _announce(text: str) -> None:
    # Not logged: whoever embeds us must not be able to miss that the network is in use.
    tqdm.write(text, file=sys.stderr)
