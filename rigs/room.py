"""A virtual room: a real PulseAudio server with one speaker and one microphone.

Import the fixture into a test module: `from rigs.room import room`.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

from rigs import air
from rigs.air import BLOCK, RAW, blocks_of
from rigs.polling import until, until_async
from voiceprompt.voice.audio.cues import LISTENING_HERTZ
from voiceprompt.voice.audio.samples import RATE, Audio

_PACKAGES = "needs pulseaudio, pulseaudio-utils and libasound2-plugins"
needs_sound_server = pytest.mark.skipif(not shutil.which("pulseaudio"), reason=_PACKAGES)

_CUE_TONE = np.exp(2j * np.pi * LISTENING_HERTZ * np.arange(BLOCK) / RATE)


class Room:
    """Everything that the speaker plays is recorded. The microphone gives zeros until told."""

    def __init__(self, rate=48000, channels=2):
        self._format = f"rate={rate} channels={channels}"
        # A socket's path must be short, which pytest's folders are not.
        self._folder = Path(tempfile.mkdtemp(prefix="room"))
        self.env = {"PULSE_SERVER": f"unix:{self._folder}/socket"}
        self._processes = []
        self._blocks = []
        self._air = None
        self._cues_awaited = 0
        self._tone_blocks = 0
        self.cues = []  # when each listening cue came, in seconds of the speaker's recording
        self.sound_times = []  # time.monotonic() of each 10 ms of sound from the speaker

    def __enter__(self):
        try:
            self.plug_in()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.unplug()
        shutil.rmtree(self._folder, ignore_errors=True)

    def plug_in(self):
        modules = [
            f"module-null-sink sink_name=speaker norewinds=1 {self._format}",
            f"module-null-sink sink_name=room norewinds=1 {self._format}",
            f"module-native-protocol-unix socket={self._folder}/socket auth-anonymous=1",
        ]
        own = dict.fromkeys(["HOME", "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"], str(self._folder))
        self.server = self._start(
            "pulseaudio",
            *["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"],
            *[f"--load={module}" for module in modules],
            env=own,
        )
        until(lambda: self.pactl("set-default-sink", "speaker").returncode == 0, "PulseAudio")
        self._microphone = "room.monitor"
        self.pactl("set-default-source", self._microphone).check_returncode()
        before = len(self._blocks)
        recorder = self._start("parec", *RAW, "-d", "speaker.monitor", stdout=subprocess.PIPE)
        self._recording = threading.Thread(target=self._record, args=[recorder.stdout], daemon=True)
        self._recording.start()
        until(lambda: len(self._blocks) > before, "the speaker's recording")

    def suit_a_browser(self):
        """Chromium takes no monitor for a microphone, so this passes it on as a device."""
        remap = ["module-remap-source", f"master={self._microphone}", "source_name=microphone"]
        self.pactl("load-module", *remap).check_returncode()
        self._microphone = "microphone"
        self.pactl("set-default-source", self._microphone).check_returncode()

    def unplug(self):
        """Takes both devices away, as pulling out a headset does."""
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()
            if process.stdin:
                with contextlib.suppress(OSError):
                    process.stdin.close()
        (self._folder / "socket").unlink(missing_ok=True)

    def pactl(self, *args):
        return subprocess.run(
            ["pactl", *args], env=os.environ | self.env, capture_output=True, text=True, timeout=30
        )

    def say(self, clip, *, wait=True):
        """Plays a file, or an Audio, into the microphone."""
        if isinstance(clip, Audio):
            handle, path = tempfile.mkstemp(".wav", dir=self._folder)
            os.close(handle)
            soundfile.write(path, clip.samples, clip.rate)
            clip = path
        player = self._start("paplay", "--latency-msec=40", "-d", "room", str(clip))
        if wait:
            assert player.wait(timeout=120) == 0, f"could not play {clip}"
        return player

    def hum(self, level=0.001):
        """Gives the microphone a noise floor. With none, a silent turn is a microphone fault."""
        noise = np.random.default_rng(0).normal(0, level, RATE).astype(np.float32).tobytes()
        pipe = self.open_microphone_feed(latency_ms=200)

        def pour():
            with contextlib.suppress(OSError, ValueError):
                while True:
                    pipe.write(noise)

        threading.Thread(target=pour, daemon=True).start()

    def open_microphone_feed(self, latency_ms=20):
        """A pipe whose float32 samples, at 16 kHz, are played into the microphone."""
        options = [*RAW[:-1], f"--latency-msec={latency_ms}", "-d", "room"]
        return self._start("pacat", *options, stdin=subprocess.PIPE, bufsize=0).stdin

    def loop_back(self, gain, delay_ms, reverb_seconds=0.3):
        """Open speakers. The sound server's own buffers add some tens of ms to the delay."""
        if self._air:
            self._air.kill()
        shape = map(str, (gain, delay_ms, reverb_seconds))
        self._air = self._start(sys.executable, "-P", air.__file__, *shape, stdout=subprocess.PIPE)
        with self._air.stdout as said:
            assert said.readline(), "the speaker could not be looped back"

    def record_microphone(self):
        """A list that grows by (time.monotonic(), 10 ms of sound). It holds the microphone open."""
        blocks = []
        pipe = self._start("parec", *RAW, "-d", "room.monitor", stdout=subprocess.PIPE).stdout

        def record():
            for block in blocks_of(pipe):
                blocks.append((time.monotonic(), block))

        threading.Thread(target=record, daemon=True).start()
        return blocks

    def wait_until_listening(self, timeout=60):
        """Returns at the next listening cue that no earlier call has returned for."""
        until(lambda: len(self.cues) > self._cues_awaited, "the listening cue", seconds=timeout)
        self._cues_awaited = len(self.cues)

    def wait_until_speaking(self, timeout=60):
        before = len(self.sound_times)
        until(lambda: len(self.sound_times) > before, "sound from the speaker", seconds=timeout)

    @property
    def seconds(self):
        """How long the speaker's recording is so far."""
        return len(self._blocks) * BLOCK / RATE

    def played(self, since=0.0):
        """What the speaker has played from `since`, an earlier value of `seconds`."""
        blocks = self._blocks[round(since * RATE / BLOCK) :]
        return Audio(np.concatenate([np.zeros(0, np.float32), *blocks]), RATE)

    def microphone_is_open(self):
        sources = self.pactl("list", "short", "sources").stdout.splitlines()
        index = next(line.split()[0] for line in sources if line.split()[1] == self._microphone)
        readers = self.pactl("list", "short", "source-outputs").stdout.splitlines()
        return any(line.split()[1] == index for line in readers)

    def _start(self, *command, env=None, **pipes):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL} | pipes
        process = subprocess.Popen(
            command, env=os.environ | self.env | (env or {}), stderr=subprocess.DEVNULL, **pipes
        )
        self._processes.append(process)
        return process

    def _record(self, pipe):
        for block in blocks_of(pipe):
            self._blocks.append(block)
            if np.abs(block).max() > 0.003:
                self.sound_times.append(time.monotonic())
            self._spot_cue(block)

    def _spot_cue(self, block):
        energy = float(block @ block)
        if energy > 1e-4 and 2 * abs(block @ _CUE_TONE) ** 2 / BLOCK > 0.9 * energy:
            self._tone_blocks += 1
        elif energy < 1e-4:
            # A busy machine can break one cue in two.
            if self._tone_blocks >= 2 and not (self.cues and self.seconds - self.cues[-1] < 0.4):
                self.cues.append(self.seconds)
            self._tone_blocks = 0
        elif self._tone_blocks < 2:
            self._tone_blocks = 0


@pytest.fixture
def room(monkeypatch):
    """This process and its children use the room; `room.env` is for a bare environment."""
    if not shutil.which("pulseaudio"):
        pytest.skip(_PACKAGES)
    with Room() as opened:
        for name, value in opened.env.items():
            monkeypatch.setenv(name, value)
        yield opened


async def next_cue(room, asking, cues_before):
    """Waits for the listening cue. False if the turn ended without one."""
    await until_async(lambda: len(room.cues) > cues_before or asking.done(), "the cue")
    return not asking.done()
