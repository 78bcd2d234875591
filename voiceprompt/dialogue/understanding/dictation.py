"""Takes a reply's words as text."""

from voiceprompt.dialogue.understanding.reply import Reply, Unclear


def dictated(reply: Reply, start: int = 0, end: int | None = None) -> str:
    """Words `start` to `end` as the recognizer wrote them, but for the hesitations."""
    words = reply.words
    if not words:
        raise Unclear
    first = words[start - 1].end if start else reply.start
    last = words[end].start if end is not None and end < len(words) else len(reply.text)
    text, kept, at = reply.text[first:last], [], 0
    for word in reply.language.split(text):
        written = text[word.start : word.end]
        is_unit = (
            text[: word.start].rstrip()[-1:].isdecimal()
            if word.text in reply.language.classes["hesitation"]
            else True
        )
        if not is_unit and not written.isupper():  # "5 mm" and "the ER" stay
            kept.append(text[at : word.start])
            at = (
                word.end
                + len(text[word.end : word.end + 4])
                - len(text[word.end : word.end + 4].lstrip(",.… "))
            )
    text = "".join([*kept, text[at:]])
    return (text.lstrip(",.:;!-–— ") if first else text).strip().rstrip(",;")
