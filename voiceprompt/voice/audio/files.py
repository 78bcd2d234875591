"""Reads and writes audio files, with PyAV."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from voiceprompt.base.errors import BadInput
from voiceprompt.base.textfile import source_name
from voiceprompt.voice.audio.samples import RATE, Audio, Samples, to_mono

if TYPE_CHECKING:
    from av.container import InputContainer

MAX_CLIP_SECONDS = 600
MAX_FILE_BYTES = 256 * 1024 * 1024
FORMATS = "WAV, FLAC, OGG, MP3, M4A, AAC or WebM"

# FFmpeg also reads playlists, which would make it open other files and addresses.
_OPTIONS = {"format_whitelist": "wav,w64,aiff,au,caf,flac,ogg,mp3,mov,aac,matroska,amr"}
_PLAIN = {"fflags": "+bitexact"}  # no tag that names the encoder's version
# A recorder that writes to a pipe can't know the length, and puts a huge number in its place.
_UNKNOWN_SECONDS = 1800
_PADDING_SECONDS = 0.15  # of a lossy encoder's, which a stated length may count


def read_clip(path: str | Path, *, max_seconds: float = MAX_CLIP_SECONDS) -> Audio:
    """A file in one of FORMATS, or standard input for `-`, as 16 kHz mono."""
    import av

    name = source_name(path)
    data = _bytes_of(path, name)
    try:
        with av.open(io.BytesIO(data), "r", options=_OPTIONS, metadata_errors="ignore") as file:
            frames, rate = _decode(file, name, max_seconds)
            cut_off = _is_cut_off(file, data, len(frames) / rate)
    except (av.FFmpegError, IndexError):
        raise BadInput(
            f"{name} is not audio that can be read, or is cut off. Give {FORMATS}."
        ) from None
    if cut_off or not np.isfinite(frames).all():
        raise BadInput(f"{name} is cut off or damaged. Copy or record it again.")
    samples = to_mono(frames)
    return Audio(samples / max(1.0, float(np.abs(samples).max())), rate).at(RATE)


def write_clip(path: str | Path, audio: Audio) -> None:
    """Saves in the format that the name's ending gives."""
    import av

    sound = np.round(np.clip(audio.samples, -1, 1) * 32767).astype(np.int16)
    try:
        with Path(path).open("wb") as target, av.open(target, "w", options=_PLAIN) as file:
            stream = file.add_stream(file.default_audio_codec, audio.rate, layout="mono")
            assert isinstance(stream, av.AudioStream)
            file.start_encoding()
            if len(sound):
                frame = av.AudioFrame.from_ndarray(sound[None], "s16", "mono")
                frame.rate, frame.pts = audio.rate, 0
                file.mux(stream.encode(frame))
            file.mux(stream.encode(None))
    except (av.FFmpegError, OSError, ValueError):
        raise BadInput(
            f"{path} can't be written. Check its folder, and end its name in .flac or .wav."
        ) from None


def _bytes_of(path: str | Path, name: str) -> bytes:
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{name} can't be read: {error.strerror}. Check the path.") from None
    if not data:
        raise BadInput(f"{name} is empty. Record it again.")
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{name} is over {MAX_FILE_BYTES:,} bytes. Trim it.")
    return data


def _decode(file: "InputContainer", name: str, max_seconds: float) -> tuple[Samples, int]:
    import av

    to_floats, blocks, count = av.AudioResampler("flt"), [], 0
    for frame in (f for coded in file.decode(audio=0) for f in to_floats.resample(coded)):
        if (count := count + frame.samples) > max_seconds * frame.rate:
            raise BadInput(f"{name} is over the limit of {max_seconds:g} seconds. Trim it.")
        blocks.append(frame.to_ndarray().reshape(frame.samples, -1))
    if not blocks:
        raise BadInput(f"{name} holds no sound: it is cut off, or was never finished.")
    # FFmpeg leaves the padding on a short Vorbis file.
    end = round(_stated_seconds(file) * frame.rate) if file.format.name == "ogg" else None
    return np.concatenate(blocks, dtype=np.float32)[: end or None], frame.rate


def _is_cut_off(file: "InputContainer", data: bytes, seconds: float) -> bool:
    """FFmpeg reads what there is, but the missing end of "yes, wait, no" would be a yes."""
    import av

    kind, stream = file.format.name, file.streams.audio[0]
    if kind == "ogg":  # it states no length, but flags its last page, which ends the file
        page = data[data.rfind(b"OggS\0") :].ljust(27, b"\0")
        body = 27 + page[26]
        return not page[5] & 0x04 or len(page) < body + sum(page[27:body])
    if kind in ("aac", "amr", "mp3") and not stream.start_time:  # its length is only a guess
        return False
    if kind in ("w64", "caf"):  # FFmpeg ignores their stated length, but marks a short packet
        file.seek(0)
        return any(packet.is_corrupt for packet in file.demux(stream))
    if kind == "wav":  # FFmpeg would shorten the stated length to the file's
        with av.open(_Endless(data), "r", options=_OPTIONS, metadata_errors="ignore") as header:
            return seconds + _PADDING_SECONDS < _stated_seconds(header) < _UNKNOWN_SECONDS
    return seconds + _PADDING_SECONDS < _stated_seconds(file) < _UNKNOWN_SECONDS


def _stated_seconds(file: "InputContainer") -> float:
    stream = file.streams.audio[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (file.duration or 0) / 1e6 if len(file.streams) == 1 else 0


class _Endless(io.BytesIO):
    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return super().seek(2**40) if whence == io.SEEK_END else super().seek(offset, whence)
