"""Keeps text from a prompt from acting on a terminal."""

import re

# C0 and C1 controls but newline and tab, bidirectional overrides, and lone surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
