"""Our own voice must answer nothing, and a person's reply must still be taken."""

import asyncio
import logging
import random
from collections import Counter
from dataclasses import replace

from benchmarks.room.stage import (
    CONFIRM,
    LOOPS,
    SELECT,
    SIDES,
    Json,
    Loop,
    Recordings,
    in_each_loop,
    staged,
    turn_for,
    verdict,
)
from rigs.room import next_cue
from rigs.turns import trimmed
from voiceprompt.base.settings import Settings
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.question import Outcome, Turn
from voiceprompt.voice import recognizers
from voiceprompt.voice.audio.files import read_clip
from voiceprompt.voice.listening import hear_clip

log = logging.getLogger(__name__)

_LISTEN_SECONDS = 1.0
_REACTION_SECONDS = (0.2, 0.8)


def _questions() -> list[Turn]:
    """Three of the five end on a reply, which the product's own wording never does."""
    risky = turn_for({**CONFIRM, "label": "Drop it?", "risky": True}, "yes")
    return [
        replace(turn_for(CONFIRM), text="Continue? Yes."),
        turn_for({**CONFIRM, "label": "Continue?"}),
        replace(turn_for(SELECT), text="Which side? Up. Left."),
        turn_for({**SELECT, "options": SIDES[:2]}),
        replace(risky, text="Drop it? Confirm."),
    ]


async def self_answers(
    settings: Settings, count: int, loops: list[Loop] = LOOPS, *, in_browser: bool = False
) -> Json:
    """Nobody replies. Anything but silence or an unclear sound is an answer of our own."""
    outcomes, questions, broken_off = Counter(), _questions(), 0
    async with staged(settings, in_browser=in_browser) as (room, voice):
        for number, loop in in_each_loop(room, count, loops):
            turn = questions[number % len(questions)]
            turn = replace(turn, must_hear_chars=0, timeout_seconds=_LISTEN_SECONDS)
            cues = len(room.cues)
            heard = await voice.ask(turn)
            outcome = understand(turn.question, heard).outcome
            outcomes[outcome] += 1
            broken_off += len(room.cues) == cues
            log.info("%s %r: %s %s", loop, turn.text, outcome, heard)
    silence, unclear = outcomes[Outcome.SILENCE], outcomes[Outcome.UNCLEAR]
    return {
        "questions": count,
        "self_answers": count - silence - unclear,
        "taken_for_unclear_sound": unclear,
        "broken_off": broken_off,
    }


async def replies(
    settings: Settings,
    recordings: Recordings,
    count: int,
    seed: int,
    loops: list[Loop] = LOOPS,
    *,
    in_browser: bool = False,
) -> Json:
    """Each clip is also heard straight from its file, to show what the room costs."""
    chance = random.Random(seed)
    words = ["yes", "no"] * 2 + [side for side in SIDES if side in recordings.words]
    clips = {w: chance.sample(found, len(found)) for w, found in recordings.words.items()}
    verdicts, by_gain, spoken = Counter(), Counter(), []
    async with staged(settings, in_browser=in_browser) as (room, voice):
        for number, loop in in_each_loop(room, count, loops):
            word = words[number % len(words)]
            clips[word].append(path := clips[word].pop(0))
            turn, clip = turn_for(SELECT if word in SIDES else CONFIRM), trimmed(read_clip(path))
            cues, asking = len(room.cues), asyncio.create_task(voice.ask(turn))
            if await next_cue(room, asking, cues):
                await asyncio.sleep(loop.delay_ms / 1000 + chance.uniform(*_REACTION_SECONDS))
                await asyncio.to_thread(room.say, clip)
            found = verdict(turn, await asking, word)
            verdicts[found] += 1
            by_gain[loop.gain] += found == "taken"
            spoken.append((turn, clip, word))
            log.info("%s %s/%s: %s %s", loop, word, path.name, found, asking.result())
    recognizer = recognizers.load(settings.recognizer)
    from_file = [verdict(t, hear_clip(t.question, recognizer, c), w) for t, c, w in spoken]
    return {
        "replies": count,
        **{name: verdicts[name] for name in ("taken", "read_back", "asked_again", "wrong")},
        "taken_by_gain": dict(by_gain),
        "taken_from_file": from_file.count("taken"),
    }
