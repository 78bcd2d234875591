"""Writes values out as people say them, which speech engines don't: "4:00", "$5/month", "1-5"."""

import re
from functools import partial

from voiceprompt.language.lexicon import Language
from voiceprompt.language.numbers import ordinal_words

_NUMBER = r"\d{1,15}(?:[.,]\d{1,9}){0,4}"
_ALONE = r"(?<![\w.:/#-])"
_END = r"(?![\w-]|[.:]\d)"
_BOUND = rf"[$€£¥]?({_NUMBER})(:\d\d)?(?: ?[AaPp][Mm]|[%k])?"
_RANGE = re.compile(rf"{_ALONE}(?!\d{{3}}-\d{{4}}\b)({_BOUND})(?:-| ?– ?)(?={_BOUND}(?![-\d]))")
_NEGATIVE = re.compile(r"(?<![^\s(])[-−–](?=[$€£¥]?\d)")
_CLOCK = re.compile(rf"{_ALONE}([01]?\d|2[0-4]):0(\d)( ?[AaPp]\.?[Mm]\b)?{_END}")
_ISO_DATE = re.compile(rf"{_ALONE}(\d{{4}})-(0[1-9]|1[0-2])-([0-2]\d|3[01]){_END}")
_MONTH_AND_DAY = re.compile(rf"\b([A-Z][a-z]{{2,8}})\.? ([12]?\d|3[01]){_END}")
_PRICE = re.compile(rf"([$€£¥])({_NUMBER})( ?k\b|[KMB]\b| [a-z]illion\b)?(?:/([A-Za-z]+)\b)?")
_MEASURE = re.compile(rf"{_ALONE}({_NUMBER})( ?)([A-Za-z]{{1,3}}\b|[€£¥°])(?:/([A-Za-z]+)\b)?")
_LONGEST_SHORT_FORM = 3


def with_values_said(text: str, language: Language) -> str:
    """A language that has no units of its own has no words for the rest either."""
    if not language.units or not re.search(r"\d", text):
        return text
    text = _NEGATIVE.sub(lambda _: f"{language.say('say_minus')} ", text)
    for form, say in (
        (_ISO_DATE, _iso_date),
        (_RANGE, _range),
        (_MONTH_AND_DAY, _month_and_day),
        (_CLOCK, _clock),
        (_PRICE, _price),
        (_MEASURE, _measure),
    ):
        text = form.sub(partial(say, language), text)
    return text


def _range(language: Language, found: re.Match[str]) -> str:
    """A score such as "3-1" is no range."""
    low, high = (
        [int(piece) for piece in found[group].replace(",", "").split(".")] for group in (2, 4)
    )
    is_time = found[3] or found[1][-1] in "Mm"
    return f"{found[1]} {language.say('say_range')} " if low < high or is_time else found[0]


def _clock(language: Language, found: re.Match[str]) -> str:
    hour, minute, half = int(found[1]), int(found[2]), (found[3] or "").strip()
    if minute:
        return f"{language.say('say_early_minute', hour=hour, minute=minute)} {half}".strip()
    return f"{hour} {half}" if half else language.say("say_hour", hour=hour)


def _iso_date(language: Language, found: re.Match[str]) -> str:
    date = _date(int(found[2]), int(found[3]), language)
    return f"{date} {found[1]}" if date else found[0]


def _month_and_day(language: Language, found: re.Match[str]) -> str:
    return _date(language.months.get(found[1].lower(), 0), int(found[2]), language) or found[0]


def _date(month: int, day: int, language: Language) -> str:
    if not (0 < month <= len(language.file.months) and day):
        return ""
    name = language.file.months[month - 1].split()[0]
    return language.say("say_date", month=name, day=ordinal_words(day, language))


def _price(language: Language, found: re.Match[str]) -> str:
    symbol, amount, scale, per = found.groups()
    if symbol not in language.units:
        return found[0]
    if scale:
        amount += f" {_unit(scale.strip(), '1', language)}"
    whole, _, cents = amount.partition(".")
    if len(cents) == 2 and not scale and int(whole.replace(",", "")):  # "4 dollars 50"
        said = f"{whole} {_unit(symbol, whole, language)} {int(cents) or ''}".strip()
    else:
        said = f"{amount} {_unit(symbol, amount, language)}"
    return said + _per(per, language)


def _measure(language: Language, found: re.Match[str]) -> str:
    amount, space, written, per = found.groups()
    unit = language.units.get(written.lower())
    # "3D" and "5 Mb" are something else, and so is the letter in "plan 2 d".
    is_known = unit and (written in unit.names or written.islower())
    if not is_known or (space and len(written) == 1 and written.isalpha()):
        return found[0]
    apart = " " * found.string[found.end() :][:1].isalpha()  # "5°C"
    return f"{amount} {_unit(written, amount, language)}{_per(per, language)}{apart}"


def _per(unit: str | None, language: Language) -> str:
    return f" {language.say('say_per', unit=_unit(unit, '1', language))}" if unit else ""


def _unit(written: str, amount: str, language: Language) -> str:
    unit = language.units.get(written.lower())
    if unit is None or len(written) > _LONGEST_SHORT_FORM or written in unit.names[:2]:
        return written
    return unit.names[:2][0 if amount == "1" else -1]
