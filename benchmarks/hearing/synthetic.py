"""Synthetic clips of what the recordings lack: near words, phrases and longer names."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from rigs.voices import PIPER_VOICES, espeak, piper
from voiceprompt.voice.audio.files import write_clip
from voiceprompt.voice.audio.samples import RATE, Audio, normalized

# What may be misheard as a yes, or holds one and is none.
NEAR = (
    "guess, less, yet, mess, bless, chess, dress, press, test, best, rest, west, jess, yell, "
    "yellow, yeast, years, use, just, this, else, gas, says, yesterday, unless, success, "
    "shower, sugar, short, oh hey, oak, cake, decay, ear, yak, yes but, not yet, I guess, yes if"
)
PHRASES = (
    "yes, no, yeah, yep, okay, sure, nope, yes please, go ahead, do it, sounds good, no thanks, "
    "not now, cancel, repeat that, show me, wait, never mind, confirm, that's right, approve, "
    "number three, the first one, the last one, option four, go back, seven, eleven"
)
NAMES = (
    "Python, TypeScript, Redis, Docker, Frankfurt, Tuesday, rollback, develop, hotfix, pytest, "
    "unit tests, dark mode, squash and merge, preview, Kubernetes, Webpack, medium, later, SQLite"
)
SPEAKERS = {
    "tune": ("john", "ljspeech", "en-us+m3", "en-gb+f2"),
    "report": ("cori", "en-us+f4", "en-gb+m1"),
}
# Played faster or slower, a voice is another's. Each is a pace, and a length for Piper.
_TAKES = ((1.0, 1.15), (0.88, 1.0), (1.12, 1.45))


def texts(listed: str) -> list[str]:
    return listed.split(", ")


def made_in(folder: Path) -> Path:
    """In the layout of the recordings. A clip's kind is near, phrases or names."""
    if (folder / "labels.tsv").exists():
        return folder
    wanted = [
        (kind, text, speaker, take)
        for speaker in SPEAKERS["tune"] + SPEAKERS["report"]
        for kind, listed in (("near", NEAR), ("phrases", PHRASES), ("names", NAMES))
        for text in texts(listed)
        for take in range(1 if speaker not in PIPER_VOICES else 3 if kind == "near" else 2)
    ]
    rows = ["path\ttext\tspeaker"]
    for kind, text, speaker, take in tqdm(wanted, "synthesizing", mininterval=1):
        pace, length = _TAKES[take]
        line = f"{text[0].upper()}{text[1:]}."
        said = piper(line, speaker, length) if speaker in PIPER_VOICES else espeak(line, speaker)
        samples = normalized(Audio(said.samples, round(said.rate * pace)).at(RATE).samples)
        name = f"{kind}/{text.replace(' ', '-')}.{speaker}.{take}.flac"
        (folder / kind).mkdir(parents=True, exist_ok=True)
        write_clip(folder / name, Audio(np.pad(samples, RATE // 10), RATE))
        rows.append(f"{name}\t{text}\t{speaker}")
    (folder / "labels.tsv").write_text("\n".join(rows) + "\n", "utf-8")
    return folder
