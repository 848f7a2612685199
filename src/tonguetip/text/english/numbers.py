"""Numbers as people say them. Each function returns phrases, the most usual first."""

import re
from collections.abc import Callable, Iterable
from itertools import islice, product

from tonguetip.text.english.dictionary import alternatives, table

MAX_PHRASES = 32
MAX_DIGITS = 15  # Longer numbers are read digit by digit.

INTEGER = r"\d+(?:,\d{2,3})*"
AMOUNT = rf"(?:(?:{INTEGER})?\.\d+|{INTEGER})"
CURRENCY = "[$£€¥₹]"


def join(*parts: Iterable[str]) -> list[str]:
    """Each way to say the parts one after another, up to ``MAX_PHRASES``."""
    phrases = (" ".join(filter(None, words)) for words in product(*parts))
    return list(dict.fromkeys(islice(phrases, MAX_PHRASES)))


def say(text: str) -> list[str]:
    """The readings of a folded numeric expression; none if it has no known form."""
    for pattern, reader in _FORMS:
        if (match := re.fullmatch(pattern, text)) and (phrases := reader(*match.groups())):
            return phrases
    return []


def cardinal(number: int) -> list[str]:
    """105: one hundred five, one hundred and five, a hundred five, a hundred and five."""
    return _styles(_spell(number, "cardinal"))


def ordinal(number: int) -> list[str]:
    """21: twenty first."""
    phrases = _styles(_spell(number, "ordinal"))
    return [phrase.removeprefix("a ") for phrase in phrases]


def amount(text: str) -> list[str]:
    """A quantity, which is never a year or a code: 1,500 or 3.14."""
    whole, _, decimals = text.replace(",", "").partition(".")
    if len(whole) > MAX_DIGITS:
        return _digits(text.replace(",", ""))
    number = int(whole or 0)
    if not decimals:
        return cardinal(number) + _hundreds(number)
    wholes = cardinal(number) if number else ["zero", "", "nought", "oh"]
    tails = _digits(decimals) + (cardinal(int(decimals)) if _is_pair(decimals) else [])
    return join(wholes if whole else ["", "zero"], ["point"], tails)


def money(sign: str, text: str, scale: str | None = None) -> list[str]:
    """$3.50: three dollars and fifty cents, three fifty. ``scale`` is the m of $5m."""
    main, *hundredth = table("abbreviations")["currencies"][sign]
    if scale:
        return join(amount(text), [table("abbreviations")["scales"][scale]], alternatives(main))
    whole, _, cents = text.partition(".")
    as_written = join(amount(text) + ["a"] * (text == "1"), _agreeing(main, text))
    if len(cents) != 2 or not hundredth:
        return as_written
    large = join(amount(whole or "0"), _agreeing(main, whole))
    small = join(amount(cents), _agreeing(hundredth[0], cents))
    if not int(cents):
        return large
    if not whole.strip("0"):
        return small + as_written[:1]
    short = join(large + amount(whole), _pair(cents))
    return join(large[:1], ["and", ""], small[:1]) + short + as_written[:1]


def _spell(number: int, form: str) -> str:
    from num2words import num2words  # Its import loads every language.

    return " ".join(re.findall("[a-z]+", num2words(number, to=form)))


def _styles(british: str) -> list[str]:
    phrases = [british.replace(" and ", " "), british]
    phrases += ["a" + phrase[3:] for phrase in phrases if phrase.startswith("one ")]
    return list(dict.fromkeys(phrases))


def _agreeing(unit: str, quantity: str) -> list[str]:
    """A unit's names. The singular is always possible, as in "a $5 bill"."""
    names = alternatives(unit)
    return names[1:2] or names if quantity.lstrip("0") == "1" else names


def _digits(text: str) -> list[str]:
    names = " ".join("point" if digit == "." else _spell(int(digit), "cardinal") for digit in text)
    return list(dict.fromkeys([names, names.replace("zero", "oh")]))


def _code(text: str) -> list[str]:
    """A telephone number or the like, in which British speakers say "double"."""
    phrases = _digits(text.replace("-", ""))[::-1]
    return [*phrases, re.sub(r"\b(\w+) \1\b", r"double \1", phrases[0])]


def _is_pair(text: str) -> bool:
    return len(text) == 2 and text[0] != "0"


def _pair(text: str) -> list[str]:
    """The last two digits of a year, a price or a time."""
    return cardinal(int(text)) if _is_pair(text) else _digits(text)[-1:]


def _hundreds(number: int) -> list[str]:
    """1500: fifteen hundred."""
    high, low = divmod(number, 100)
    if not 10 < high < 100 or high % 10 == 0:
        return []
    return join(cardinal(high), ["hundred"], join(["", "and"], cardinal(low)) if low else [""])


