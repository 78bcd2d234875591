"""Rewrites schemas/ from the formats that the code accepts."""

import json
from pathlib import Path

from voiceprompt.replay.schemas import SCHEMAS

FOLDER = Path(__file__).parents[1] / "schemas"

if __name__ == "__main__":
    for name, build in SCHEMAS.items():
        text = json.dumps(build(), indent=2)
        (FOLDER / f"{name}.schema.json").write_text(f"{text}\n", encoding="utf-8")
