"""Carries the virtual speaker's sound to the microphone: `air.py GAIN DELAY_MS REVERB_SECONDS`.

It is a process of its own because air does not stall when the program under test does.
"""

import fcntl
import subprocess
import sys
import termios

import numpy as np

RATE = 16_000
BLOCK = RATE // 100
RAW = ["--raw", "--format=float32le", "--channels=1", f"--rate={RATE}", "--latency-msec=20"]


def reverberation(seconds, seed=0):
    """An impulse response: the direct sound, then a tail that falls 60 dB in `seconds`."""
    if not seconds:
        return np.ones(1, np.float32)
    times = np.arange(int(seconds * RATE * 0.7)) / RATE
    tail = np.random.default_rng(seed).normal(size=len(times)) * 1000 ** (-times / seconds)
    tail[: RATE // 200] = 0
    tail *= 0.4 / np.linalg.norm(tail)
    tail[0] = 1
    return (tail / np.linalg.norm(tail)).astype(np.float32)


def blocks_of(pipe):
    with pipe:
        while len(data := pipe.read(BLOCK * 4)) == BLOCK * 4:
            yield np.frombuffer(data, np.float32)


def carry(gain, delay_ms, reverb_seconds):
    response, delay = gain * reverberation(reverb_seconds), round(delay_ms * RATE / 1000)
    ahead = np.zeros(delay + len(response) + BLOCK, np.float32)
    player = subprocess.Popen(["pacat", *RAW, "-d", "room"], stdin=subprocess.PIPE, bufsize=0)
    recorder = subprocess.Popen(["parec", *RAW, "-d", "speaker.monitor"], stdout=subprocess.PIPE)
    for number, block in enumerate(blocks_of(recorder.stdout)):
        if block.any():
            ahead[delay:-1] += np.convolve(block, response)
        # Each stall would add to the delay for good, so silence catches up.
        if ahead.any() or _unread_bytes(player.stdin) <= 2 * block.nbytes:
            player.stdin.write(ahead[:BLOCK].tobytes())
        ahead = np.concatenate([ahead[BLOCK:], np.zeros(BLOCK, np.float32)])
        if number == 20:
            print("flowing", flush=True)


def _unread_bytes(pipe):
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)


if __name__ == "__main__":
    carry(*map(float, sys.argv[1:]))
