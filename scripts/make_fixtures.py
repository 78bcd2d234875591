"""Rebuilds fixtures/audio/. Run it as `python -m scripts.make_fixtures`."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from rigs.voices import PIPER_VOICES, espeak, piper
from voiceprompt.voice.audio.files import write_clip
from voiceprompt.voice.audio.samples import RATE, Audio, Samples, normalized

FOLDER = Path(__file__).parents[1] / "fixtures" / "audio"

# A clip's name, its voice and its words. A | is a pause.
CLIPS = {
    "yes": ("cori", "Yes."),
    "no": ("cori", "No."),
    "confirm": ("cori", "Confirm."),
    "staging": ("cori", "Staging."),
    "canary": ("cori", "Canary."),
    "production": ("cori", "Production."),
    "nightly": ("cori", "Nightly."),
    "number-two": ("john", "Number two."),
    "cancel": ("john", "Cancel."),
    "show-me": ("ljspeech", "Show me."),
    "say-that-again": ("john", "Say that again."),
    "keep-it": ("cori", "Keep it."),
    "all-of-them": ("ljspeech", "All of them."),
    "yes-wait-no": ("cori", "Yes. | Wait, no."),
    "main-no-wait-nightly": ("cori", "Main. | No wait, nightly."),
    "talk": ("ljspeech", "She said yes to the offer, and they are moving in the spring."),
    "dictation": ("john", "Retry the upload when the connection drops. | Keep the old file."),
    "guess": ("ljspeech", "Guess."),
    "twelve": ("john", "Twelve."),
    "names/feature-auth-refactor": ("john", "Feature auth refactor."),
    "names/v2.4": ("john", "Vee two point four."),
    "names/kubectl": ("ljspeech", "Cube control."),
    "names/postgresql": ("cori", "Postgres."),
}

# Each voice says each of these, into by-voice/.
BY_VOICE = ["Yes.", "No.", "Yes, go ahead.", "No thanks.", "Yesterday.", "Less.", "The third one."]

PAUSE_SECONDS = 0.7
MARGIN_SECONDS = 0.1


def main() -> None:
    clips = dict(CLIPS)
    for voice in [*PIPER_VOICES, "espeak"]:
        for text in BY_VOICE:
            words = text.lower().replace(",", "").rstrip(".").split()
            clips[f"by-voice/{'-'.join(words)}.{voice}"] = (voice, text)
    for name, (voice, text) in tqdm(clips.items()):
        save(name, speak(voice, text))
    save("silence", quiet(1))
    save("noise", fan_and_typing())


def save(name: str, samples: Samples) -> None:
    path = FOLDER / f"{name}.flac"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_clip(path, Audio(samples, RATE))


def quiet(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)


def speak(voice: str, text: str) -> Samples:
    pieces = []
    for part in text.split("|"):
        audio = espeak(part) if voice == "espeak" else piper(part, voice)
        samples = normalized(audio.at(RATE).samples)
        loud = np.flatnonzero(np.abs(samples) > 0.004)
        pieces += [quiet(PAUSE_SECONDS), samples[loud[0] : loud[-1] + 1]]
    return np.concatenate([quiet(MARGIN_SECONDS), *pieces[1:], quiet(MARGIN_SECONDS)])


def fan_and_typing() -> Samples:
    random = np.random.default_rng(1)
    sound = np.convolve(random.normal(0, 0.05, 2 * RATE), np.ones(24) / 24, "same")
    for start in random.integers(0, len(sound) - 400, 12):
        sound[start : start + 400] += random.normal(0, 0.2, 400) * np.exp(-np.arange(400) / 60)
    return sound.astype(np.float32)


if __name__ == "__main__":
    main()
