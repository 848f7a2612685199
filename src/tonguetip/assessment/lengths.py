"""Whether each timed sound was held as long as its rule allows, and as long as its like."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tonguetip.assessment.recital import Recited
from tonguetip.assessment.tempo import Pace, Tempo
from tonguetip.phonetics import Inventory
from tonguetip.phonetics.rules import Rule, Scale
from tonguetip.results import Fault, Verdict

BOUNDARY_ERROR = 0.04  # seconds that a sound may have lost to its neighbours
HEARD_OTHERWISE = 0.85  # a length counts for this share if the path heard another sound there
BRIEFEST = 0.19  # seconds; where a rule asks for less, as in hadr, the scorer must doubt it too
SWOLLEN = 1.2  # syllables; a plain neighbour that is longer may hold some of the sound
_CUT_OFF = 0.1  # seconds from the recording's end, within which a sound may be unfinished
_ENDING = 4  # a stop lengthens a vowel that has at most this many phones after it
_DIFFERING_SHARE = 0.75


@dataclass(frozen=True, slots=True)
class Length:
    """A timed sound's length, with every doubt in its favour as a ``share`` of the least allowed.

    It is ``firm`` if its two boundaries can be trusted.
    """

    rule: Rule
    share: float
    counts: float | None
    firm: bool
    verdict: Verdict = "accept"
    fault: Fault | None = None


def lengths(row: Sequence[Recited], language: Inventory, duration: float) -> dict[int, Length]:
    """The length of each timed phone that was sounded, by its place in the row."""
    tempo = Tempo(row, language)
    return {
        at: _length(row, at, rule, rule.scale, tempo.at(at), duration)
        for at, recited in enumerate(row)
        for rule in recited.rules
        if rule.scale and not recited.sound.dropped
    }


def _length(
    row: Sequence[Recited], at: int, rule: Rule, scale: Scale, pace: Pace, duration: float
) -> Length:
    """A room's echo draws out the last sound of a breath, and an early cut shortens it."""
    here, firm = row[at], _is_firm(row, at, pace)
    seconds = here.seconds + (row[at - 1].seconds if rule.with_previous else 0)
    counts = round(scale.counts(seconds / pace.likeliest), 1) if pace.likeliest else None
    least, most = map(scale.syllables, rule.counts)
    weight = 1 if here.sound.found else HEARD_OTHERWISE
    share = weight * (seconds + BOUNDARY_ERROR) / pace.least / least
    if share < scale.short[0] and duration - (here.phone.end or 0) > _CUT_OFF:
        audible = least * (pace.likeliest or pace.least) >= BRIEFEST
        sure = firm and share < scale.short[1] and (audible or here.phone.verdict != "accept")
        return Length(rule, share, counts, firm, _verdict(sure), "short")
    excess, ending = seconds / pace.most / most, here.left <= _ENDING
    if excess > scale.long[0] and not (ending and here.stopped):
        may_be_stop = ending and not _is_followed_by_timed(row, at)
        sure = firm and excess > scale.long[1] and not may_be_stop
        return Length(rule, share, counts, firm, _verdict(sure), "long")
    return Length(rule, share, counts, firm)


def _is_firm(row: Sequence[Recited], at: int, pace: Pace) -> bool:
    """Whether it lies between the sounds that were expected, in a word that had to be said."""
    if not 0 < at < len(row) - 1:
        return False
    before, here, after = row[at - 1 : at + 2]
    between = before.leads_into(here) and here.leads_into(after)
    return between and _is_plain(before, pace) and _is_plain(after, pace) and not here.optional


def _is_plain(neighbour: Recited, pace: Pace) -> bool:
    is_short = neighbour.seconds <= SWOLLEN * pace.most
    return neighbour.sound.found and (is_short or any(rule.scale for rule in neighbour.rules))


def _is_followed_by_timed(row: Sequence[Recited], at: int) -> bool:
    return any(rule.scale for later in row[at + 1 : at + 1 + row[at].left] for rule in later.rules)


def _verdict(sure: bool) -> Verdict:
    return "reject" if sure else "repeat"


def uneven(row: Sequence[Recited], measured: Mapping[int, Length]) -> dict[int, Verdict]:
    """The places whose length is allowed, but is not that of most others of its kind."""
    kinds: dict[tuple[tuple[float, float], str, bool], dict[int, float]] = defaultdict(dict)
    for at, length in measured.items():
        rule = length.rule
        if rule.even and length.counts is not None and length.firm and not length.fault:
            within = min(max(length.counts, rule.counts[0]), rule.counts[1])
            kinds[rule.even, rule.name, row[at].stopped][at] = within
    return {
        at: verdict for (even, *_), kind in kinds.items() for at, verdict in _odd_ones(kind, *even)
    }


def _odd_ones(
    kind: Mapping[int, float], doubt: float, wrong: float
) -> Iterator[tuple[int, Verdict]]:
    """Of two that differ, neither is surely the wrong one."""
    others = len(kind) - 1
    for at, own in kind.items():
        gaps = [abs(own - counts) for counts in kind.values()]
        if sum(gap >= doubt for gap in gaps) > others / 2:
            far = sum(gap >= wrong for gap in gaps)
            yield at, _verdict(others > 1 and far >= _DIFFERING_SHARE * others)
