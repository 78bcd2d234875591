import av
import numpy as np
import pytest
import soundfile

from rigs.samples import FIXTURES
from voiceprompt.base.errors import BadInput
from voiceprompt.voice.audio.files import read_clip, write_clip
from voiceprompt.voice.audio.samples import RATE, Audio

YES = read_clip(FIXTURES / "audio" / "yes.flac")
LONG = read_clip(FIXTURES / "audio" / "talk.flac")


def likeness(audio):
    length = min(len(audio.samples), len(YES.samples))
    return abs(np.corrcoef(audio.samples[:length], YES.samples[:length])[0, 1])


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.wav", 8_000, "ULAW"),
        ("a.wav", 11_025, "PCM_U8"),
        ("a.wav", 44_100, "PCM_24"),
        ("a.wav", 96_000, "FLOAT"),
        ("a.flac", 48_000, "PCM_24"),
        ("a.ogg", 22_050, "VORBIS"),
        ("a.ogg", 48_000, "OPUS"),
        ("a.mp3", 44_100, "MPEG_LAYER_III"),
    ],
)
def test_any_format_rate_and_depth_gives_the_same_sound(tmp_path, name, rate, subtype):
    soundfile.write(tmp_path / name, YES.at(rate).samples, rate, subtype)
    audio = read_clip(tmp_path / name)
    assert audio.rate == RATE
    assert audio.seconds == pytest.approx(YES.seconds, abs=0.01)
    assert likeness(audio) > 0.8


@pytest.mark.parametrize("gains", [(1, 1), (0, 1), (1, -1), (0, 0, 1, 0, 0, 0)], ids=str)
def test_dead_and_opposed_channels_lose_nothing(tmp_path, gains):
    soundfile.write(tmp_path / "a.wav", np.outer(YES.samples, gains), RATE)
    audio = read_clip(tmp_path / "a.wav")
    assert likeness(audio) > 0.99
    assert np.abs(audio.samples).max() == pytest.approx(0.5, abs=0.01)


def test_the_content_counts_and_not_the_name(tmp_path):
    (path := tmp_path / "réponse 1.wav").write_bytes((FIXTURES / "audio/yes.flac").read_bytes())
    assert likeness(read_clip(path)) > 0.99


@pytest.mark.parametrize("length", [b"\xff\xff\xff\xff", b"\x00\x00\x00\x80"])
def test_a_wave_file_from_a_pipe_has_no_true_length_and_is_whole(tmp_path, length):
    write_clip(path := tmp_path / "a.wav", YES)
    data = bytearray(path.read_bytes())
    data[4:8] = data[40:44] = length
    path.write_bytes(data)
    assert read_clip(path).seconds == YES.seconds


@pytest.mark.parametrize("mode", ["CONSTANT", "VARIABLE"])
def test_an_mp3_that_does_not_state_its_length_is_whole(tmp_path, mode):
    path = tmp_path / "a.mp3"
    samples = LONG.at(44_100).samples
    soundfile.write(path, samples, 44_100, bitrate_mode=mode, compression_level=0.5)
    data = path.read_bytes()
    path.write_bytes(data[data.index(b"\xff\xfb", 100) :] + b"TAG" + bytes(125))
    assert read_clip(path).seconds == pytest.approx(LONG.seconds, abs=0.2)


def save(path, audio):
    """As other programs do: libsndfile, or FFmpeg for what phones and browsers save."""
    if path.suffix not in (".m4a", ".aac", ".webm"):
        return soundfile.write(path, audio.samples, audio.rate)
    with av.open(path, "w") as file:
        stream = file.add_stream("libopus" if path.suffix == ".webm" else "aac", 48_000)
        frame = av.AudioFrame.from_ndarray(audio.samples[None], "flt", "mono")
        frame.rate, frame.pts = audio.rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return None


STATE_THEIR_END = ["wav", "rf64", "w64", "au", "aiff", "caf", "flac", "ogg", "mp3", "m4a", "webm"]


@pytest.mark.parametrize("ending", [*STATE_THEIR_END, "aac"])
def test_a_whole_file_of_each_format_is_read(tmp_path, ending):
    save(path := tmp_path / f"a.{ending}", LONG)
    audio = read_clip(path)
    assert audio.seconds == pytest.approx(LONG.seconds, abs=0.06)
    assert np.abs(audio.samples).max() > 0.3


def test_a_playlist_opens_no_other_file(tmp_path):
    write_clip(tmp_path / "yes.wav", YES)
    (tmp_path / "a.wav").write_text(f"ffconcat version 1.0\nfile '{tmp_path / 'yes.wav'}'\n")
    with pytest.raises(BadInput, match="is not audio"):
        read_clip(tmp_path / "a.wav")


@pytest.mark.parametrize("ending", STATE_THEIR_END)
@pytest.mark.parametrize("kept", [0.001, 0.4, 0.5, 0.9])
def test_a_cut_off_file_is_refused_by_name(tmp_path, ending, kept):
    save(path := tmp_path / f"cut.{ending}", LONG)
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * kept)])
    with pytest.raises(BadInput, match=rf"cut\.{ending} .*cut off"):
        read_clip(path)


@pytest.mark.parametrize(("data", "why"), [(b"", "is empty"), (b"yes\n" * 99, "is not audio")])
def test_a_file_that_is_no_audio_is_refused_by_name(tmp_path, data, why):
    (tmp_path / "a.wav").write_bytes(data)
    with pytest.raises(BadInput, match=f"a.wav {why}"):
        read_clip(tmp_path / "a.wav")


@pytest.mark.parametrize(("samples", "why"), [([], "holds no sound"), ([0, np.nan], "damaged")])
def test_a_file_without_usable_samples_is_refused(tmp_path, samples, why):
    soundfile.write(tmp_path / "a.wav", np.array(samples, np.float32), RATE, "FLOAT")
    with pytest.raises(BadInput, match=why):
        read_clip(tmp_path / "a.wav")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "absent.wav", tmp_path):
        with pytest.raises(BadInput, match="can't be read"):
            read_clip(path)


def test_a_clip_past_the_limit_is_refused(tmp_path):
    write_clip(path := tmp_path / "a.flac", Audio(np.zeros(601_000, np.float32), 1_000))
    with pytest.raises(BadInput, match="limit of 600 seconds"):
        read_clip(path)