def _integer(text: str) -> list[str]:
    """Bare digits may be a quantity, a year, a room number or a code."""
    if len(text) > MAX_DIGITS:
        return _digits(text)
    number = int(text)
    if not number and len(text) == 1:
        return ["zero", "oh", "nought"]
    if text[0] == "0":
        return _code(text) + cardinal(number)
    if number < 100:
        return cardinal(number)
    paired = _hundreds(number) if number % 100 == 0 else []
    if len(text) <= 4 and number % 100:
        paired = join(cardinal(number // 100), _pair(text[-2:]))
    is_year = 1100 <= number < 2000 or 2010 <= number < 2100
    return (paired + amount(text) if is_year else amount(text) + paired) + _digits(text)


def _ordinal(text: str) -> list[str]:
    digits = text.replace(",", "")
    return ordinal(int(digits)) if len(digits) <= MAX_DIGITS else _digits(digits)


def _plural(text: str) -> list[str]:
    """1980s: nineteen eighties."""
    phrases = _integer(text)[:2] if len(text) < 4 else _integer(text)[:1]
    return [re.sub("ys$", "ies", re.sub("xs$", "xes", phrase + "s")) for phrase in phrases]


def _decimal(text: str) -> list[str]:
    """3.50 may also be a price or a time without its sign."""
    whole, _, decimals = text.partition(".")
    is_price = whole and len(decimals) == 2
    return amount(text) + (join(amount(whole), _pair(decimals)) if is_price else [])


def _clock(hours: str, minutes: str) -> list[str]:
    hour, minute = int(hours), int(minutes)
    this, following = (cardinal((hour + step) % 12 or 12) for step in (0, 1))
    written = _integer(hours)[:1] + cardinal(hour)
    if hour > 24:
        return join(written, _pair(minutes))
    if minute == 0:
        return join(this, ["o'clock", ""]) + join(written, ["hundred", "o'clock"])
    count = min(minute, 60 - minute)
    spans = {15: ["quarter", "a quarter"], 30: ["half"]}.get(count, cardinal(count))
    relative = join(spans, ["past"], this) if minute <= 30 else join(spans, ["to"], following)
    return join(written + this, _pair(minutes)) + relative


def _fraction(whole: str | None, top: str, bottom: str) -> list[str]:
    count, parts = int(top), int(bottom)
    plain = join(cardinal(count), ["over", "out of", "", "slash"], cardinal(parts))
    if not 0 < count < parts:
        return join(cardinal(count), cardinal(parts)) + plain
    names = {2: ["half"], 4: ["quarter", "fourth"]}.get(parts, ordinal(parts)[:1])
    names = [name.removeprefix("one ") + "s" * (count > 1) for name in names]
    named = join(["one", "a"] if count == 1 else cardinal(count), names)
    if whole:
        return join(amount(whole), ["and"], named)
    return named + ["half"] * (parts == 2) + plain


def _date(year: str, month: str, day: str) -> list[str]:
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= 31):
        return []
    name = table("abbreviations")["months"].split()[int(month) - 1]
    nth = ordinal(int(day))[0]
    days = [f"{name} {nth}", f"the {nth} of {name}", f"{name} the {nth}"]
    return join(days, _integer(year)[:2])


def _date_with_year_last(first: str, second: str, year: str) -> list[str]:
    """The month may come first or second: both are correct readings."""
    numerals = join(cardinal(int(first)), cardinal(int(second)), _integer(year)[:1])
    return _date(year, first, second) + _date(year, second, first) + numerals


def _money_range(sign: str, low: str, high: str, scale: str | None) -> list[str]:
    return join(amount(low) + money(sign, low)[:1], ["to"], money(sign, high, scale)[:3])


_SCALE = "(k|m|mn|b|bn)?"
_FORMS: tuple[tuple[str, Callable[..., list[str]]], ...] = (
    (r"(\d+)", _integer),
    (rf"({AMOUNT})", _decimal),
    (rf"({INTEGER})(?:st|nd|rd|th)", _ordinal),
    (r"(\d+)'?s", _plural),
    (rf"(?:us)?({CURRENCY})({AMOUNT}){_SCALE}", money),
    (rf"({AMOUNT})({CURRENCY})", lambda text, sign: money(sign, text)),
    (rf"({CURRENCY})({AMOUNT})-{CURRENCY}?({AMOUNT}){_SCALE}", _money_range),
    (r"(\d\d?):([0-5]\d)", _clock),
    (r"(?:(\d+)[ -])?(\d{1,3})/(\d{1,3})", _fraction),
    (r"(\d{4})[-/](\d\d?)[-/](\d\d?)", _date),
    (r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", _date_with_year_last),
    (r"(\d\d?)/(\d\d?)/(\d\d)", _date_with_year_last),
    (r"(\d{3}-\d{4})", lambda text: _code(text) + join(amount(text[:3]), ["to"], amount(text[4:]))),
    (r"(\d+(?:-\d+){2,})", _code),
)
