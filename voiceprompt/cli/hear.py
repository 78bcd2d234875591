"""`voiceprompt hear`: how each recording or transcript is understood as a first reply."""

import argparse
import time
from collections.abc import Iterator
from typing import Any

from voiceprompt.base.errors import BadInput
from voiceprompt.base.validation import nearest
from voiceprompt.cli import options
from voiceprompt.cli.output import Exit, print_json, tell
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.question import Heard, Outcome, Question
from voiceprompt.prompt.fields import Field
from voiceprompt.prompt.request import Prompt, read_prompt

Line = dict[str, Any]

_PRINTED_AS = {Outcome.DICTATE: Outcome.WAIT, Outcome.REJECT: Outcome.UNCLEAR}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prompt", metavar="PROMPT.json", help="the request, or - for stdin")
    clips = parser.add_argument(
        "clips", metavar="CLIP", nargs="+", help="WAV, FLAC, OGG or MP3 recordings"
    )
    # With nargs="*", argparse would match no clips at once, and refuse those after --field.
    clips.required = False
    parser.add_argument("--field", metavar="ID", help="the field, if there is more than one")
    parser.add_argument(
        "--say",
        metavar="TEXT",
        type=options.words,
        action="append",
        help="a transcript, in place of clips; repeatable",
    )
    options.add_policy(parser)
    options.add_recognizer(parser)


def run(args: argparse.Namespace) -> Exit:
    if bool(args.clips) == bool(args.say):
        raise BadInput("Give either clips or --say TEXT.")
    prompt = read_prompt(args.prompt)
    question = Question(prompt, _field(prompt, args.field), options.chosen_policy(args))
    recognizer = options.chosen_recognizer(args)
    lines = _said(question, args.say) if args.say else _played(question, args.clips, recognizer)
    status = Exit.OK
    for line in lines:
        print_json(line)
        if line["outcome"] == "error":
            tell(f"voiceprompt: {line['error']}")
            status = Exit.BAD_INPUT
    return status


def _field(prompt: Prompt, field_id: str | None) -> Field:
    fields = {field.id: field for field in prompt.fields}
    if field_id is None and len(fields) == 1:
        return prompt.fields[0]
    if field_id is None:
        raise BadInput(f"Name a field with --field. Use one of: {', '.join(fields)}.")
    if field_id not in fields:
        raise BadInput(f"The prompt has no field {field_id!r}. {nearest(field_id, fields)}")
    return fields[field_id]


def _said(question: Question, texts: list[str]) -> Iterator[Line]:
    for text in texts:
        yield _line(text, question, Heard.from_text(text), time.perf_counter())


def _played(question: Question, clips: list[str], recognizer_name: str) -> Iterator[Line]:
    from voiceprompt.voice import recognizers
    from voiceprompt.voice.audio.samples import read_clip
    from voiceprompt.voice.listening import hear_clip

    recognizer = None
    for clip in clips:
        try:
            audio = read_clip(clip)
        except BadInput as error:
            failed = {"heard": "", "outcome": "error", "answer": None, "ms": 0, "error": str(error)}
            yield {"input": clip} | failed
            continue
        recognizer = recognizer or recognizers.load(recognizer_name)
        started = time.perf_counter()
        yield _line(clip, question, hear_clip(question, recognizer, audio), started)


def _line(name: str, question: Question, heard: Heard, started: float) -> Line:
    meaning = understand(question, heard)
    answered = meaning.outcome in (Outcome.ANSWER, Outcome.CHECK)
    return {
        "input": name,
        "heard": meaning.heard or heard.text,
        "outcome": _PRINTED_AS.get(meaning.outcome, meaning.outcome).value,
        "answer": meaning.answer.to_dict() if answered and meaning.answer else None,
        "ms": round((time.perf_counter() - started) * 1000, 1),
        "confidence": round(meaning.confidence, 3),
    }
