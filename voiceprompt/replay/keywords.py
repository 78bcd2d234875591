"""What `-k` takes, as in pytest: words joined by and, or, not and brackets."""

import re
from collections import deque
from collections.abc import Callable

from voiceprompt.base.errors import BadInput

Test = Callable[[str], bool]

_MOST_TOKENS = 100  # which also bounds the nesting


def keyword_test(expression: str) -> Test:
    """A word holds if it is a part of the name, in any letter case."""
    tokens = deque(re.findall(r"[()]|[^\s()]+", expression.lower()))
    if not tokens:
        return lambda _: True
    unreadable = BadInput(
        f"-k {expression[:80]!r} can't be read. Join words with and, or, not and brackets."
    )

    def taken(token: str) -> bool:
        return bool(tokens and tokens[0] == token and tokens.popleft())

    def joined(operator: str, part: Callable[[], Test]) -> Test:
        parts = [part()]
        while taken(operator):
            parts.append(part())
        combine = any if operator == "or" else all
        return lambda name: combine(test(name) for test in parts)

    def whole() -> Test:
        return joined("or", lambda: joined("and", single))

    def single() -> Test:
        if taken("not"):
            negated = single()
            return lambda name: not negated(name)
        if taken("("):
            inner = whole()
            if not taken(")"):
                raise unreadable
            return inner
        if not tokens or (word := tokens.popleft()) in ("and", "or", ")"):
            raise unreadable
        return lambda name: word in name.lower()

    if len(tokens) > _MOST_TOKENS:
        raise BadInput(f"-k takes at most {_MOST_TOKENS} words. Give the files in its place.")
    test = whole()
    if tokens:
        raise unreadable
    return test
