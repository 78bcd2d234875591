"""Sound that carries its own rate, and the files that hold it."""

import io
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from voiceprompt.base.errors import BadInput
from voiceprompt.base.textfile import source_name

RATE = 16_000
MAX_CLIP_SECONDS = 600
MAX_PIPED_BYTES = 256 * 1024 * 1024

Samples = NDArray[np.float32]

_BLOCK_FRAMES = 65_536
_OGG_HEADER_BYTES = 27
_LONGEST_OGG_PAGE = 65_307
# A recorder that writes to a pipe can't know the length, and puts a huge number in its place.
_UNKNOWN_LENGTH = 0x7FFF_0000
_SHORT_DATA = re.compile(r"^\s*(?:data|SSND)\s*: (\d+) \(should be (\d+)\)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Audio:
    """Mono samples between -1 and 1."""

    samples: Samples
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def at(self, rate: int) -> "Audio":
        if rate == self.rate:
            return self
        import soxr

        return Audio(soxr.resample(self.samples, self.rate, rate).astype(np.float32), rate)


def normalized(samples: Samples) -> Samples:
    """Centred and at half of full scale, so that a microphone's gain makes no difference."""
    if not len(samples):
        return samples
    centred = samples - samples.mean()
    scaled: Samples = centred * np.float32(0.5 / max(float(np.abs(centred).max()), 1e-4))
    return scaled


def read_clip(path: str | Path, *, max_seconds: float = MAX_CLIP_SECONDS) -> Audio:
    """A WAV, FLAC, OGG or MP3 file, or standard input for `-`, as 16 kHz mono."""
    name = source_name(path)
    try:
        with _open(path) as file:
            if not file.read(1):
                raise BadInput(f"{name} is empty. Record it again.")
            file.seek(0)
            return _decode(file, name, max_seconds).at(RATE)
    except OSError as error:
        raise BadInput(f"{name} can't be read: {error.strerror}. Check the path.") from None


def write_clip(path: str | Path, audio: Audio) -> None:
    """Saves in the format that the name's ending gives."""
    import soundfile

    try:
        soundfile.write(str(path), np.clip(audio.samples, -1, 1), audio.rate)
    except (soundfile.SoundFileError, TypeError, ValueError):
        raise BadInput(
            f"{path} can't be written. Check its folder, and end its name in .flac or .wav."
        ) from None


def _open(path: str | Path) -> BinaryIO:
    file = sys.stdin.buffer if str(path) == "-" else Path(path).open("rb")  # noqa: SIM115
    if str(path) != "-" and file.seekable():
        return file
    data = file.read(MAX_PIPED_BYTES + 1)
    if str(path) != "-":
        file.close()
    if len(data) > MAX_PIPED_BYTES:
        raise BadInput(f"{source_name(path)} is over {MAX_PIPED_BYTES:,} bytes. Trim it.")
    return io.BytesIO(data)


def _decode(file: BinaryIO, name: str, max_seconds: float) -> Audio:
    import soundfile

    try:
        sound = soundfile.SoundFile(file)
    except (soundfile.SoundFileError, TypeError):
        raise BadInput(
            f"{name} is not audio that can be read, or is cut off. Give WAV, FLAC, OGG or MP3."
        ) from None
    cut_off = BadInput(f"{name} is cut off or damaged. Copy or record it again.")
    with sound:
        try:
            samples = _read_mono(sound, name, max_seconds)
        except soundfile.SoundFileError:
            raise cut_off from None
        if _is_cut_off(sound, file, len(samples)) or not np.isfinite(samples).all():
            raise cut_off
        if not len(samples):
            raise BadInput(f"{name} holds no sound, or was never finished. Record it again.")
        return Audio(samples / max(1.0, float(np.abs(samples).max())), sound.samplerate)


def _read_mono(sound: Any, name: str, max_seconds: float) -> Samples:
    most = max_seconds * sound.samplerate
    too_long = BadInput(f"{name} is over the limit of {max_seconds:g} seconds. Trim it.")
    if most < sound.frames < _UNKNOWN_LENGTH:
        raise too_long
    blocks, count = [np.zeros(0, np.float32)], 0
    while len(block := sound.read(_BLOCK_FRAMES, dtype="float32", always_2d=True)):
        if (count := count + len(block)) > most:
            raise too_long
        blocks.append(to_mono(block))
    return np.concatenate(blocks)


def to_mono(frames: Samples) -> Samples:
    """The mean of the channels, or the loudest where they cancel out or most are dead."""
    mean: Samples = frames.mean(axis=1)
    power = np.square(frames).sum(axis=0)
    return mean if np.square(mean).sum() > power.max() / 3 else frames[:, power.argmax()]


def _is_cut_off(sound: Any, file: BinaryIO, frames_read: int) -> bool:
    """libsndfile reads what there is, and tells of the rest at most in its log.

    It matters because the missing end of "yes, wait, no" would be a yes.
    """
    if sound.format == "OGG":
        return not _ogg_has_its_end(file)
    if sound.format == "MP3" and not _mp3_states_its_length(file):
        return False
    if short := _SHORT_DATA.search(sound.extra_info):
        return int(short[2]) < int(short[1]) < _UNKNOWN_LENGTH
    return bool(frames_read < sound.frames < _UNKNOWN_LENGTH)


def _ogg_has_its_end(file: BinaryIO) -> bool:
    """Whether the last page is whole, and is flagged as the end of the stream."""
    file.seek(max(0, file.seek(0, io.SEEK_END) - _LONGEST_OGG_PAGE))
    tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < _OGG_HEADER_BYTES:
        return False
    body = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
    return bool(page[5] & 0x04) and len(page) >= body + sum(page[_OGG_HEADER_BYTES:body])


def _mp3_states_its_length(file: BinaryIO) -> bool:
    """In a first frame that holds no sound. Otherwise the decoder's length is a guess."""
    file.seek(0)
    tag = file.read(10)
    tag_bytes = sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
    file.seek(len(tag) + tag_bytes if tag.startswith(b"ID3") else 0)
    return re.search(b"Xing|Info", file.read(48)) is not None
