"""Praat's TextGrid text files.

Praat reads such a file as a sequence of free-standing numbers, quoted texts and flags, and takes
all else for comment. The long and the short form hold the same sequence.
"""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from tonguetip.errors import CorpusError
from tonguetip.formats.plaintext import read_text
from tonguetip.segments import Segment

_TOKEN = re.compile(r'"(?:[^"]++|"")*+"|![^\n]*|[^\s=]+')
_VALUE = re.compile(r'["<]|[-+]?\.?\d')
_DECIMALS = 4


def read_textgrid(path: str | os.PathLike[str]) -> dict[str, tuple[Segment, ...]]:
    """The labelled intervals of each interval tier, by the tier's name.

    Blank intervals and point tiers are left out. Tiers that share a name are merged in time order.
    """
    values = _Values(read_text(Path(path)))
    tiers: dict[str, list[Segment]] = {}
    try:
        for name, segments in _tiers(values):
            tiers.setdefault(name, []).extend(segments)
    except CorpusError as error:
        raise CorpusError(f"cannot read {path}: {error}") from None
    return {name: tuple(sorted(tier, key=lambda s: s.start)) for name, tier in tiers.items()}


def format_textgrid(tiers: Mapping[str, Iterable[Segment]], duration: float) -> str:
    """A TextGrid in the long form, with times rounded to 0.1 ms and blanks between the segments."""
    end = max(round(duration, _DECIMALS), 10.0**-_DECIMALS)  # Praat needs a length above zero.
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *_span(0, end, "")]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, segments) in enumerate(tiers.items(), 1):
        intervals = list(_tiled(segments, end))
        lines += [f"    item [{number}]:", '        class = "IntervalTier"']
        lines += [f"        name = {_quoted(name)}", *_span(0, end, " " * 8)]
        lines.append(f"        intervals: size = {len(intervals)}")
        for index, interval in enumerate(intervals, 1):
            lines.append(f"        intervals [{index}]:")
            lines += _span(interval.start, interval.end, " " * 12)
            lines.append(f"            text = {_quoted(interval.label)}")
    return "\n".join(lines) + "\n"


class _Values:
    """The values of a Praat text file, taken one at a time."""

    def __init__(self, content: str) -> None:
        self._content = content
        self._matches = (m for m in _TOKEN.finditer(content) if _VALUE.match(m[0]))
        self._position = 0

    def is_textgrid(self) -> bool:
        """Take the two texts that name the file's type."""
        file_type, object_class = next(self._matches, None), next(self._matches, None)
        if file_type is None or object_class is None:
            return False
        return file_type[0].startswith('"ooTextFile') and object_class[0] == '"TextGrid"'

    def take(self) -> str:
        match = next(self._matches, None)
        if match is None:
            raise CorpusError("the TextGrid is truncated")
        self._position = match.start()
        return match[0]

    def text(self) -> str:
        value = self.take()
        if len(value) < 2 or value[0] != '"' or value[-1] != '"':
            raise self.unexpected("a text in quotation marks")
        return value[1:-1].replace('""', '"')

    def time(self) -> float:
        try:
            value = float(self.take())
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.unexpected("a number, such as 1.25")
        return value + 0.0  # Turns -0 into 0.

    def count(self) -> int:
        value = self.time()
        if value < 0 or not value.is_integer():
            raise self.unexpected("a count")
        return int(value)

    def check_end(self) -> None:
        if match := next(self._matches, None):
            self._position = match.start()
            raise self.unexpected("the end of the file, going by its sizes")

    def unexpected(self, expected: str) -> CorpusError:
        line = self._content.count("\n", 0, self._position) + 1
        return CorpusError(f"line {line}: expected {expected}")


def _tiers(values: _Values) -> Iterator[tuple[str, list[Segment]]]:
    if not values.is_textgrid():
        raise CorpusError("it is not a TextGrid; in Praat, use 'Save as text file'")
    values.time(), values.time()
    for _ in range(values.count() if values.take() == "<exists>" else 0):
        kind = values.text()
        if kind not in ("IntervalTier", "TextTier"):
            raise values.unexpected("IntervalTier or TextTier")
        name, _, _, size = values.text(), values.time(), values.time(), values.count()
        if kind == "IntervalTier":
            intervals = (_interval(values) for _ in range(size))
            yield name, [interval for interval in intervals if interval.label]
        else:
            for _ in range(size):
                values.time(), values.text()
    values.check_end()


def _interval(values: _Values) -> Segment:
    start, end = values.time(), values.time()
    if end < start:
        raise values.unexpected("an end after the start")
    return Segment(values.text().strip(), start, end)


def _tiled(segments: Iterable[Segment], duration: float) -> Iterator[Segment]:
    """Intervals that cover the whole time, with none of zero length, as Praat needs them."""
    time = 0.0
    for segment in sorted(segments, key=lambda segment: segment.start):
        start = max(round(segment.start, _DECIMALS), time)
        end = min(round(segment.end, _DECIMALS), duration)
        if start < end:
            if time < start:
                yield Segment("", time, start)
            yield Segment(segment.label, start, end)
            time = end
    if time < duration:
        yield Segment("", time, duration)


def _span(start: float, end: float, indent: str) -> list[str]:
    return [f"{indent}xmin = {float(start)}", f"{indent}xmax = {float(end)}"]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
