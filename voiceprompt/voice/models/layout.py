"""What a model's folder must hold."""

from pathlib import Path

from voiceprompt.voice.models.catalog import Engine

# Of each group, one file is needed. Older Vosk models keep everything at the top.
_NEEDED: dict[Engine, list[tuple[str, ...]]] = {
    "whisper": [("model.bin",), ("config.json",), ("tokenizer.json",)],
    "vosk": [("am/final.mdl", "final.mdl"), ("conf/mfcc.conf", "mfcc.conf")],
}


def missing_file(engine: Engine, folder: Path) -> str | None:
    absent = (names for names in _NEEDED[engine] if not any(_holds(folder, n) for n in names))
    return next((names[0] for names in absent), None)


def _holds(folder: Path, name: str) -> bool:
    try:
        return (folder / name).stat().st_size > 0
    except (OSError, ValueError):
        return False
