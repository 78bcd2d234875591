"""Phrase patterns, `(this|that) [optional] <part> {slot}`, compiled to one automaton.

The automaton's states are built as replies first reach them, so loading stays quick however many
sentences the patterns stand for.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

_PIECE = re.compile(r"[()\[\]|]|<\w+>|\{\w+\}|[^()\[\]|<>{}]+|.")
_CLOSERS = {"(": ")", "[": "]"}
_DEEPEST = 20

# A word or a {slot}, or a choice between sequences.
Term = str | list[list["Term"]]


@dataclass(frozen=True, eq=False, slots=True)
class PatternStep:
    """One word or slot of a pattern. With nothing to follow it is the end, and names a meaning."""

    symbol: str
    follow: tuple["PatternStep", ...] = ()


class PatternState:
    """Every place in every pattern that the words so far could have led to."""

    def __init__(self, steps: Iterable[PatternStep]) -> None:
        self._steps = tuple(dict.fromkeys(steps))

    @cached_property
    def meanings(self) -> tuple[str, ...]:
        return tuple(step.symbol for step in self._steps if not step.follow)

    @cached_property
    def after_word(self) -> dict[str, "PatternState"]:
        return self._onward(slots=False)

    @cached_property
    def after_slot(self) -> tuple[tuple[str, "PatternState"], ...]:
        return tuple((slot[1:-1], state) for slot, state in self._onward(slots=True).items())

    def _onward(self, *, slots: bool) -> dict[str, "PatternState"]:
        onward: dict[str, list[PatternStep]] = {}
        for step in self._steps:
            if step.follow and step.symbol.startswith("{") == slots:
                onward.setdefault(step.symbol, []).extend(step.follow)
        return {symbol: PatternState(steps) for symbol, steps in onward.items()}


class Compiler:
    """Raises ValueError, with the fault, for a pattern that is not well formed."""

    def __init__(
        self, parts: Mapping[str, Sequence[str]], words_of: Callable[[str], Sequence[str]]
    ) -> None:
        self._sources = parts
        self._words_of = words_of
        self._parts: dict[str, Term] = {}

    def compile(self, pattern: str, meaning: str) -> tuple[PatternStep, ...]:
        end = PatternStep(meaning)
        first = _link(self._parse(pattern, 0), (end,))
        if end in first:
            raise ValueError("needs at least one word that is not optional")
        return first

    def _parse(self, pattern: str, depth: int) -> Term:
        pieces = _PIECE.findall(pattern)[::-1]
        return self._choice(pieces, None, depth)

    def _choice(self, pieces: list[str], closer: str | None, depth: int) -> Term:
        if depth > _DEEPEST:
            raise ValueError("is nested too deeply, or uses a part that uses itself")
        branches: list[list[Term]] = [[]]
        while (piece := pieces.pop() if pieces else None) != closer:
            if piece is None or piece in ")]<>{}":
                raise ValueError("has a bracket without its partner")
            if piece == "|":
                branches.append([])
            elif piece in _CLOSERS:
                branches[-1].append(self._choice(pieces, _CLOSERS[piece], depth + 1))
            elif piece.startswith("<"):
                branches[-1].append(self._part(piece[1:-1], depth))
            else:
                branches[-1].extend([piece] if piece.startswith("{") else self._words_of(piece))
        return [*branches, []] if closer == "]" else branches

    def _part(self, name: str, depth: int) -> Term:
        if name not in self._sources:
            raise ValueError(f"uses <{name}>, which is not under [parts]")
        if name not in self._parts:
            self._parts[name] = self._parse("|".join(self._sources[name]), depth + 1)
        return self._parts[name]


def _link(term: Term, follow: tuple[PatternStep, ...]) -> tuple[PatternStep, ...]:
    if isinstance(term, str):
        return (PatternStep(term, follow),)
    first: list[PatternStep] = []
    for branch in term:
        steps = follow
        for inner in reversed(branch):
            steps = _link(inner, steps)
        first += steps
    return tuple(dict.fromkeys(first))


def reachable(first: Iterable[PatternStep]) -> set[PatternStep]:
    """Every word and slot of these patterns."""
    seen: set[PatternStep] = set()
    waiting = list(first)
    while waiting:
        if (step := waiting.pop()).follow and step not in seen:
            seen.add(step)
            waiting += step.follow
    return seen
