"""What the ear gets of an agent's Markdown: its own sentences, with code and tables only named."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from voiceprompt.language import Language
from voiceprompt.language.speech import as_sentence, spoken, unspeakable

MOST_WORDS_READ = 2_000
_MOST_OUTLINED = 8
_MOST_LINE_CHARS = 80
_MOST_TITLE_WORDS = 12
_LONGEST_CODE_WORDS = 6
_SHORT_OPENING_WORDS = 12  # "Done!" alone is no gist

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Za-z]\.[a-z]\.)(?<!\bvs\.) +|(?<=[。？！])")
_LINE_NUMBER = re.compile(r":\d[\d:-]*$")
# Ticks and pictures add nothing to the words beside them, as a cross or a warning sign does.
_ORNAMENT = re.compile(r"^\[[ xX]\] |[✅✓✔✨\U0001f300-\U0001faff]")
_STOPS = ".,;:!?"


class SpokenBlock(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "named"]
    said: str
    level: int = 0  # of a heading, or of an item's list


def blocks_of(markdown: str, language: Language) -> list[SpokenBlock]:
    blocks: list[SpokenBlock] = []
    open_blocks: list[Token] = []
    for token in _MARKDOWN.parse(markdown):
        if token.nesting < 0:
            open_blocks.pop()
        elif token.nesting > 0:
            open_blocks.append(token)
        tags = [each.tag for each in open_blocks]
        if token.type in ("fence", "code_block", "table_open"):
            name = "named_table" if token.type == "table_open" else "named_code_block"
            blocks.append(SpokenBlock("named", language.say(name)))
        elif token.type == "inline" and "table" not in tags and (said := _said(token, language)):
            if tags[-1] != "p":
                blocks.append(SpokenBlock("heading", said, int(tags[-1][1])))
            else:
                blocks.append(
                    SpokenBlock("item" if "li" in tags else "paragraph", said, tags.count("li"))
                )
    return blocks


def gist(blocks: Sequence[SpokenBlock], most_words: int) -> str:
    """The opening, and the closing question if there is one."""
    body = [block for block in blocks if block.kind != "heading"] or blocks
    sentences = [
        (place, sentence)
        for place, block in enumerate(body)
        for sentence in filter(None, _SENTENCE_END.split(as_sentence(block.said)))
    ]
    question = ""
    if (at := _closing_question(body, sentences)) is not None:
        room = most_words if at == 0 else most_words * 3 // 4
        question, sentences = _end_of(sentences[at][1], room), sentences[:at]
    left = most_words - _count(question)
    opening: list[str] = []
    for index, (place, sentence) in enumerate(sentences):
        is_new_block = index and place != sentences[index - 1][0] and body[place].kind != "item"
        is_enough = _count(" ".join(opening)) >= _SHORT_OPENING_WORDS
        if is_new_block and is_enough and not opening[-1].endswith(":"):
            break
        if _count(sentence) > left:
            opening += [] if opening else [_start_of(sentence, left)]
            break
        opening.append(sentence)
        left -= _count(sentence)
    if opening:
        opening[-1] = as_sentence(opening[-1].rstrip(":,;"))
    return " ".join(filter(None, [*opening, question]))


def whole(blocks: Iterable[SpokenBlock], language: Language) -> str:
    words = " ".join(as_sentence(block.said) for block in blocks).split()
    if len(words) <= MOST_WORDS_READ:
        return " ".join(words)
    return f"{_start_of(' '.join(words), MOST_WORDS_READ)} {language.say('rest_on_screen')}"


def first_line(markdown: str, *, may_be_heading: bool) -> str:
    """For the eye, without its marks."""
    openings = {"paragraph_open", "heading_open"} if may_be_heading else {"paragraph_open"}
    for opening, inline in pairwise(_MARKDOWN.parse(markdown)):
        if opening.type in openings:
            line = takewhile(lambda token: not token.type.endswith("break"), inline.children or ())
            return "".join(token.content for token in line)[:_MOST_LINE_CHARS]
    return ""


def title_of(blocks: Sequence[SpokenBlock]) -> str:
    """The one top heading, or else the first sentence."""
    prose = (block.said for block in blocks if block.kind in ("paragraph", "item"))
    title = blocks[0].said if _has_title(blocks) else _SENTENCE_END.split(next(prose, ""))[0]
    return _start_of(title, 2 * _MOST_TITLE_WORDS)


def outline(blocks: Sequence[SpokenBlock], language: Language) -> str:
    """The sections, or else the first words of the steps."""
    body = blocks[_has_title(blocks) :]
    parts = [b for b in body if b.kind == "heading"] or [b for b in body if b.kind == "item"]
    top = min((part.level for part in parts), default=0)
    names = [
        _start_of(_SENTENCE_END.split(_unnumbered(part.said))[0], _MOST_TITLE_WORDS)
        for part in parts
        if part.level == top
    ]
    if len(names) > _MOST_OUTLINED:
        names[_MOST_OUTLINED:] = [language.say("outline_more", count=len(names) - _MOST_OUTLINED)]
    return " ".join(names)


def sections(blocks: Sequence[SpokenBlock]) -> Iterator[tuple[str, list[SpokenBlock]]]:
    """Each heading below the title, with all that stands under it."""
    for place, heading in enumerate(blocks):
        if heading.kind == "heading" and place >= _has_title(blocks):
            yield _unnumbered(heading.said), [heading, *_under(heading, blocks[place + 1 :])]


def _under(heading: SpokenBlock, later: Iterable[SpokenBlock]) -> Iterator[SpokenBlock]:
    return takewhile(lambda block: block.kind != "heading" or block.level > heading.level, later)


def _has_title(blocks: Sequence[SpokenBlock]) -> bool:
    has_heading = bool(blocks) and blocks[0].kind == "heading"
    return has_heading and len(list(_under(blocks[0], blocks[1:]))) == len(blocks) - 1


def _unnumbered(heading: str) -> str:
    return re.sub(r"^\d+[.:] +(?=\w)", "", heading)


def _closing_question(
    body: Sequence[SpokenBlock], sentences: Sequence[tuple[int, str]]
) -> int | None:
    """Options to choose from, or a last short remark, may still follow it."""
    paragraphs = [place for place, block in enumerate(body) if block.kind == "paragraph"]
    first = min([len(body) - 1, *paragraphs[-2:]])
    asking = [
        n for n, (place, said) in enumerate(sentences) if place >= first and said[-1] in "?？"
    ]
    return asking[-1] if asking else None


def _count(text: str) -> int:
    return len(text.split())


def _start_of(sentence: str, most_words: int) -> str:
    """It is cut at a pause, where one is near."""
    words = sentence.split()
    if len(words) > most_words:
        pauses = [n for n in range(most_words // 2, most_words) if words[n][-1] in _STOPS]
        words = words[: pauses[-1] + 1 if pauses else most_words]
    return as_sentence(" ".join(words).rstrip(",;:"))


def _end_of(question: str, most_words: int) -> str:
    """A long question leads up to what it asks, or else asks first and then goes on."""
    words = question.split()
    if len(words) <= most_words:
        return question
    leads = [n for n in range(len(words) - most_words, len(words)) if words[n - 1][-1] in ":;"]
    return " ".join(words[leads[0] :]) if leads else f"{_start_of(question, most_words)[:-1]}?"


def _said(inline: Token, language: Language) -> str:
    pieces = []
    for token in inline.children or ():
        if token.type == "code_inline":
            pieces.append(_name_of_code(token.content, language))
        else:
            pieces.append(" " if token.type.endswith("break") else token.content)
    words = _ORNAMENT.sub(" ", "".join(pieces)).split()
    said = spoken(" ".join(_name_of_word(word, language) for word in words), language)
    return said.lstrip(f"{_STOPS} ") if re.search(r"\w", said) else ""


def _name_of_code(code: str, language: Language) -> str:
    named = " ".join(_name_of_word(word, language) for word in code.replace("()", "").split())
    is_plain = _count(code) <= _LONGEST_CODE_WORDS and not unspeakable(named, language)
    return named if is_plain else language.say("named_code")


def _name_of_word(word: str, language: Language) -> str:
    """A path is said by its last part."""
    core = word.rstrip(f"{_STOPS})\"'")
    name = _LINE_NUMBER.sub("", core) if "." in core else core
    if "://" in core or core.startswith("www."):
        name = language.say("named_link")
    elif obstacle := unspeakable(name, language):
        name = re.split(r"[/\\]", name.rstrip("/\\"))[-1]
        if obstacle == language.say("obstacle_long_identifier") and unspeakable(name, language):
            name = obstacle
    return name + word[len(core) :]
