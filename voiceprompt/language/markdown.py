"""Takes the marks out of Markdown and keeps what they mean."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from voiceprompt.language.lexicon import Language

_MOST_CHARS = 50_000  # an hour of speech, and about a second of parsing

DOCUMENT = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
# In a label, "> 5 items" is no quotation, and a backslash is part of a path.
_LABEL = MarkdownIt("zero").enable(["emphasis", "strikethrough", "backticks", "link", "image"])
_LABEL_MARK = re.compile(r"[*_~`\[]")
_FLAG = re.compile(r"(?<!\S)--?[A-Za-z]")


def without_marks(text: str, language: Language, *, document: bool) -> str:
    """One line for each block. Blocks of code and tables are named, and a link is its text."""
    if len(text) > _MOST_CHARS or not (document or _LABEL_MARK.search(text)):
        return text
    tokens = DOCUMENT.parse(text) if document else _LABEL.parseInline(text)
    return "\n".join(_blocks(tokens, language))


def _blocks(tokens: Sequence[Token], language: Language) -> Iterator[str]:
    number, in_table = "", False
    for token in tokens:
        match token.type:
            case "table_open":
                in_table = True
                yield language.say("table")
            case "table_close":
                in_table = False
            case "fence":
                yield language.say("code_block")
            case "code_block":  # as often indented prose
                yield token.content
            case "list_item_open" if token.info:
                number = f"{token.info}. "
            case "inline" if not in_table:
                yield number + _inline(token.children or [], language)
                number = ""


def _inline(tokens: Sequence[Token], language: Language) -> str:
    spans = [""]  # the text so far of each pair of marks that is open, innermost last
    for at, token in enumerate(tokens):
        if token.nesting > 0:
            spans.append("")
        elif token.nesting < 0:
            inner = spans.pop()
            after = "".join(each.content[:1] for each in tokens[at + 1 : at + 2])
            if token.markup and (spans[-1][-1:].isalnum() or after.isalnum()):
                inner = token.markup + inner + token.markup  # 2*3*4 is a product
            elif token.markup == "*" and _is_a_pattern(inner, spans[-1]):
                inner = f"*{inner}*"
            elif token.type == "s_close":
                inner = language.say("crossed_out", text=inner)
            spans[-1] += inner
        else:
            spans[-1] += "\n" if token.type.endswith("break") else token.content
    return "".join(spans)


def _is_a_pattern(starred: str, before: str) -> bool:
    """Whether a pair of stars matches file names, as in `*.log*` and `rm -r *cache*`."""
    return " " not in starred and bool(re.search(r"\w[./_]\w|^\W", starred) or _FLAG.search(before))
